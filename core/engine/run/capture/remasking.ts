// Takes a secret out of evidence that was gathered before the secret was known.
import type { Frame } from '../../../language/element/element.ts';
import type { Revision, RunEvent } from '../../evidence/events.ts';
import { attemptsOf, type ScenarioRecord } from '../../evidence/manifest.ts';
import type { Masked } from '../../evidence/masking/masked.ts';
import { Masker } from '../../evidence/masking/masker.ts';
import { mapStrings } from '../../../language/steps/schema/tokens.ts';
import { placesOfSecrets, type Shown, ShownTexts } from './shown.ts';

/** These parts of a record name files and kinds, and hold nothing of the app's. */
// prettier-ignore
const OWN_KEYS = ['artifacts', 'visual', 'golden', 'sid', 'file', 'failure_file', 'status', 'kind', 'action', 'phase', 'backend', 'picture', 'ref', 'parent'];
const LATE_VIDEO = 'it showed a credential that was recognised only in a later scenario';

/** What a picture or a video shows. `area` is the part of the screen that a picture holds. */
export interface View {
  shown: Shown[];
  area?: Frame;
}

interface Stored {
  /** How many secrets it is free of. */
  known: number;
  view: View | undefined;
}

export class Remasking {
  readonly texts = new ShownTexts();
  readonly #masker: Masker;
  readonly #emit: (event: RunEvent) => Promise<void>;
  /** By the scenario's folder, and then by name. */
  readonly #stored = new Map<string, Map<string, Stored>>();

  constructor(masker: Masker, emit: (event: RunEvent) => Promise<void>) {
    this.#masker = masker;
    this.#emit = emit;
  }

  /** A file with no view is text. `known` is how many secrets there were when it was masked. */
  note(sid: string, name: string, known: number, view?: View): void {
    const files = this.#stored.get(sid) ?? new Map<string, Stored>();
    this.#stored.set(sid, files.set(name, { known, view }));
  }

  /** Mends the scenario's files, and gives its record without what was learned after the first `since`. */
  async apply(scenario: ScenarioRecord, since: number): Promise<ScenarioRecord> {
    if (since === this.#masker.known) return scenario;
    const record = this.#inData(scenario, since);
    for (const attempt of attemptsOf(record)) {
      for (const [name, stored] of this.#stored.get(attempt.sid) ?? []) {
        const { known } = this.#masker;
        const revise = stored.known < known ? this.#revisionOf(name, { ...stored }) : undefined;
        stored.known = known;
        if (revise) await this.#emit({ type: 'revision', name, revise });
        if (revise && stored.view && !stored.view.area) withdrawVideo(attempt, name);
      }
    }
    return record;
  }

  #revisionOf(name: string, { known: since, view }: Stored): Revision | undefined {
    const masker = this.#masker;
    if (!view) return async (content) => this.#inText(name, Buffer.from(content).toString(), since);
    const [frames, { area }] = [placesOfSecrets(view.shown, masker, since), view];
    if (frames.length === 0) return undefined;
    if (!area) return async () => null;
    const [left, top, width, height] = area;
    const inside = frames.map(([x, y, ...size]): Frame => [x - left, y - top, ...size]);
    return async (content) => {
      const { blackedOut } = await import('../../evidence/masking/black-out.ts');
      return Masker.blackedOut(blackedOut(Buffer.from(content), inside, { width, height }));
    };
  }

  #inText(name: string, text: string, since: number): Masked | undefined {
    const masked = this.#masker.knownIn(text, { since });
    if (masked === text) return undefined;
    if (!name.endsWith('.json') || name.includes('/downloads/')) return masked;
    const indent = /^[[{]\n/.test(text) ? 2 : 0;
    return JSON.stringify(this.#inData(JSON.parse(text), since), null, indent) as Masked;
  }

  #inData<Value>(value: Value, since: number): Value {
    if (Array.isArray(value))
      return value.map((item: unknown) => this.#inData(item, since)) as Value;
    if (typeof value !== 'object' || value === null)
      return mapStrings(value, (text) => this.#masker.knownIn(text, { since }));
    const entries = Object.entries(value).map(([key, item]: [string, unknown]) => [
      key,
      OWN_KEYS.includes(key) ? item : this.#inData(item, since),
    ]);
    return Object.fromEntries(entries) as Value;
  }
}

function withdrawVideo(attempt: ScenarioRecord, name: string): void {
  attempt.artifacts = attempt.artifacts.filter((artifact) => artifact.name !== name);
  attempt.video_anchor_s = undefined;
  (attempt.skipped_captures ??= []).push({ kind: 'video', reason: LATE_VIDEO });
  (attempt.warnings ??= []).push(`There is no video: ${LATE_VIDEO}.` as Masked);
}

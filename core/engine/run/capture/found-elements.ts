import { describeElement } from '../../../language/element/describe.ts';
import type { UiElement } from '../../../language/element/element.ts';
import { type Fingerprint, fingerprintOf } from '../../../language/element/fingerprint.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import type { Selector } from '../../../language/element/selector.ts';
import type { Artifact, Culprit, FingerprintRecord, StepPhase } from '../../evidence/manifest.ts';
import type { Masked } from '../../evidence/masking/masked.ts';
import { Masker } from '../../evidence/masking/masker.ts';
import type { Location } from '../../../language/scenario/problem.ts';
import type { Session, StepOptions, StepResult } from '../../session/session.ts';
import type { Path } from '../../../language/steps/schema/fields.ts';
import { openStep, type Step, stepSelectors } from '../../../language/steps/step.ts';
import type { EvidenceFiles } from './evidence-files.ts';
import { type SelectorProbe, type Use, useAt } from '../selector-probe.ts';

/** A loop of a thousand rounds would otherwise keep a thousand screens. */
const MOST_OCCURRENCES = 50;

export interface StepVisit {
  execute(options: StepOptions): Promise<StepResult>;
  /** Keeps the fingerprints of a step that passed, or names the culprit of one that failed. */
  finish(result: StepResult, artifacts: Artifact[]): Culprit | undefined;
}

/** What a scenario's selectors find. */
export class FoundElements {
  readonly #plan: { keep: string; probe?: SelectorProbe };
  readonly #counts = new Map<string, number>();
  readonly #records: FingerprintRecord[] = [];

  constructor(plan: { keep: string; probe?: SelectorProbe }) {
    this.#plan = plan;
  }

  visit(
    step: Step,
    session: Session,
    phase: StepPhase,
    placeOf: (path: Path) => Location,
  ): StepVisit {
    const { masker } = session;
    const { keep, probe } = this.#plan;
    const uses = stepSelectors(step).map((site): Use => {
      const text = selectorText(site.selector, masker);
      // These run in some scenarios and not in others, so they must not shift the count.
      const isAside = phase === 'signIn' || phase === 'interrupt';
      const occurrence = isAside ? -1 : (this.#counts.get(text) ?? 0);
      if (!isAside) this.#counts.set(text, occurrence + 1);
      return { ...site, text, occurrence, at: placeOf(site.path) };
    });
    const prints = new Map<Use, Fingerprint>();

    return {
      execute: (options) => {
        if (probe) return probe.execute({ step, uses, at: placeOf([]) }, session, options);
        const onFound: StepOptions['onFound'] = async ({ path }, element) => {
          const use = useAt(uses, path);
          if (!use || use.occurrence >= MOST_OCCURRENCES) return;
          const print = await takeFingerprint(session, element, options.signal);
          if (print) prints.set(use, print);
        };
        return session.execute(step, keep === 'none' ? options : { ...options, onFound });
      },
      finish: ({ reason, culprit }, artifacts) => {
        const side = openStep(step).definition.isCheck || step.scroll ? 'after' : 'before';
        const picture = artifacts.find(({ kind }) => kind === `screenshot.${side}`)?.name ?? null;
        if (reason === null) {
          for (const [{ text, occurrence }, fingerprint] of prints)
            this.#records.push({ selector: text, occurrence, picture, fingerprint });
        }
        const use = reason !== null && culprit && useAt(uses, culprit.path);
        if (!use) return undefined;
        return {
          selector: use.text,
          bound: masker.data(culprit.selector),
          occurrence: use.occurrence,
          path: use.path,
          problem: culprit.problem,
          cover: culprit.cover && masker.text(describeElement(culprit.cover, masker.text)),
        };
      },
    };
  }

  async keep(files: EvidenceFiles): Promise<Artifact[]> {
    if (this.#records.length === 0) return [];
    const text = Masker.serialise(this.#records as Masked<FingerprintRecord[]>, JSON.stringify);
    return [await files.keep('fingerprints', 'fingerprints.json', text)];
  }
}

function selectorText(selector: Selector, masker: Masker): Masked {
  return Masker.serialise(masker.data(selector), inlineYaml);
}

/** Evidence never alters a verdict, so a screen that cannot be read only costs the fingerprint. */
async function takeFingerprint(
  session: Session,
  { ref }: UiElement,
  signal: AbortSignal | undefined,
): Promise<Fingerprint | undefined> {
  const screen = await session
    .app(signal)
    .snapshot({ around: ref })
    .catch(() => undefined);
  return screen && fingerprintOf(session.masker.screen(screen).tree, ref);
}

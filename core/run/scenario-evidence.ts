import { createHash } from 'node:crypto';
import type { Size } from '../element/element.ts';
import { messageOf } from '../element/errors.ts';
import type { EvidenceFile } from '../evidence/events.ts';
import type { Artifact } from '../evidence/manifest.ts';
import { Masker } from '../evidence/masker.ts';
import { captureScreen } from '../session/capture.ts';
import type { Session, SessionEvent } from '../session/session.ts';

const LOG_LINES_KEPT = 10_000;

/** A name that every file system takes. */
export function slug(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? [];
  return [...words.join('-')].slice(0, 48).join('').replace(/-$/, '');
}

/** The pictures, trees and log of one scenario. Equal files are stored once. */
export class ScenarioEvidence {
  /** Of the last screen that was kept. */
  viewport: Size | null = null;
  readonly #sid: string;
  readonly #provider: string;
  readonly #store: (file: EvidenceFile) => Promise<void>;
  readonly #nameByHash = new Map<string, string>();
  readonly #folders = new Set<string>();
  readonly #log: string[] = [];
  #lastPicture: string | undefined;

  constructor(sid: string, provider: string, store: (file: EvidenceFile) => Promise<void>) {
    this.#sid = sid;
    this.#provider = provider;
    this.#store = store;
  }

  readonly note = (event: SessionEvent): void => {
    if (event.type !== 'console' && event.type !== 'warning') return;
    const level = event.type === 'console' ? event.level : 'reins';
    if (this.#log.push(`${new Date().toISOString()} [${level}] ${event.text}\n`) > LOG_LINES_KEPT)
      this.#log.shift();
  };

  folderFor(index: number, name: string | undefined): string {
    const wanted = slug(name ?? '') || `step${index}`;
    const folder = this.#folders.has(wanted) ? `${wanted}-${index}` : wanted;
    this.#folders.add(folder);
    return folder;
  }

  /** The screen as the app started, which is the first step's "before". */
  async keepStart(session: Session, folder: string, signal: AbortSignal): Promise<void> {
    const capture = await captureScreen(session, signal).catch(() => undefined);
    if (!capture) return;
    const { data, format } = capture.picture;
    this.#lastPicture = await this.#keep(`${folder}/before.${format}`, data);
  }

  /** Evidence never alters a verdict, so a screen that cannot be captured costs a warning only. */
  async keepScreen(
    session: Session,
    folder: string,
    signal: AbortSignal,
    warnings: string[],
  ): Promise<Artifact[]> {
    const before = this.#lastPicture
      ? [this.#artifact('screenshot.before', this.#lastPicture)]
      : [];
    this.#lastPicture = undefined;
    const capture = await captureScreen(session, signal).catch((error: unknown) => {
      if (!session.ended && !signal.aborted)
        warnings.push(`The screen was not captured. ${messageOf(error)}`);
    });
    if (!capture) return before;
    const { picture, tree } = capture;
    this.viewport = tree.viewport;
    this.#lastPicture = await this.#keep(`${folder}/after.${picture.format}`, picture.data);
    const elements = await this.#keep(
      `${folder}/elements.json`,
      Masker.serialise(tree, JSON.stringify),
    );
    return [
      ...before,
      this.#artifact('screenshot.after', this.#lastPicture),
      this.#artifact('elements', elements),
    ];
  }

  /** Masked only now, when every secret of the scenario is known. */
  async keepLog(masker: Masker): Promise<Artifact> {
    return this.#artifact(
      'deviceLog',
      await this.#keep('device.log', masker.text(this.#log.join(''))),
    );
  }

  async #keep(name: string, content: EvidenceFile['content']): Promise<string> {
    const hash = createHash('sha256').update(content).digest('hex');
    const stored = this.#nameByHash.get(hash);
    if (stored) return stored;
    const file = { name: `${this.#sid}/${name}`, content };
    this.#nameByHash.set(hash, file.name);
    await this.#store(file);
    return file.name;
  }

  #artifact(kind: Artifact['kind'], name: string): Artifact {
    return { name, kind, provider: this.#provider };
  }
}

import { createHash } from 'node:crypto';
import type { Size, Snapshot } from '../element/element.ts';
import { messageOf } from '../element/errors.ts';
import { holdsPoint } from '../element/geometry.ts';
import type { EvidenceFile } from '../evidence/events.ts';
import type { Artifact } from '../evidence/manifest.ts';
import { Masker } from '../evidence/masker.ts';
import { captureScreen } from '../session/capture.ts';
import type { Session, SessionEvent } from '../session/session.ts';
import type { Target } from '../steps/screen.ts';

const LOG_LINES_KEPT = 10_000;

/** A name that every file system takes. */
export function slug(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? [];
  return [...words.join('-')].slice(0, 48).join('').replace(/-$/, '');
}

/** The pictures, trees and log of one scenario. Equal files are stored once. */
export class ScenarioEvidence {
  readonly #sid: string;
  readonly #provider: string;
  readonly #store: (file: EvidenceFile) => Promise<void>;
  readonly #nameByHash = new Map<string, string>();
  readonly #folders = new Set<string>();
  readonly #log: string[] = [];
  #lastPicture: string | undefined;
  #lastTree: Snapshot | undefined;

  constructor(sid: string, provider: string, store: (file: EvidenceFile) => Promise<void>) {
    this.#sid = sid;
    this.#provider = provider;
    this.#store = store;
  }

  /** Of the last screen that was kept. */
  get viewport(): Size | null {
    return this.#lastTree?.viewport ?? null;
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

  async keepBefore(
    session: Session,
    folder: string,
    signal: AbortSignal,
    name = 'before',
  ): Promise<void> {
    const capture = await captureScreen(session, signal).catch(() => undefined);
    if (!capture) return;
    const { data, format } = capture.picture;
    this.#lastTree = capture.tree;
    this.#lastPicture = await this.#keep(`${folder}/${name}.${format}`, data);
  }

  /** A step's "before" is the last picture, unless that does not show the target where it now is. */
  refresherFor(
    session: Session,
    folder: string,
    signal: AbortSignal,
  ): (target: Target) => Promise<boolean> {
    let isRefreshed = false;
    return async ({ element, point }) => {
      const pictured = this.#lastTree?.elements.find(({ ref }) => ref === element.ref);
      if (isRefreshed || (pictured && holdsPoint(pictured.frame, point))) return false;
      isRefreshed = true;
      // The first step may have a "before" already.
      const isTaken = this.#lastPicture?.startsWith(`${this.#sid}/${folder}/`);
      await this.keepBefore(session, folder, signal, isTaken ? 'before-input' : 'before');
      return true;
    };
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
    this.#lastTree = tree;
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

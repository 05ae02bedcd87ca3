import { createHash } from 'node:crypto';
import path from 'node:path';
import type { Frame, Snapshot } from '../../../language/element/element.ts';
import { maskedDownload } from '../../evidence/masking/downloads.ts';
import type { EvidenceFile } from '../../evidence/events.ts';
import type { Artifact } from '../../evidence/manifest.ts';
import type { Masked } from '../../evidence/masking/masked.ts';
import { Masker } from '../../evidence/masking/masker.ts';
import type { Attachment } from '../../../language/steps/services.ts';
import { slug } from '../../../base/files.ts';
import type { Worker } from '../plan.ts';
import type { View } from './remasking.ts';

/** The folder of one scenario. Equal files are stored once, and no file replaces another. */
export class EvidenceFiles {
  readonly masker: Masker;
  readonly warnings = new Set<string>();
  readonly #sid: string;
  readonly #provider: string;
  readonly #worker: Worker;
  /** How many secrets were known as it began. Whatever it stores is free of those. */
  readonly #known: number;
  readonly #nameByHash = new Map<string, string>();
  readonly #taken = new Set<string>();

  constructor(sid: string, provider: string, masker: Masker, worker: Worker) {
    this.masker = masker;
    this.#sid = sid;
    this.#provider = provider;
    this.#worker = worker;
    this.#known = masker.known;
  }

  folderFor(index: number, name: string | undefined): string {
    return this.#claim(slug(this.masker.text(name ?? '')) || `step${index}`);
  }

  async keep(
    kind: Artifact['kind'],
    name: string,
    content: EvidenceFile['content'],
    view?: View,
  ): Promise<Artifact> {
    // A baseline that equals the screen still has a file under its own name.
    const hash = createHash('sha256')
      .update(kind === 'visual' ? name : '')
      .update(content)
      .digest('hex');
    let stored = this.#nameByHash.get(hash);
    if (!stored) {
      // A video is made at the end, with all that is known by then.
      const known = kind === 'video' ? this.masker.known : this.#known;
      stored = `${this.#sid}/${this.#claim(name)}`;
      this.#nameByHash.set(hash, stored);
      await this.#worker.emit({ type: 'evidence', file: { name: stored, content } });
      if (view ?? typeof content === 'string')
        this.#worker.remasking.note(this.#sid, stored, known, view);
    }
    return { name: stored, kind, provider: this.#provider };
  }

  /** `area` is the part of that screen which the picture holds. */
  keepPicture(
    kind: Artifact['kind'],
    name: string,
    picture: Masked<Uint8Array>,
    screen: Snapshot,
    area: Frame = [0, 0, screen.viewport.width, screen.viewport.height],
  ): Promise<Artifact> {
    return this.keep(kind, name, picture, { shown: this.#worker.remasking.texts.on(screen), area });
  }

  /** Runs what masks the content of that file, and warns if it holds a credential that nobody declared. */
  async masking<Result>(name: string, mask: () => Result | Promise<Result>): Promise<Result> {
    const before = this.masker.shapesFound;
    const result = await mask();
    if (this.masker.shapesFound > before) {
      this.warnings.add(
        `${path.posix.basename(name)} held something shaped like a key or a token, which was masked.`,
      );
    }
    return result;
  }

  async keepJson(
    kind: Artifact['kind'],
    name: string,
    mask: () => Masked<unknown>,
  ): Promise<Artifact> {
    const text = Masker.serialise(
      await this.masking(name, mask),
      (value) => `${JSON.stringify(value, null, 2)}\n`,
    );
    return this.keep(kind, name, text);
  }

  /** Undefined for a file that cannot be masked. */
  async attach(file: Attachment): Promise<Artifact | undefined> {
    const { name: given, ext } = path.parse(this.masker.text(file.name));
    const name = `${slug(given) || 'file'}${/^\.\w{1,10}$/.test(ext) ? ext : ''}`;
    if ('json' in file) return this.keepJson(file.kind, name, () => this.masker.data(file.json));
    if ('text' in file) return this.keep(file.kind, name, this.masker.text(file.text));
    if ('screen' in file)
      return this.keepPicture(
        file.kind,
        name,
        Masker.blackedOut(file.content),
        file.screen,
        file.area,
      );
    const content = await maskedDownload(file.content, this.masker);
    if (content !== undefined) return this.keep(file.kind, `downloads/${name}`, content);
    this.warnings.add(
      `The download ${file.name} is not kept: it is not text, so it cannot be searched for credentials. \`redact.unmaskDownloads\` keeps it as it is.`,
    );
    return undefined;
  }

  #claim(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.#taken.has(name); count++)
      name = wanted.replace(/(\.\w+)?$/, `-${count}$&`);
    this.#taken.add(name);
    return name;
  }
}

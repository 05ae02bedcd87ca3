import { createHash } from 'node:crypto';
import path from 'node:path';
import type { EvidenceFile } from '../evidence/events.ts';
import type { Artifact } from '../evidence/manifest.ts';
import type { Masked } from '../evidence/masked.ts';
import { Masker } from '../evidence/masker.ts';
import type { Attachment } from '../steps/services.ts';
import { slug } from '../config/files.ts';

/** The folder of one scenario. Equal files are stored once, and no file replaces another. */
export class EvidenceFiles {
  readonly masker: Masker;
  readonly warnings = new Set<string>();
  readonly #sid: string;
  readonly #provider: string;
  readonly #store: (file: EvidenceFile) => Promise<void>;
  readonly #nameByHash = new Map<string, string>();
  readonly #taken = new Set<string>();

  constructor(
    sid: string,
    provider: string,
    masker: Masker,
    store: (file: EvidenceFile) => Promise<void>,
  ) {
    this.masker = masker;
    this.#sid = sid;
    this.#provider = provider;
    this.#store = store;
  }

  folderFor(index: number, name: string | undefined): string {
    return this.#claim(slug(this.masker.text(name ?? '')) || `step${index}`);
  }

  async keep(
    kind: Artifact['kind'],
    name: string,
    content: EvidenceFile['content'],
  ): Promise<Artifact> {
    // A baseline that equals the screen still has a file under its own name.
    const hash = createHash('sha256')
      .update(kind === 'visual' ? name : '')
      .update(content)
      .digest('hex');
    let stored = this.#nameByHash.get(hash);
    if (!stored) {
      stored = `${this.#sid}/${this.#claim(name)}`;
      this.#nameByHash.set(hash, stored);
      await this.#store({ name: stored, content });
    }
    return { name: stored, kind, provider: this.#provider };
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

  attach(file: Attachment): Promise<Artifact> {
    const { name: given, ext } = path.parse(this.masker.text(file.name));
    const name = `${slug(given) || 'file'}${/^\.\w{1,10}$/.test(ext) ? ext : ''}`;
    if ('json' in file) return this.keepJson(file.kind, name, () => this.masker.data(file.json));
    if ('text' in file) return this.keep(file.kind, name, this.masker.text(file.text));
    if (file.kind === 'download')
      return this.keep(file.kind, `downloads/${name}`, Masker.exempt(file.content));
    return this.keep(file.kind, name, Masker.blackedOut(file.content));
  }

  #claim(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.#taken.has(name); count++)
      name = wanted.replace(/(\.\w+)?$/, `-${count}$&`);
    this.#taken.add(name);
    return name;
  }
}

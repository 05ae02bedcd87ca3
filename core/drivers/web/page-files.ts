import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FileChooser, Page } from 'playwright';
import { UserError } from '../../base/errors.ts';
import type { Download } from '../../language/steps/app.ts';
import type { DriverEvent } from '../../engine/driver.ts';
import type { Point } from '../../language/element/element.ts';
import { unlessGone } from './agent/frame-agents.ts';
import type { Tab } from './tab.ts';

/** Names the chooser that opened last. Its input may be in no document, and so have no ref. */
export const CHOOSER_REF = 'chooser';

/** The files that pages ask for and hand out. */
export class PageFiles {
  readonly #finished: { name: string; path: string }[] = [];
  readonly #unfinished = new Set<{ name: string }>();
  #chooser: FileChooser | undefined;
  #isNew = false;

  watch(page: Page, emit: (event: DriverEvent) => void): void {
    page.on('filechooser', (chooser) => {
      [this.#chooser, this.#isNew] = [chooser, true];
      emit({ type: 'fileChooser', ref: CHOOSER_REF, multiple: chooser.isMultiple() });
    });
    page.on('download', (download) => {
      const begun = { name: download.suggestedFilename() };
      this.#unfinished.add(begun);
      download
        .path()
        .finally(() => this.#unfinished.delete(begun))
        .then(
          (path) => {
            const name = unnumbered(begun.name, path);
            this.#finished.push({ name, path });
            emit({ type: 'downloaded', name });
          },
          () => emit({ type: 'warning', text: `The download of ${begun.name} did not finish.` }),
        );
    });
  }

  takeChooser(): string | undefined {
    const wasNew = this.#isNew;
    this.#isNew = false;
    return wasNew ? CHOOSER_REF : undefined;
  }

  async choose(paths: string[]): Promise<void> {
    if (!this.#chooser?.isMultiple()) refuseSeveral(paths);
    await this.#chooser?.setFiles(paths);
  }

  async downloads(): Promise<Download[]> {
    const unfinished = [...this.#unfinished];
    const finished = await Promise.all(
      this.#finished.map(async ({ name, path }) => ({ name, content: await readFile(path) })),
    );
    return [...finished, ...unfinished];
  }
}

/** Firefox numbers a file whose name an earlier download has taken. */
function unnumbered(name: string, path: string): string {
  const plain = name.replace(/\(\d+\)(?=(\.\w+)*$)/, '');
  return existsSync(join(dirname(path), plain)) ? plain : name;
}

export async function dropFiles(tab: Tab, point: Point, files: string[]): Promise<void> {
  if (!tab.session) throw new UserError('Dropping files needs a Chromium-based browser.');
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'dragOver', 'drop'] as const) {
    await tab.session.send('Input.dispatchDragEvent', { type, ...point, data });
    // A page may put up the layer that takes the drop only as the files come.
    await tab.settle();
  }
  if (await unlessGone(async () => (await tab.agents.top()).call('wasDropRefused')))
    throw new UserError('The page takes no files there.');
}

export function refuseSeveral(paths: string[]): void {
  if (paths.length > 1)
    throw new UserError(`The field takes one file, and ${paths.length} were given.`);
}

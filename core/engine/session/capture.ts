import type { Driver, Picture } from '../driver.ts';
import type { Snapshot } from '../../language/element/element.ts';
import type { Masked } from '../evidence/masking/masked.ts';
import { Masker } from '../evidence/masking/masker.ts';

const ATTEMPTS = 3;

export interface Capture {
  tree: Masked<Snapshot>;
  picture: { data: Masked<Uint8Array>; format: Picture['format'] };
}

/** The tree, without its secrets. Unless it must be whole, a large page gives what is near the viewport. */
export async function readMasked(
  app: Driver,
  masker: Masker,
  mustBeWhole: boolean,
): Promise<ReturnType<Masker['screen']>> {
  const screen = masker.screen(await app.snapshot({ inView: !mustBeWhole, drawn: true }));
  // A secret out of view would have the whole container around it blacked out.
  return screen.tree.partial && screen.blackOut.length > 0 ? readMasked(app, masker, true) : screen;
}

/** A picture and a tree of one moment, with no secret in either. */
export async function captureScreen(
  app: Driver,
  masker: Masker,
  format?: Picture['format'],
  wantsWholeTree = false,
): Promise<Capture> {
  let before = await readMasked(app, masker, false);
  for (let attempt = 1; ; attempt++) {
    const { blackOut } = before;
    const picture = await app.screenshot(blackOut, format).catch((error: unknown) => {
      // A page that is being replaced has no picture to give, but the next one will.
      if (attempt === ATTEMPTS) throw error;
    });
    // A secret that appeared between the read and the picture would be in the picture.
    const after = await readMasked(app, masker, wantsWholeTree);
    if (picture && after.blackOut.every((ref) => blackOut.includes(ref))) {
      return { tree: after.tree, picture: { ...picture, data: Masker.blackedOut(picture.data) } };
    }
    if (attempt === ATTEMPTS) throw new Error('Secrets kept appearing on the screen.');
    before = after;
  }
}

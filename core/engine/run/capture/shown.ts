// What a screen showed and where, for a secret that is learned only after its picture was taken.
import type { Frame, Snapshot, UiElement } from '../../../language/element/element.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { Masker } from '../../evidence/masking/masker.ts';
import { drawnLines } from '../../evidence/masking/pictures.ts';

/** No shorter value is learned by itself. */
const SHORTEST = 4;

export interface Shown {
  text: string;
  frame: Frame;
}

/** Most of one screen is on the next too, so each text in each place is held once. */
export class ShownTexts {
  readonly #known = new Map<string, Shown>();

  on(snapshot: Snapshot): Shown[] {
    const tree = new ElementTree(snapshot);
    return tree.elements.flatMap((element) =>
      textsOf(element, tree).map((text) => {
        const key = `${element.frame.join()} ${text}`;
        const shown = this.#known.get(key) ?? { text, frame: element.frame };
        this.#known.set(key, shown);
        return shown;
      }),
    );
  }
}

/** Its own text, and the words that only its parts make together. */
function textsOf(element: UiElement, tree: ElementTree): string[] {
  const { text, value, entered, innerText = '' } = element;
  const wordsOf = (whole = ''): string[] => whole.split(/\s+/);
  const below = new Set(tree.childrenOf(element).flatMap((child) => wordsOf(child.innerText)));
  const rest =
    below.size === 0
      ? innerText
      : wordsOf(innerText)
          .filter((word) => !below.has(word))
          .join(' ');
  return [
    ...new Set([text, value ?? '', entered ?? '', rest, ...(drawnLines.get(element) ?? [])]),
  ].filter(({ length }) => length >= SHORTEST);
}

/** Where those texts show a secret that came after the first `since`. */
export function placesOfSecrets(shown: Shown[], masker: Masker, since: number): Frame[] {
  return shown
    .filter(({ text }) => masker.knownIn(text, { since }) !== text)
    .map(({ frame }) => frame);
}

// Finds the credentials that a screen shows, by the words that introduce them.
import type { Suspicion } from '../../../language/element/credential.ts';
import type { UiElement } from '../../../language/element/element.ts';
import { isCredential, looksLikeCode, looksRandom } from './credential-values.ts';

const CELLS = ['cell', 'gridcell', 'rowheader', 'columnheader'];
const LONGEST_NAME = 40;
const LONGEST_SENTENCE = 200;

type Judge = (name: string) => Suspicion | undefined;

/** The elements are in reading order. */
export function shownCredentials(elements: UiElement[], judge: Judge): string[] {
  const isSure = (name: string | null | undefined): boolean =>
    Boolean(name && name.length < LONGEST_NAME && judge(name) === 'sure');
  const found: string[] = [];
  /** The last words before this element. A list of codes has one heading for all. */
  let lead = '';
  let isNext = false;
  let columns: UiElement[] = [];
  const inCells = new Set<string>();
  for (const element of elements) {
    const { ref, parent, role, identifier, label, text, attributes } = element;
    if (role === 'table' || role === 'grid') columns = [];
    const isHeading = role === 'columnheader' || columns.at(-1)?.ref === parent;
    // A row's own heading is often marked up as a column's.
    if (role === 'columnheader' && !looksRandom(label ?? '')) columns.push(element);
    if (CELLS.includes(role ?? '') || inCells.has(parent ?? '')) inCells.add(ref);
    if (text === '') continue;
    const isRandom = looksRandom(text);
    if (!isRandom && !looksLikeCode(text)) {
      [lead, isNext] = [isHeading ? '' : text, true];
      continue;
    }
    const heading = inCells.has(ref) && columns.findLast((one) => isAbove(one, element))?.label;
    const ofColumn = heading ? judge(heading) : undefined;
    const isAnnounced = /[:.!]$/.test(lead) && lead.length < LONGEST_SENTENCE && judge(lead);
    if (
      (isRandom && [identifier, attributes.id, label, isNext ? lead : ''].some(isSure)) ||
      (/\bcodes\W*$/i.test(lead) && isSure(lead)) ||
      ofColumn === 'sure' ||
      (ofColumn && isCredential('vague', text)) ||
      (isNext && isAnnounced && isCredential('vague', text))
    )
      found.push(text);
    isNext = false;
  }
  return found;
}

function isAbove({ frame: [left, top, width] }: UiElement, { frame: [x, y] }: UiElement): boolean {
  return y > top && x >= left - 1 && x < left + width - 1;
}

// Signs that the app is at fault, where another selector would only hide that.
import { describeElement, describeInPlace, quote } from '../../../language/element/describe.ts';
import { isEnabled, type Snapshot, type UiElement } from '../../../language/element/element.ts';
import { type Fingerprint, trimmed } from '../../../language/element/fingerprint.ts';
import { findAll } from '../../../language/element/match.ts';
import { cssOf, type Selector, wordsIn } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { fixedPathRegex } from '../../../language/element/ranking/volatility.ts';
import type { Path } from '../../../language/steps/schema/fields.ts';
import { errorName, hasFailed, requestName } from '../../../results/history/attempt.ts';
import { expectationIn, purposeOf } from '../purpose.ts';
import type { Activity } from './breakage.ts';
import { Looks, plain } from './matching/looks.ts';
import { wordLikeness } from './matching/similarity.ts';
import { figuresIn, looksUnrendered, saysTheOpposite, withoutFigures } from './wording.ts';

/** Under this share of the old screen's words, it is another screen; at another address, under the second. */
const SAME_SCREEN = [0.25, 0.75];
/** In elements. Anything larger is a part of the page, and no record. */
const LARGEST_ROW = 30;

/** Errors and failed requests that the passing run did not have. With no such run, all of them. */
export function faultsOfTheApp(failing: Activity, passing: Activity | undefined): string[] {
  const faultsOf = (activity: Activity): Map<string, string> => {
    const errors = activity.errors.filter(({ isUncaught }) => isUncaught);
    const requests = activity.requests.filter((one) => hasFailed(one) && !one.mocked);
    return new Map([
      ...requests.map((one) => {
        const outcome = one.status === null ? `failed: ${one.failure}` : `answered ${one.status}`;
        return [`${requestName(one)} ${one.status}`, `${requestName(one)} ${outcome}.`] as const;
      }),
      ...errors.map((one) => [errorName(one), `The page reported: ${one.text}`] as const),
    ]);
  };
  const known = passing ? faultsOf(passing) : new Map();
  return [...faultsOf(failing)].filter(([name]) => !known.has(name)).map(([, text]) => text);
}

/** The share of the fingerprint's words that are on the screen. */
export function sharedWords({ screen }: Fingerprint, now: Snapshot): number {
  const [old, current] = [screen, now].map((snapshot) => {
    const looks = new Looks(new ElementTree(snapshot));
    return new Set(looks.all.map((look) => look.words).filter(Boolean));
  }) as [Set<string>, Set<string>];
  // With so little to go by, the target's own change would make it another screen.
  return (old.intersection(current).size + 1) / Math.max(old.size, 1);
}

export function wrongScreen(fingerprint: Fingerprint, now: Snapshot): string | undefined {
  const [then, here] = [fingerprint.screen, now].map(({ url = '' }) => {
    const { pathname = '', hash = '' } = URL.parse(url) ?? {};
    return pathname + (/^#!?\//.test(hash) ? hash.replace(/\?.*/, '') : '');
  }) as [string, string];
  const hasMoved = fixedPathRegex(then) !== fixedPathRegex(here);
  const heading = fingerprint.screen.elements.find(({ role }) => role === 'heading');
  const hasHeading =
    !heading ||
    now.elements.some((one) => one.role === 'heading' && trimmed(one).label === heading.label);
  // A page that has only moved keeps its title and its heading.
  const isRenamed = hasMoved && (fingerprint.screen.title !== now.title || !hasHeading);
  if (!isRenamed && sharedWords(fingerprint, now) >= (SAME_SCREEN[Number(hasMoved)] ?? 0))
    return undefined;
  return hasMoved
    ? `It passed at ${then}, and failed at ${here}.`
    : 'Little of what stood around the element is on this screen.';
}

/** Why the element, though it is the one, shows a value that differs and not a new name. */
export function valueThatDiffers(
  tree: ElementTree,
  element: UiElement,
  fingerprint: Fingerprint | undefined,
  { bound, path }: { bound: Selector; path: Path },
): string | undefined {
  const purpose = purposeOf(path);
  const name = describeElement(element);
  const fits = (selector: Selector): boolean =>
    Object.keys(selector).length === 0 ||
    findAll(tree, selector).some(
      (match) =>
        match === element ||
        tree.ancestorsOf(match).includes(element) ||
        tree.ancestorsOf(element).includes(match),
    );
  if (!fits(expectationIn(bound, purpose)))
    return `The element is there, as ${name}, but it does not show what the step expects.`;
  const scope =
    purpose === 'presence' && bound.within && cssOf([bound]).length === 0
      ? findAll(tree, bound.within)
      : [];
  if (
    scope.length > 0 &&
    ![element, ...tree.ancestorsOf(element)].some((one) => scope.includes(one))
  )
    return `${name} is there, but not where the step expects it.`;
  const before = fingerprint && new ElementTree(fingerprint.screen);
  const old = before?.get(fingerprint?.ref);
  if (!before || !old) return undefined;

  const [was, is] = [old.label ?? '', trimmed(element).label ?? ''];
  if (isEnabled(old) && !isEnabled(element) && purpose === 'action') return `${name} is disabled.`;
  const change = `It said ${quote(was)}, and now says ${quote(is)}.`;
  if (looksUnrendered(was, is)) return `${change} That looks like a fault of the app.`;
  if (saysTheOpposite(was, is)) return `${change} That is another meaning, or the opposite state.`;
  const named = wordsIn(bound) ?? bound.text ?? '';
  if (figuresIn(named) !== '' && figuresIn(was) !== figuresIn(is))
    return `${change} Its figures differ.`;
  const isRead = (purpose === 'presence' || purpose === 'content') && !element.accepts;
  if (isRead && tree.childrenOf(element).length === 0 && withoutFigures(was) !== withoutFigures(is))
    return `${change} The step checks this element, so another text may be a fault of the app.`;
  return anotherRow(before, old, tree, element, bound);
}

/** One of many equal buttons is known by its row, and a row with another name holds another record. */
function anotherRow(
  before: ElementTree,
  old: UiElement,
  now: ElementTree,
  element: UiElement,
  { within, near }: Selector,
): string | undefined {
  const isTwin = (other: UiElement): boolean =>
    other !== old && other.label === old.label && other.role === old.role;
  const withTwins = new Set(
    before.elements.filter(isTwin).flatMap((twin) => before.ancestorsOf(twin)),
  );
  const above = before.ancestorsOf(old);
  const row =
    above.find(({ role }) => role === 'row' || role === 'listitem') ??
    (withTwins.size > 0 && old.accepts !== 'text'
      ? above.findLast((one) => !withTwins.has(one))
      : undefined);
  if (!row) return undefined;
  // Where other rows lack its label, the label tells them apart. In a list of one, it cannot.
  const isOnlyRow = !before
    .childrenOf(before.get(row.parent) ?? null)
    .some((one) => one !== row && one.role === row.role);
  const hasTwinRows =
    withTwins.has(before.get(row.parent) ?? row) || (!row.parent && withTwins.size > 0);
  if (!hasTwinRows && !(isOnlyRow && (within ?? near))) return undefined;
  const isIn = (one: UiElement, container: UiElement): boolean =>
    one === container || before.ancestorsOf(one).includes(container);
  // What other rows say too names none of them.
  const elsewhere = new Set(
    before.elements.filter((one) => !isIn(one, row)).map(({ text }) => text),
  );
  if (before.elements.filter((one) => isIn(one, row)).length > LARGEST_ROW) return undefined;
  const title = before.elements.find(
    (one) =>
      isIn(one, row) && !isIn(one, old) && /\p{L}{2}/u.test(one.text) && !elsewhere.has(one.text),
  )?.text;
  if (title === undefined) return undefined;
  const isThere = now.elements.some(
    ({ text }) =>
      figuresIn(text) === figuresIn(title) &&
      wordLikeness(plain(text).slice(0, 120), plain(title)) >= 0.6,
  );
  return isThere
    ? undefined
    : `It stood in the row of ${quote(title)}, which is not on this screen. ${describeInPlace(now, element)} belongs to another.`;
}

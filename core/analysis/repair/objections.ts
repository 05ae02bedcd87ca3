// Signs that the app is at fault, where another selector would only hide that.
import { describeElement, quote } from '../../element/describe.ts';
import { isEnabled, type Snapshot, type UiElement } from '../../element/element.ts';
import type { Fingerprint } from '../../element/fingerprint.ts';
import { findAll } from '../../element/match.ts';
import { cssOf, type Selector } from '../../element/selector.ts';
import { ElementTree } from '../../element/tree.ts';
import { fixedPathRegex } from '../../element/volatility.ts';
import type { Path } from '../../steps/fields.ts';
import {
  type Attempt,
  errorName,
  errorsOf,
  hasFailed,
  requestName,
  requestsOf,
} from '../attempt.ts';
import { expectationIn, purposeOf } from '../purpose.ts';
import { Looks, plain } from './looks.ts';

/** Under this share of the old screen's words, it is another screen; at another address, under the second. */
const SAME_SCREEN = [0.25, 0.75];
const UNRENDERED = /\b(undefined|null|NaN)\b|\[object \w+\]|\{\{.*\}\}|^[a-z]+(\.[a-z_]+){2,}$/;
const OPPOSITES = (
  'in/out on/off up/down show/hide open/close add/remove start/stop play/pause enable/disable ' +
  'expand/collapse accept/reject accept/decline next/previous next/back more/less save/cancel ' +
  'save/delete confirm/cancel yes/no connect/disconnect login/logout join/leave'
)
  .split(' ')
  .map((pair) => pair.split('/'));

/** Errors and failed requests that the passing run did not have. With no such run, all of them. */
export async function faultsOfTheApp(
  failing: Attempt,
  passing: Attempt | undefined,
): Promise<string[]> {
  const faultsOf = async (attempt: Attempt): Promise<Map<string, string>> => {
    const errors = (await errorsOf(attempt))?.filter(({ isUncaught }) => isUncaught) ?? [];
    const requests =
      (await requestsOf(attempt))?.filter((one) => hasFailed(one) && !one.mocked) ?? [];
    return new Map([
      ...requests.map((one) => {
        const outcome = one.status === null ? `failed: ${one.failure}` : `answered ${one.status}`;
        return [`${requestName(one)} ${one.status}`, `${requestName(one)} ${outcome}.`] as const;
      }),
      ...errors.map((one) => [errorName(one), `The page reported: ${one.text}`] as const),
    ]);
  };
  const known = passing ? await faultsOf(passing) : new Map();
  return [...(await faultsOf(failing))]
    .filter(([name]) => !known.has(name))
    .map(([, text]) => text);
}

/** The share of the fingerprint's words that are on the screen. */
export function sharedWords({ screen }: Fingerprint, now: Snapshot): number {
  const [old, current] = [screen, now].map((snapshot) => {
    const looks = new Looks(new ElementTree(snapshot));
    return new Set(looks.all.map((look) => looks.wordsOf(look)).filter(Boolean));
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
  if (sharedWords(fingerprint, now) >= (SAME_SCREEN[Number(hasMoved)] ?? 0)) return undefined;
  return hasMoved
    ? `It passed at ${then}, and failed at ${here}.`
    : 'Little of what stood around the element is on this screen.';
}

/** Why the element, though it is the one, shows a value that differs and not a new name. */
export function valueThatDiffers(
  tree: ElementTree,
  element: UiElement,
  old: UiElement | undefined,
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
  if (!old) return undefined;

  const [was, is] = [old.label ?? '', element.label ?? ''];
  if (isEnabled(old) && !isEnabled(element) && purpose === 'action') return `${name} is disabled.`;
  const change = `It said ${quote(was)}, and now says ${quote(is)}.`;
  if (UNRENDERED.test(is) && !UNRENDERED.test(was))
    return `${change} That looks like a fault of the app.`;
  if (areOpposites(was, is)) return `${change} The app seems to be in the opposite state.`;
  const isNamedByWords = (bound.label ?? bound.labelMatches ?? bound.text) !== undefined;
  const differsInFigures =
    plain(was) !== plain(is).slice(0, 120).trim() && withoutFigures(was) === withoutFigures(is);
  if (isNamedByWords && differsInFigures) return `${change} Only its figures differ.`;
  const isRead = (purpose === 'presence' || purpose === 'content') && !element.accepts;
  const isLeaf = tree.childrenOf(element).length === 0;
  return isRead && isLeaf && withoutFigures(was) !== withoutFigures(is)
    ? `${change} The step checks this element, so another text may be a fault of the app.`
    : undefined;
}

function withoutFigures(text: string): string {
  return plain(text)
    .slice(0, 100)
    .replace(/\d[\d.,:]*/g, '0');
}

function areOpposites(a: string, b: string): boolean {
  const [left, right] = [a, b].map((text) => new Set(plain(text).match(/\p{L}+/gu))) as [
    Set<string>,
    Set<string>,
  ];
  const [dropped, added] = [left.difference(right), right.difference(left)];
  const turns = (from: Set<string>, to: Set<string>): boolean =>
    OPPOSITES.some(([one = '', other = '']) => from.has(one) && to.has(other)) ||
    from.values().some((word) => to.has(`un${word}`) || to.has(`de${word}`));
  return turns(dropped, added) || turns(added, dropped);
}

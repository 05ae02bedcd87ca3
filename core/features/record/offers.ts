import { quote } from '../../language/element/describe.ts';
import {
  collapseSpace,
  heldText,
  isCheckable,
  isEnabled,
  isSelected,
  type Snapshot,
  takesText,
  type UiElement,
} from '../../language/element/element.ts';
import { type Selector, wordsIn } from '../../language/element/selector.ts';
import type { ElementTree } from '../../language/element/tree.ts';
import {
  fixedPathRegex,
  fixedTextRegex,
  holdsFigures,
  looksGenerated,
} from '../../language/element/ranking/volatility.ts';
import type { Assertion } from '../../language/steps/assertion.ts';
import type { Step } from '../../language/steps/step.ts';
import { tokensIn } from '../../language/steps/schema/tokens.ts';
import { variableName } from '../../language/scenario/names.ts';
import type { SecretStore } from '../../services/studio/secret-store.ts';
import { pageOf } from './absence.ts';
import type { Count } from './counts.ts';

const LONGEST_WHOLE_TEXT = 120;

/** A step that fits an element, filled from its present state. */
export interface Offer {
  group: 'assert' | 'wait' | 'action' | 'extract';
  /** For example `Text is "$14.50"`. */
  title: string;
  step: Step;
  /** The step is a draft, until the user has chosen a `part` of its text or has brought about the element's `absence`. */
  needs?: 'part' | 'absence';
  /** Where that absence must be seen. */
  page?: string;
}

export interface OfferSubject {
  tree: ElementTree;
  element: UiElement;
  selector: Selector;
  /** One that does not rest on the element's text, if there is a sturdy one. */
  textlessSelector: Selector | undefined;
  counts?: Count[];
}

export function check(title: string, assertion: Assertion): Offer {
  return { group: 'assert', title, step: { assert: [assertion] } };
}

/** In each group the likeliest comes first. */
export function offersFor(subject: OfferSubject, secrets: SecretStore): Offer[] {
  const { element } = subject;
  const sel = secrets.phraseSelector(subject.selector);
  const action = (title: string, step: Step): Offer => ({ group: 'action', title, step });
  const said = secrets.phraseSelector(withItsWords(subject, secrets));
  const checked = isSelected(element);
  // By its own text, another cell that looks right could stand in for one that has changed.
  const pictured = element.control
    ? sel
    : secrets.phraseSelector(subject.textlessSelector ?? subject.selector);
  const isOnDevice = subject.tree.snapshot.withinByFrame;
  return [
    ...stateChecks(subject, sel, secrets),
    ...textChecks(subject, secrets),
    ...partChecks(subject, secrets),
    check(isOnDevice ? 'Is on the screen' : 'Is on the page', { exists: said }),
    check('Is visible', { visible: said }),
    ...(element.control
      ? [
          isEnabled(element)
            ? check('Is enabled', { enabled: sel })
            : check('Is disabled', { disabled: sel }),
        ]
      : []),
    // Another element would take the place of one that is named by its position.
    ...(sel.index === undefined
      ? [
          {
            ...check('Is gone', { exists: { ...said, negate: true } }),
            needs: 'absence' as const,
            page: pageOf(subject.tree.snapshot),
          },
        ]
      : []),
    ...(subject.counts ?? []).map(({ selector, equals, like }) =>
      check(`There ${equals === 1 ? 'is' : 'are'} ${equals} like ${like}`, {
        count: { sel: secrets.phraseSelector(selector), equals },
      }),
    ),
    // The baseline is named when its picture is taken.
    ...(showsSecret(subject, secrets)
      ? []
      : [check('Looks like this', { visual: { baseline: 'element.png', element: pictured } })]),
    { group: 'wait', title: 'Wait for it', step: { wait: { for: sel } } },
    { group: 'wait', title: 'Wait until it is gone', step: { wait: { until: { gone: sel } } } },
    action('Tap', { tap: sel }),
    action('Double tap', { doubleTap: sel }),
    ...(isOnDevice
      ? [action('Long press', { longPress: { sel, duration: 1 } })]
      : [action('Right-click', { rightTap: sel }), action('Hover', { hover: sel })]),
    ...(element.accepts === 'toggle' || (element.accepts === 'choice' && !checked)
      ? [action(checked ? 'Uncheck' : 'Check', { setChecked: { sel, checked: !checked } })]
      : []),
    ...(takesText(element) ? [action('Clear', { fill: { into: sel, text: '' } })] : []),
    action('Scroll to it', { scroll: { to: sel } }),
    ...extractions(subject, secrets),
  ];
}

/** Markup alone would also be there around any other text. */
function withItsWords({ tree, element, selector }: OfferSubject, secrets: SecretStore): Selector {
  const text = tree.visibleText(element);
  const isMarkupAlone = Object.keys(selector).join() === 'css';
  const isSteady = text.length <= LONGEST_WHOLE_TEXT && !holdsFigures(text);
  return isMarkupAlone && text && isSteady && !element.control && !secrets.holdsUnnamed(text)
    ? { ...selector, text }
    : selector;
}

export function pageOffers({ url, title }: Snapshot, secrets: SecretStore): Offer[] {
  const address = URL.parse(url ?? '');
  const offers: Offer[] = [];
  if (address) {
    // The host differs between deployments, and a query or a record's key between runs.
    const place = address.pathname + address.hash.replace(/\?.*/, '');
    const parts = place.split('/').map((part) => (looksGenerated(`/${part}`) ? undefined : part));
    const pattern = fixedPathRegex(place);
    const stem = parts.map((part) => part ?? '').join('/');
    const isPlain =
      !parts.slice(0, -1).includes(undefined) &&
      !place.endsWith('/') &&
      stem !== '/' &&
      address.hash === '';
    const matches = `//[^/]+${pattern.replace('#', '(\\?.*)?#')}($|[?#])`;
    offers.push(
      isPlain
        ? check(`URL contains ${quote(stem)}`, { url: { contains: secrets.phrase(stem) } })
        : check(`URL is ${quote(parts.map((part) => part ?? '…').join('/'))}`, {
            url: { matches: secrets.phrase(matches) },
          }),
    );
  }
  if (title && !secrets.holdsUnnamed(title))
    offers.push(check(`Title is ${quote(title)}`, { title: { equals: secrets.phrase(title) } }));
  return offers;
}

function extractions(
  { tree, element, selector, textlessSelector }: OfferSubject,
  secrets: SecretStore,
): Offer[] {
  const isField = element.accepts !== undefined && !isCheckable(element);
  const chosen = isField ? selector : tree.visibleText(element) && textlessSelector;
  if (!chosen) return [];
  const [sel, prop] = [
    secrets.phraseSelector(chosen),
    isField && element.entered === undefined ? ('value' as const) : ('text' as const),
  ];
  const name = variableName(
    element.identifier ?? (isField ? element.label : chosen.near && wordsIn(chosen.near)),
    prop,
  );
  const step = { wait: { for: sel }, extract: { [name]: { sel, prop } } };
  return [{ group: 'extract', title: `Keep its ${prop} as \${vars.${name}}`, step }];
}

function stateChecks({ element }: OfferSubject, sel: Selector, secrets: SecretStore): Offer[] {
  if (isSelected(element))
    return [check(isCheckable(element) ? 'Is checked' : 'Is selected', { selected: sel })];
  if (!element.accepts || isCheckable(element) || (element.entered ?? element.value) === null)
    return [];
  const equals = secrets.phrase(heldText(element));
  const isUnnamed = secrets.hides(element) && equals !== '' && tokensIn(equals).length === 0;
  if (isUnnamed || secrets.holdsUnnamed(heldText(element))) return [];
  return [
    check(equals === '' ? 'Is empty' : `Value is ${quote(equals)}`, { value: { sel, equals } }),
  ];
}

export function textChecks(
  { tree, element, textlessSelector }: OfferSubject,
  secrets: SecretStore,
): Offer[] {
  const shown = tree.visibleText(element);
  if (!textlessSelector || !shown || element.accepts || secrets.holdsUnnamed(shown)) return [];
  const sel = secrets.phraseSelector(textlessSelector);
  const whole = secrets.phrase(shown);
  if (shown.length > LONGEST_WHOLE_TEXT) {
    const firstLine = collapseSpace(
      secrets.phrase(element.innerText ?? shown).split('\n')[0] ?? '',
    );
    return [check(`Text contains ${quote(firstLine)}`, { text: { sel, contains: firstLine } })];
  }
  const fixed = whole === shown ? fixedTextRegex(shown) : undefined;
  const checks = [
    check(`Text is ${quote(whole)}`, { text: { sel, equals: whole } }),
    ...(fixed ? [check(`Text matches /${fixed}/`, { text: { sel, matches: fixed } })] : []),
  ];
  // So long a run of digits is a record's key, which the next run will not share.
  return /\d{5}/.test(shown) ? checks.reverse() : checks;
}

function partChecks(
  { tree, element, textlessSelector }: OfferSubject,
  secrets: SecretStore,
): Offer[] {
  const shown = tree.visibleText(element);
  if (!shown || element.accepts || secrets.holdsUnnamed(shown)) return [];
  const part = secrets.phrase(shown);
  // Any other selector would hold the rest of the text.
  const assertion = textlessSelector
    ? { text: { sel: secrets.phraseSelector(textlessSelector), contains: part } }
    : { exists: { ...(element.role && !element.unlisted && { role: element.role }), text: part } };
  return [{ ...check('Text contains…', assertion), needs: 'part' }];
}

function showsSecret({ tree, element }: OfferSubject, secrets: SecretStore): boolean {
  const fields = tree.elements
    .filter(takesText)
    .filter((one) => one === element || tree.ancestorsOf(one).includes(element));
  const texts = [tree.visibleText(element), ...fields.map(heldText)];
  return texts.some(
    (text) =>
      secrets.holdsUnnamed(text) ||
      tokensIn(secrets.phrase(text)).some(({ namespace }) => namespace === 'secrets'),
  );
}

import { collapseSpace, LABEL_LENGTH, type UiElement } from '../element.ts';
import { FIT, isWidget, nameFit, withoutClosingMarks, withoutShortcut } from '../names.ts';
import { escapeRegex } from '../patterns.ts';
import type { Selector } from '../selector.ts';
import type { ElementTree } from '../tree.ts';
import { held, type Sign } from './signs.ts';
import {
  fixedIdGlob,
  fixedTextRegex,
  holdsFigures,
  isInputMask,
  looksGenerated,
  tellsAge,
} from './volatility.ts';

/** A way to name an element, not yet known to be unique. */
export interface Candidate {
  selector: Selector;
  reason: string;
  /** The signs that only the screen shows. */
  seen: Sign[];
}

const LONGEST_NAME = 60;
const ROW_ROLES = ['row', 'listitem', 'article', 'treeitem', 'dialog', 'group', 'region', 'form'];
const LIST_ROLES = ['combobox', 'listbox', 'menu'];
const LIGATURE = /^[a-z]+(_[a-z\d]+)*$/;

export function idCandidates({ identifier, attributes }: UiElement): Candidate[] {
  // In iOS's XML a node with no id is named by its label, which the live tree would not take as an id.
  if (!identifier || attributes.nameIsLabel) return [];
  if (!looksGenerated(identifier)) return [candidate({ id: identifier }, 'Its test id')];
  const glob = fixedIdGlob(identifier);
  return [
    ...(glob ? [candidate({ idMatches: glob }, 'The fixed part of its id')] : []),
    candidate({ id: identifier }, 'Its id, which looks generated'),
  ];
}

export function labelCandidates(tree: ElementTree, element: UiElement): Candidate[] {
  const label = collapseSpace(element.label ?? '');
  // A field is never named by what it holds.
  if (!label || (element.accepts && labelIsContent(tree, element))) return [];
  if (label === element.attributes.placeholder && isInputMask(label)) return [];
  // The cut that ends a long label may fall inside a secret.
  if (element.label?.length === LABEL_LENGTH || listsOptions(tree, element)) return [];
  const role = namingRole(element);
  const caveat = holdsFigures(label) ? ', which holds a figure that may change' : '';
  const seen = held({
    age: quotesAge(tree, element, label),
    joinedLabel: isJoined(tree, element),
    placeholder: label === element.attributes.placeholder,
    unseenLabel:
      !element.accepts && element.innerText !== undefined && !labelIsContent(tree, element),
  });
  return [
    ...(role ? [candidate({ role, label }, `Its role and label${caveat}`, seen)] : []),
    candidate({ label }, `Its label${caveat}`, seen),
    ...wordCandidates(tree, element, label),
  ];
}

/** Its name, unless something else on the screen could answer to that once the element is gone. */
export function nameCandidates(tree: ElementTree, element: UiElement): Candidate[] {
  const [byLabel] = labelCandidates(tree, element);
  if (!byLabel) return [];
  const role = namingRole(element);
  const label = element.label ?? '';
  const lines = linesIn(label).filter((line) => /\p{L}/u.test(line));
  const words = lines.filter((line) => !isPicture(line, lines));
  const isSplit = isWidget(element) && linesIn(label).length > 1;
  const names = isSplit
    ? words.toSorted((a, b) => Number(holdsFigures(a)) - Number(holdsFigures(b))).slice(0, 1)
    : [label];
  const seen = byLabel.seen.filter((sign) => !isSplit || !['joinedLabel', 'age'].includes(sign));
  const related = new Set([...tree.ancestorsOf(element), element, ...tree.descendantsOf(element)]);
  return names.flatMap((whole) => {
    const bare = collapseSpace(withoutShortcut(whole, role));
    const name = holdsFigures(bare) ? bare : withoutClosingMarks(bare);
    const fit = nameFit(name);
    const rivals = tree.elements.filter(
      (other) =>
        !other.unlisted && !related.has(other) && other.label !== label && fit(other) > FIT.none,
    );
    const isFree = !rivals.some((rival) => rival.role === role);
    return [
      ...(role && isFree ? [candidate({ role, name }, 'Its role and name', seen)] : []),
      // With no role, a field's name would come to mean its caption.
      ...(rivals.length === 0 && !(role && element.accepts)
        ? [candidate({ name }, 'Its name', seen)]
        : []),
    ];
  });
}

function linesIn(text: string): string[] {
  return text
    .split(/[\n\t]/)
    .map(collapseSpace)
    .filter(Boolean);
}

/** An icon font draws such a word, among lines that are written with capitals. */
function isPicture(line: string, lines: string[]): boolean {
  return LIGATURE.test(line) && lines.some((other) => /\p{Lu}/u.test(other));
}

/** The part of a label that stays when a figure or a shortcut changes. */
function wordCandidates(tree: ElementTree, element: UiElement, label: string): Candidate[] {
  const role = namingRole(element);
  const by = (words: Selector, reason: string, seen?: Sign[]): Candidate[] => [
    candidate({ ...(role && { role }), ...words }, reason, seen),
  ];
  const words = collapseSpace(withoutShortcut(element.label ?? '', role));
  if (words && words !== label) {
    const reason = 'Its label, without the shortcut';
    const start = `^${escapeRegex(words)}`;
    return role && tree.visibleText(element).includes(words)
      ? by({ text: words }, reason)
      : by({ labelMatches: start }, reason);
  }
  if (label.length > LONGEST_NAME || tellsAge(label)) return [];
  const regex = fixedTextRegex(label);
  if (regex)
    return by(
      { labelMatches: regex },
      'The words of its label, without the figures',
      held({ joinedLabel: isJoined(tree, element) }),
    );
  return [];
}

/** Among other words, a bare "now" is known for an age only by the element that shows it. */
function quotesAge(tree: ElementTree, element: UiElement, words: string): boolean {
  return tree.descendantsOf(element).some(({ text }) => text === 'now' && /\bnow\b/.test(words));
}

/** Its label is the texts of several things, any of which may change. */
function isJoined(tree: ElementTree, element: UiElement): boolean {
  const parts = tree.childrenOf(element).filter(({ label }) => label);
  return (
    /[\n\t]/.test(element.label ?? '') ||
    (labelIsContent(tree, element) && parts.length + Number(element.text !== '') > 1)
  );
}

/** A list that has no name takes the text of its options as its label. */
function listsOptions(tree: ElementTree, element: UiElement): boolean {
  if (!LIST_ROLES.includes(element.role ?? '')) return false;
  const isUnnamed = labelIsContent(tree, element);
  return isJoined(tree, element) || (isUnnamed && tree.descendantsOf(element).some(isOption));
}

function isOption({ role }: UiElement): boolean {
  return role === 'option' || role?.startsWith('menuitem') === true;
}

/** A device's field, named by its description or by the placeholder that it shows while empty. */
export function valueCandidates({ value, entered, role }: UiElement): Candidate[] {
  if (entered === undefined || !role || !value || value === entered) return [];
  return [candidate({ role, value }, 'Its role and its description')];
}

/** A row, a card or a large control, named by a short text that it shows. */
export function textCandidates(tree: ElementTree, element: UiElement): Candidate[] {
  const role = namingRole(element);
  if (!role || element.accepts) return [];
  const linesOf = (of: UiElement): string[] => linesIn(of.innerText ?? tree.visibleText(of));
  const lines = linesOf(element);
  const isRow = ROW_ROLES.includes(role);
  const isList = LIST_ROLES.includes(role);
  if (!isRow && lines.length < 2 && !isJoined(tree, element)) return [];
  // A row's buttons say what can be done and its fields what was entered, not which row this is.
  const borrowed = tree
    .descendantsOf(element)
    .filter(
      (below) =>
        below.accepts !== undefined || (isList ? isOption(below) : below.role === 'button'),
    )
    .flatMap(linesOf);
  // A row starts with its name. A large control may start with a badge, so its longest line says most.
  const inOrder = isList
    ? lines.slice(0, 1)
    : isRow
      ? lines
      : lines.filter((line) => !isPicture(line, lines)).sort((a, b) => b.length - a.length);
  const ownTexts =
    isRow || lines.length === 1
      ? [element, ...tree.childrenOf(element).filter(({ control }) => !control)]
          .map(({ text }) => collapseSpace(text))
          .filter((name) => tree.visibleText(element).includes(name))
      : [];
  // What a list shows outside its options is what has been chosen.
  const chosen = isList ? tree.descendantsOf(element).map(({ text }) => collapseSpace(text)) : [];
  const names = [...ownTexts, ...chosen, ...(isRow || lines.length > 1 ? inOrder : [])].filter(
    (name) => isShortName(name) && !borrowed.includes(name) && withoutShortcut(name) === name,
  );
  return [...new Set(names)]
    .slice(0, 4)
    .map((text, order) =>
      candidate(
        { role, text },
        'Its role and a text that it shows',
        held({ laterText: order > 0, age: quotesAge(tree, element, text) }),
      ),
    );
}

export function roleCandidates(element: UiElement): Candidate[] {
  const role = namingRole(element);
  return role ? [candidate({ role }, 'Its role')] : [];
}

/** For plain text, such as a figure beside its caption. These say something only with a scope. */
export function kindCandidates(element: UiElement): Candidate[] {
  const { traits } = element;
  if (namingRole(element) || !traits.includes('staticText')) return [];
  return [...new Set(['staticText', ...traits.slice(0, 1)])].map((trait) =>
    candidate({ traits: [trait] }, 'Its kind', ['trait']),
  );
}

export function isShortName(text: string): boolean {
  return text.length <= LONGEST_NAME && /[\p{L}\d]/u.test(text);
}

export function labelIsContent(tree: ElementTree, element: UiElement): boolean {
  const label = collapseSpace(element.label ?? '');
  if (!label) return false;
  if (element.entered !== undefined) return label === collapseSpace(element.entered);
  const isTyped = element.accepts === 'text' || element.accepts === 'lines';
  if (isTyped) return collapseSpace(element.value ?? '').startsWith(label) && !hasCaption(element);
  return element.accepts !== 'toggle' && element.accepts !== 'choice'
    ? tree.visibleText(element).startsWith(label)
    : false;
}

/** An input takes its label from outside; only an editable region falls back on what it holds. */
function hasCaption({ attributes }: UiElement): boolean {
  return attributes.tag === 'input' || attributes.tag === 'textarea';
}

export function candidate(selector: Selector, reason: string, seen: Sign[] = []): Candidate {
  return { selector, reason, seen };
}

/** A link with no address, or a button that hides its role. */
export function isRoleless(element: UiElement): boolean {
  return !namingRole(element) && ['a', 'button'].includes(element.attributes.tag ?? '');
}

export function namingRole({ role }: UiElement): string | undefined {
  return role && !['paragraph', 'presentation', 'none', 'generic'].includes(role)
    ? role
    : undefined;
}

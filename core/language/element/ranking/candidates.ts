import { collapseSpace, LABEL_LENGTH, type UiElement } from '../element.ts';
import type { Selector } from '../selector.ts';
import type { ElementTree } from '../tree.ts';
import { fixedIdGlob, fixedTextRegex, holdsFigures, looksGenerated } from './volatility.ts';

export type Grade = 'stable' | 'moderate' | 'fragile';

/** A way to name an element, not yet known to be unique. */
export interface Candidate {
  selector: Selector;
  /** Lower is sturdier. */
  cost: number;
  grade: Grade;
  reason: string;
}

export const COST = {
  id: 0,
  roleAndLabel: 100,
  label: 110,
  rowText: 115,
  within: 120,
  near: 140,
  fixedPart: 150,
  role: 320,
  scopedRoleRebate: 220,
  hiddenTwin: 125,
  longLabel: 300,
  figures: 400,
  attribute: 440,
  className: 470,
  generatedId: 800,
  position: 900,
  structure: 2000,
} as const;

const LONGEST_NAME = 60;
const MASK = /__|^[dmyhs\W]+$/i;
const ROW_ROLES = ['row', 'listitem', 'article', 'treeitem', 'dialog', 'group', 'region', 'form'];

export function idCandidates({ identifier, attributes }: UiElement): Candidate[] {
  // In iOS's XML a node with no id is named by its label, which the live tree would not take as an id.
  if (!identifier || attributes.nameIsLabel) return [];
  if (!looksGenerated(identifier)) {
    return [
      { selector: { id: identifier }, cost: COST.id, grade: 'stable', reason: 'Its test id' },
    ];
  }
  const glob = fixedIdGlob(identifier);
  return [
    ...(glob ? [moderate({ idMatches: glob }, COST.fixedPart, 'The fixed part of its id')] : []),
    {
      selector: { id: identifier },
      cost: COST.generatedId,
      grade: 'fragile',
      reason: 'Its id, which looks generated',
    },
  ];
}

export function labelCandidates(tree: ElementTree, element: UiElement): Candidate[] {
  const label = collapseSpace(element.label ?? '');
  // A field is never named by what it holds.
  if (!label || (element.accepts && labelIsContent(tree, element))) return [];
  // An input mask shows its pattern as a placeholder, and only while it is hovered or focused.
  if (label === element.attributes.placeholder && MASK.test(label)) return [];
  // The cut that ends a long label may fall inside a secret.
  if (element.label?.length === LABEL_LENGTH) return [];
  const role = namingRole(element);
  const regex = label.length <= LONGEST_NAME ? fixedTextRegex(label) : undefined;
  const [penalty, caveat] = holdsFigures(label)
    ? [COST.figures, ', which holds a figure that may change']
    : label.length > LONGEST_NAME || element.label?.includes('\n')
      ? [COST.longLabel, ', which is long']
      : [0, ''];
  return [
    role && moderate({ role, label }, COST.roleAndLabel + penalty, `Its role and label${caveat}`),
    moderate({ label }, COST.label + penalty, `Its label${caveat}`),
    regex &&
      moderate(
        { ...(role && { role }), labelMatches: regex },
        COST.fixedPart,
        'The words of its label, without the figures',
      ),
  ].filter((candidate) => typeof candidate === 'object');
}

/** A device's field, named by its description or by the placeholder that it shows while empty. */
export function valueCandidates({ value, entered, role }: UiElement): Candidate[] {
  if (entered === undefined || !role || !value || value === entered) return [];
  return [moderate({ role, value }, COST.roleAndLabel - 1, 'Its role and its description')];
}

/** A row, a card or a large control, named by a short text that it shows. */
export function textCandidates(tree: ElementTree, element: UiElement): Candidate[] {
  const role = namingRole(element);
  if (!role || element.accepts) return [];
  const linesOf = (of: UiElement): string[] =>
    (of.innerText ?? tree.visibleText(of)).split(/[\n\t]/).map(collapseSpace);
  const lines = linesOf(element);
  const isRow = ROW_ROLES.includes(role);
  if (!isRow && lines.filter(Boolean).length < 2) return [];
  // A row's buttons say what can be done and its fields what was entered, not which row this is.
  const borrowed = tree
    .descendantsOf(element)
    .filter((below) => below.accepts !== undefined || (isRow && below.role === 'button'))
    .flatMap(linesOf);
  // A row starts with its name. A large control may start with a badge, so its longest line says most.
  const names = (isRow ? lines : lines.toSorted((a, b) => b.length - a.length)).filter(
    (name) => isShortName(name) && !borrowed.includes(name),
  );
  const isPart = (name: string): boolean => tree.visibleText(element).includes(name);
  const ownTexts = isRow
    ? tree
        .childrenOf(element)
        .filter(({ control }) => !control)
        .map(({ text }) => collapseSpace(text))
    : [];
  names.unshift(...ownTexts.filter((name) => isShortName(name) && isPart(name)));
  return [...new Set(names)]
    .slice(0, 4)
    .map((text, order) =>
      moderate(
        { role, text },
        COST.rowText + order + (holdsFigures(text) ? COST.figures : 0),
        `Its role and a text that it shows`,
      ),
    );
}

export function roleCandidates(element: UiElement): Candidate[] {
  const role = namingRole(element);
  if (!role) return [];
  // Being the only button or link so far says little about which one is meant.
  const cost = ['button', 'link'].includes(role) ? COST.role + 170 : COST.role;
  return [moderate({ role }, cost, 'Its role')];
}

/** For plain text, such as a figure beside its caption. These say something only with a scope. */
export function kindCandidates(element: UiElement): Candidate[] {
  const { traits } = element;
  if (namingRole(element) || !traits.includes('staticText')) return [];
  return [...new Set(['staticText', ...traits.slice(0, 1)])].map((trait, order) =>
    moderate({ traits: [trait] }, COST.className + order, 'Its kind'),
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

export function moderate(selector: Selector, cost: number, reason: string): Candidate {
  return { selector, cost, grade: 'moderate', reason };
}

function namingRole({ role }: UiElement): string | undefined {
  return role && !['paragraph', 'presentation', 'none', 'generic'].includes(role)
    ? role
    : undefined;
}

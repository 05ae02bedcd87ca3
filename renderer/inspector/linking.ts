// One selection: a step, a node of the tree and a region of the screen light each other up.
import { mayRunAway } from '../../core/language/element/bounded-regex.ts';
import type { Point, UiElement } from '../../core/language/element/element.ts';
import { ownFieldsTest } from '../../core/language/element/fits.ts';
import { holdsPoint } from '../../core/language/element/geometry.ts';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { findAll } from '../../core/language/element/match.ts';
import { cssOf, type Selector, selectorParts } from '../../core/language/element/selector.ts';
import { tokensIn } from '../../core/language/steps/schema/tokens.ts';
import { api } from '../host/host.ts';
import { hover, select, useInspector } from './store.ts';

/** A selector that cannot be tried now, such as one with a variable, names nothing. */
async function matchesOf(selector: Selector | undefined): Promise<UiElement[]> {
  if (!selector || !useInspector.getState().tree) return [];
  return api.inspector.find({ selector: inlineYaml(selector) }).catch(() => []);
}

let wanted: Selector | undefined;

export function lightUp(selector: Selector | undefined): void {
  wanted = selector;
  void matchesOf(selector).then((lit) => wanted === selector && useInspector.setState({ lit }));
}

export function selectMatch(selector: Selector | undefined): void {
  void matchesOf(selector).then(([only, other]) => only && !other && select(only));
}

function needsLivePage(selector: Selector): boolean {
  const mayHang = selectorParts(selector).some(({ labelMatches }) => mayRunAway(labelMatches));
  return mayHang || cssOf([selector]).length > 0 || tokensIn(JSON.stringify(selector)).length > 0;
}

export function useNamesHovered(selector: Selector | undefined): boolean {
  return useInspector(({ tree, hovered }) => {
    const element = tree?.get(hovered?.ref);
    if (!selector || !tree || !element || needsLivePage(selector)) return false;
    const fits = ownFieldsTest<UiElement>(selector, (node) => tree.visibleText(node));
    return fits(element) && findAll(tree, selector).includes(element);
  });
}

/** Judges by the last tree alone, as it runs on every move while the app is in use. */
export function hoverQuietly(point: Point): void {
  const { tree, hovered, outlinesHovered } = useInspector.getState();
  const under = tree?.elements.filter(({ frame }) => holdsPoint(frame, point)) ?? [];
  const element = under.findLast(({ control }) => control) ?? under.at(-1) ?? null;
  if (element !== hovered || outlinesHovered) hover(element, false);
}

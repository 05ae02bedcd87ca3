import { collapseSpace, type UiElement } from './element.ts';
import { FIT, type Named, nameFit } from './names.ts';
import { compileGlob, compileRegex } from './patterns.ts';
import type { Selector } from './selector.ts';

export type Matchable = Named &
  Pick<UiElement, 'identifier' | 'value' | 'traits' | 'fitsCss' | 'unlisted'>;

/**
 * The test of a selector's own fields, without `index` and those that name other elements. Cheap fields go
 * first, since the page agent computes each one only when it is read.
 */
export function ownFieldsTest<Node extends Matchable>(
  selector: Selector,
  visibleText: (node: Node) => string,
): (node: Node) => boolean {
  const { id, idMatches, role, traits, value, name, label, labelMatches, text, css } = selector;
  const tests: ((node: Node) => boolean)[] = [];
  if (id !== undefined) {
    const ids = [id].flat();
    tests.push(({ identifier }) => identifier !== null && ids.includes(identifier));
  }
  if (idMatches !== undefined) {
    const globs = [idMatches].flat().map(compileGlob);
    tests.push(({ identifier }) => identifier !== null && globs.some((g) => g.test(identifier)));
  }
  if (role !== undefined) tests.push((node) => node.role === role);
  tests.push(
    css === undefined ? (node) => !node.unlisted : (node) => node.fitsCss?.includes(css) === true,
  );
  if (traits !== undefined) tests.push((node) => traits.every((t) => node.traits.includes(t)));
  if (value !== undefined) tests.push((node) => node.value === value);
  if (name !== undefined) {
    const fit = nameFit(name);
    tests.push((node) => fit(node) > FIT.none);
  }
  if (label !== undefined) {
    const wanted = collapseSpace(label);
    tests.push((node) => node.label !== null && collapseSpace(node.label) === wanted);
  }
  if (labelMatches !== undefined) {
    const regex = compileRegex(labelMatches);
    tests.push((node) => node.label !== null && regex.test(collapseSpace(node.label)));
  }
  if (text !== undefined) {
    const wanted = collapseSpace(text);
    tests.push((node) => visibleText(node).includes(wanted));
  }
  return (node) => tests.every((test) => test(node));
}

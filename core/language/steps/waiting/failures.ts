import { type Conceal, describeElement, describeInPlace } from '../../element/describe.ts';
import type { UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { findAll } from '../../element/match.ts';
import { isWrapper, nearestElements, probablyMeant } from '../../element/nearest.ts';
import { rankSelectors } from '../../element/ranking/rank.ts';
import { anchorsOf, relationsOf, type Selector } from '../../element/selector.ts';
import type { ElementTree } from '../../element/tree.ts';
import { asLiteral, mapStrings } from '../schema/tokens.ts';

const CANDIDATES_LISTED = 20;

export interface FailureScene {
  /** A whole snapshot, so that neighbours and containers can be named. */
  tree: ElementTree;
  conceal: Conceal;
  /** For example ` after 5 s`. */
  waited: string;
  /** The selector says what must be there, and not only what to act on. */
  isCheck?: boolean;
}

export function missingFailure(selector: Selector, scene: FailureScene): UserError {
  const { tree, waited } = scene;
  const { index, ...own } = selector;
  const lostScope = anchorsOf(selector).find((scope) => findAll(tree, scope).length === 0);
  if (lostScope) {
    const scope = `Nothing matches its scope ${inlineYaml(lostScope)}${waited}.`;
    return withNearest(scope, lostScope, scene);
  }
  const unpicked = findAll(tree, own);
  if (index !== undefined && unpicked.length > 0) {
    const lines = [
      `Index ${index} is out of range${waited}: there are ${unpicked.length} matches.`,
    ];
    return new UserError([...lines, ...listed(unpicked, scene)].join('\n'));
  }
  const relations = relationsOf(selector);
  const anywhere = Object.fromEntries(relations.map(([key]) => [key, undefined]));
  const elsewhere = relations.length > 0 ? findAll(tree, { ...own, ...anywhere }) : [];
  if (elsewhere.length > 0) {
    const place = relations.map(([key, other]) => `${key} ${inlineYaml(other)}`).join(' and ');
    const headline = `No match stands ${place}${waited}. Elsewhere on the screen:`;
    return new UserError([headline, ...listed(elsewhere, scene)].join('\n'));
  }
  const isHtmlId =
    own.id !== undefined && tree.elements.some(({ attributes }) => attributes.id === own.id);
  const note = isHtmlId ? ' `id` reads the test id, not the HTML id; see app.idAttribute.' : '';
  return withNearest(`No element matches${waited}.${note}`, selector, scene);
}

export function ambiguousFailure(
  candidates: UiElement[],
  scene: FailureScene,
  { asker, rewrite }: { asker: string; rewrite: (selector: Selector) => string },
): UserError {
  const { tree, conceal, waited } = scene;
  const [first] = candidates;
  const [better] = first ? rankSelectors(tree, first, { conceal }) : [];
  const headline = `${candidates.length} elements match${waited}; ${asker} needs one.`;
  return new UserError(
    [headline, ...listed(candidates, scene)].join('\n'),
    better && rewrite(mapStrings(asLiteral(better.selector), conceal)),
  );
}

function withNearest(headline: string, selector: Selector, scene: FailureScene): UserError {
  const { tree, conceal } = scene;
  const nearest = nearestElements(tree, selector);
  if (nearest.length === 0) return new UserError(`${headline} The screen is empty.`);
  const meant = probablyMeant(tree, selector, scene.isCheck ?? false);
  const [closest] = meant && meant === nearest[0] ? rankSelectors(tree, meant, { conceal }) : [];
  const suggestion = closest && inlineYaml(mapStrings(asLiteral(closest.selector), conceal));
  const scrolls = tree.elements.some(
    ({ attributes }) => attributes.package && attributes.scrollable,
  );
  const below = scrolls
    ? '. Android lists only what is in view, so a row further down needs a `scroll` step'
    : '';
  return new UserError(
    [`${headline} Nearest:`, ...nearestLines(nearest, scene)].join('\n'),
    `${suggestion ? `${suggestion} if you meant the first, or ` : ''}a longer timeout if it is still to come${below}`,
  );
}

/** A container's text is given only where nothing else tells two lines apart. */
function nearestLines(nearest: UiElement[], { tree, conceal }: FailureScene): string[] {
  const names = nearest.map((one) =>
    describeElement(
      one.identifier && isWrapper(tree, one) ? { ...one, label: null } : one,
      conceal,
    ),
  );
  return nearest.map((element, at) => {
    const name = names[at]!;
    if (names.indexOf(name) !== names.lastIndexOf(name))
      return `  ${describeInPlace(tree, element, conceal)}`;
    const container = tree.ancestorsOf(element).find(({ identifier }) => identifier);
    return container ? `  ${name}  in ${container.identifier}` : `  ${name}`;
  });
}

function listed(elements: UiElement[], { tree, conceal }: FailureScene): string[] {
  const lines = elements
    .slice(0, CANDIDATES_LISTED)
    .map((element) => `  ${describeInPlace(tree, element, conceal)}`);
  const unlisted = elements.length - lines.length;
  return unlisted > 0 ? [...lines, `  and ${unlisted} more`] : lines;
}

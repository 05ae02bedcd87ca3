import { randomFrom } from '../random.ts';
import * as edits from './edits.ts';
import { CONTROLS, isShown, keepAsPristine, numbered, ownTexts, restore } from './marks.ts';
import { classesOf, renameEverywhere } from './renaming.ts';
import { OTHER_WORDS, slugOf } from './words.ts';

/** Drawn evenly. A twin is never combined with a move or new words: nobody could then tell which is which. */
const RECIPES = [
  'rename',
  'rename',
  'reword',
  'reword',
  'reword',
  'move',
  'wrap',
  'reorder',
  'addTwin',
  'addTwin',
  'rename reword',
  'rename reword',
  'reword wrap',
  'reword reorder',
  'rename move',
  'rename wrap reorder',
  'rename addTwin',
  'rename reword wrap',
  'reword move',
  'remove',
  'remove',
  'remove',
  'remove',
  'remove',
].map((recipe) => recipe.split(' '));
const COLLATERAL = [
  'reword',
  'reword',
  'rename',
  'wrap',
  'reorder',
  'addSibling',
  'addSibling',
  'remove',
];
const TEST_ID_SHARE = 0.7;

/** As a team adds them: after the words on the control, and numbered where those repeat. */
export function addTestIds(seed) {
  const random = randomFrom(seed);
  const nameOf = (node) =>
    [
      slugOf(node.name || node.innerText || node.placeholder || node.title || node.id),
      node.localName === 'a' ? 'link' : node.localName,
    ]
      .filter(Boolean)
      .join('-');
  for (const [name, nodes] of Map.groupBy(
    [...document.querySelectorAll(CONTROLS)].filter(isShown),
    nameOf,
  )) {
    if (!random.chance(TEST_ID_SHARE)) continue;
    const isNumbered = nodes.length > 1 && random.chance(0.5);
    nodes.forEach((node, at) => (node.dataset.testid = isNumbered ? `${name}-${at + 1}` : name));
  }
  keepAsPristine();
}

function addBanner(random) {
  const banner = document.createElement('p');
  banner.textContent = `${random.pick(OTHER_WORDS)}: see what is new in this release.`;
  banner.style.cssText = `margin: 0; padding: ${random.pick([8, 24, 60])}px; text-align: center`;
  document.body.prepend(banner);
}

/** Edits the numbered targets and some of the rest of a fresh copy. Gives the edits made to each target. */
export async function redesign(numbers, seed) {
  const random = randomFrom(seed);
  const round = { random, names: new Set() };
  renameEverywhere([], random);
  await restore();
  const targets = numbers.map(numbered);
  const all = [...document.body.querySelectorAll('*')];
  const others = all.filter(
    (node) =>
      node instanceof HTMLElement &&
      isShown(node) &&
      (node.matches(CONTROLS) || ownTexts(node).length > 0) &&
      !targets.some((target) => target.contains(node) || node.contains(target)),
  );

  const made = targets.map((node) => {
    for (const recipe of random.sample(RECIPES, RECIPES.length)) {
      if (!node.isConnected) break;
      const done = recipe.filter((name) => edits[name](node, round));
      if (done.length > 0) return done;
    }
    return [];
  });
  for (const node of random.sample(
    others,
    Math.ceil(others.length * random.pick([0.02, 0.05, 0.15])),
  ))
    if (node.isConnected) edits[random.pick(COLLATERAL)](node, round);
  if (random.chance(0.5)) addBanner(random);

  const restyled = random.pick([0, 0.1, 0.3, 0.9]);
  for (const name of new Set(all.flatMap(classesOf)))
    if (random.chance(restyled)) round.names.add(name);
  renameEverywhere(round.names, random);
  return made;
}

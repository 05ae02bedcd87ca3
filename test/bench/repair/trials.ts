// A trial follows one target from the old page to the new, whether or not its selectors break.
import { resolveOne } from '../../../core/language/element/match.ts';
import { waysToName } from '../../../core/language/element/ranking/ways.ts';
import { cssOf } from '../../../core/language/element/selector.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { FOR_INPUT, Locator } from '../../../core/features/record/locate.ts';
import { NUMBER, TRUTH } from './in-page/marks.ts';
import { readLabels } from './labels.ts';
import { randomFrom } from './random.ts';
import { sampleTargets } from './sampling.ts';

const POOL = 60;
const MOST_PER_ROUND = 8;
const MOST_ROUNDS = 24;
const TRIALS_PER_PAGE = 128;

const everySelector = ({ ways, selectors }) => [
  ...selectors,
  ...ways.map(({ selector }) => selector),
];
const truthCss = ({ number }) => `[${TRUTH}~="${number}"]`;

/** Both tools name each element, as their recorders would. */
async function nameTargets({ driver, page }, refs) {
  const locator = new Locator(driver, String);
  const tree = new ElementTree(await driver.snapshot({ refs }));
  const targets = [];
  for (const ref of refs) {
    const number = await driver.attributeOf(ref, NUMBER);
    const selectors = (await locator.rank(tree, tree.get(ref), FOR_INPUT)).map(
      ({ selector }) => selector,
    );
    const ways = waysToName(tree, tree.get(ref), FOR_INPUT).map(({ selector, signs }) => ({
      selector,
      signs,
    }));
    const playwright = await page.locator(`[${NUMBER}="${number}"]`).normalize();
    targets.push({ ref, number, selectors, ways, playwright });
  }
  // As in the recorder, a `css` selector must also be alone among the nodes that are not listed.
  const live = new ElementTree(
    await driver.snapshot({ css: cssOf(targets.flatMap(everySelector)) }),
  );
  return targets.map((target) => ({
    ...target,
    ways: target.ways.filter(
      ({ selector }) => !selector.css || resolveOne(live, selector).element?.ref === target.ref,
    ),
  }));
}

function reinsFate(tree, selector, truth) {
  const found = selector && resolveOne(tree, selector);
  if (found?.outcome !== 'found') return 'broken';
  return truth.includes(found.element.ref) ? 'right' : 'other';
}

/** Playwright's actions want one match, and a visible one. */
async function playwrightFate({ playwright, number }) {
  if ((await playwright.count()) !== 1 || !(await playwright.isVisible())) return 'broken';
  return (await playwright.getAttribute(TRUTH))?.split(' ').includes(number) ? 'right' : 'other';
}

/** Renumbers the refs in document order, so that they say nothing of the old page. */
function anonymised(snapshot) {
  const refs = new Map(snapshot.elements.map(({ ref }, at) => [ref, `after:${at}`]));
  const elements = snapshot.elements.map((element) => ({
    ...element,
    ref: refs.get(element.ref),
    parent: refs.get(element.parent) ?? null,
  }));
  return { refs, snapshot: { ...snapshot, elements } };
}

/** Reads the new page, on which the truth is marked. `choicesOf` gives the selectors that may make a case. */
async function follow({ driver }, targets, choicesOf) {
  const css = [...cssOf(targets.flatMap(everySelector)), ...targets.map(truthCss)];
  const marked = new ElementTree(await driver.snapshot({ css }));
  const trials = [];
  for (const target of targets) {
    const fitting = marked.elements.filter(({ fitsCss }) => fitsCss?.includes(truthCss(target)));
    const truth = fitting.filter(({ unlisted }) => !unlisted).map(({ ref }) => ref);
    const fateOf = (selector) =>
      reinsFate(
        marked,
        selector,
        fitting.map(({ ref }) => ref),
      );
    const selector = choicesOf(target).find((one) => fateOf(one) === 'broken');
    trials.push({
      ref: target.ref,
      edits: target.edits ?? [],
      removed: target.removed,
      truth,
      selector,
      isFirstChoice: selector === target.selectors[0],
      reins: fateOf(target.selectors[0]),
      first: target.selectors[0],
      ways: target.ways.map(({ selector, signs }) => ({ signs, fate: fateOf(selector) })),
      playwright: await playwrightFate(target),
    });
  }
  const brokenCss = cssOf(trials.flatMap(({ selector }) => selector ?? []));
  const { refs, snapshot } = anonymised(await driver.snapshot({ css: brokenCss }));
  return {
    after: snapshot,
    trials: trials.map((trial) => ({ ...trial, truth: trial.truth.map((ref) => refs.get(ref)) })),
  };
}

export async function seededTrials(stage, { name, next, ready, testIds, roundShare = 1 }) {
  await stage.load(next, ready);
  if (testIds) await stage.call('addTestIds', name);
  const before = await stage.driver.snapshot();
  const pool = await nameTargets(
    stage,
    sampleTargets(before, `${name} seeded`, POOL).map(({ ref }) => ref),
  );
  // A small page with every element edited would be another page.
  const perRound = Math.min(MOST_PER_ROUND, Math.ceil(pool.length / 6));
  const rounds = [];
  while (rounds.length < roundShare * Math.min(MOST_ROUNDS, TRIALS_PER_PAGE / perRound)) {
    const seed = `${name} round ${rounds.length}`;
    const chosen = randomFrom(`targets of ${seed}`).sample(pool, perRound);
    const made = await stage.call(
      'redesign',
      chosen.map(({ number }) => number),
      seed,
    );
    const targets = [];
    for (const [at, target] of chosen.entries())
      targets.push({
        ...target,
        edits: made[at],
        removed: !(await stage.call('markTruth', target.number)),
      });
    const { after, trials } = await follow(stage, targets, ({ selectors }) =>
      selectors.slice(0, 1),
    );
    // An edit can put its target where it is not drawn, which is neither survival nor removal.
    rounds.push({
      after,
      trials: trials.filter(({ removed, truth }) => removed || truth.length > 0),
    });
  }
  return { before, rounds };
}

export async function releaseTrials(stage, { name, half, old, next, ready }) {
  const labels = readLabels({ name, half });
  await stage.load(old, ready);
  const before = await stage.driver.snapshot();
  const refs = [];
  for (const [path] of labels) {
    const css = `[${NUMBER}="${await stage.call('numberAt', path)}"]`;
    const { elements } = await stage.driver.snapshot({ only: [{ css }] });
    const element = elements.find(({ fitsCss, unlisted }) => fitsCss && !unlisted);
    if (!element) throw new Error(`The label ${path} names nothing that is drawn on ${old}.`);
    refs.push(element.ref);
  }
  const targets = await nameTargets(stage, refs);

  await stage.load(next, ready);
  for (const [at, [, path]] of labels.entries()) {
    targets[at].removed = path === null;
    if (path !== null) await stage.call('markTruthAt', path, targets[at].number);
  }
  const round = await follow(stage, targets, ({ selectors }) =>
    selectors.filter(
      ({ index, css }, at) => at === 0 || (index === undefined && !css?.includes(':nth-')),
    ),
  );
  const lost = round.trials.findIndex(({ removed, truth }) => !removed && truth.length === 0);
  if (lost >= 0)
    throw new Error(`The label ${labels[lost][1]} names nothing that is drawn on ${next}.`);
  return { before, rounds: [round] };
}

// What speaks for and against each element that may be the target. Signs lie between -1 and 1.
// After a change here, `node test/bench/repair/fit-repair.ts` learns their weights again.
import type { Candidate } from '../judgement.ts';
import { Alignment } from './alignment.ts';
import type { Signs } from './chances.ts';
import type { Look, Looks } from './looks.ts';
import { isNested, pairUp } from './pairing.ts';
import { Similarity, wordsIn } from './similarity.ts';

export interface Contender extends Candidate {
  signs: Signs;
}

const ALIGNED_KEPT = 3;
const HALVING_PIXELS = 40;

export function contendersFor(target: Look, before: Looks, now: Looks): Contender[] {
  const similarity = new Similarity(target, before, now);
  const alignment = new Alignment(target, before, now);
  const aligned = now.all
    .map((look) => ({ look, chance: alignment.chance(target, look) }))
    .sort((a, b) => b.chance - a.chance)
    .slice(0, ALIGNED_KEPT)
    .map(({ look }) => look);
  const [oldPlace, oldTwins] = [before.placeAmongSiblings(target), before.twinsOf(target)];
  const twinsNow = now.twinsOf(target).length;
  // After a redesign, less likeness is to be expected of the target too.
  const ofScreen = {
    constant: 1,
    usualSize: similarity.usual('size'),
    usualPlace: similarity.usual('place'),
    usualNeighbours: similarity.usual('neighbours'),
    usualAncestry: similarity.usual('ancestry'),
    hadTwins: Number(oldTwins.length > 1),
    fewerTwins: Number(twinsNow < oldTwins.length && oldTwins.length > 1),
    moreTwins: Number(twinsNow > oldTwins.length),
    wasNameless: Number(target.names.length === 0),
  };

  return pairUp(target, similarity, aligned).map(({ look, was, lead, rival }) => {
    const score = similarity.score(target, look);
    const { label, id, attributes, classes, neighbours, ...rest } = similarity.features(
      target,
      look,
    );
    const chance = now.all
      .filter((one) => isNested(now.tree, look.element, one.element))
      .reduce((sum, one) => sum + alignment.chance(target, one), 0);
    const place = now.placeAmongSiblings(look);
    const [wordsThen, wordsNow] = [wordsOf(target), wordsOf(look)];
    const nameHeld =
      wordsThen.intersection(wordsNow).size / (Math.min(wordsThen.size, wordsNow.size) || 1);
    const isRenamed = look.label !== target.label;
    const signs = {
      ...ofScreen,
      score,
      lead: Math.max(-1, Math.min(1, 4 * lead)),
      rival: Math.max(-1, Math.min(1, 3 * (rival - score))),
      wasAnother: Number(was !== undefined),
      kind: rest.kind ?? 0,
      size: rest.size ?? 0,
      place: rest.place ?? 0,
      ancestry: rest.ancestry ?? 0.5,
      neighbours: neighbours ?? 0.5,
      id: id ?? 0.4,
      attributes: attributes ?? 0.4,
      classes: classes ?? 0.4,
      ...alignment.shared(target, look),
      nameHeld,
      nameCame: Number(target.names.length === 0 && look.names.length > 0),
      otherWords: target.names.length > 0 && look.names.length > 0 ? 1 - (label ?? 1) : 0,
      nameWasTaken: Number(isRenamed && before.twinsOf(look).length > 0),
      nameStays: Number(isRenamed && twinsNow > 0),
      // A text that has become part of a control's name.
      absorbed: !target.element.control && look.element.control ? nameHeld : 0,
      hasTwins: Number(now.twinsOf(look).length > 1),
      sameCount: Number(place.count === oldPlace.count),
      fewer: Number(place.count < oldPlace.count),
      samePosition:
        (Number(place.first === oldPlace.first) + Number(place.last === oldPlace.last)) / 2,
      height: 1 / (1 + Math.abs(look.frame[1] - target.frame[1]) / HALVING_PIXELS),
      aligned: chance,
      alignedLog: onLogScale(chance),
      alignedOther: Math.min(1, alignment.chanceOfOrigin(look) - alignment.chance(target, look)),
      alignedBothWays: onLogScale(Math.min(...alignment.context(target, look))),
    };
    return { element: look.element, score, was: was?.element, signs };
  });
}

function wordsOf({ names }: Look): Set<string> {
  return new Set(wordsIn(names.join(' ')));
}

/** 1 for 1, and 0 from one in ten thousand down. */
function onLogScale(share: number): number {
  return Math.max(0, 1 + Math.log10(share) / 4);
}

// What a step changed, from the screen before it and the readings after it.
import { skeletonOf } from './likeness.ts';
import type { Sent } from './requests.ts';
import { type Fact, passagesIn, type Scene } from './scene.ts';
import { missingShapes, type Reshaped, reshapedBetween } from './shapes.ts';

/** What comes later than this, once the app was quiet, may have come by itself. */
const PROMPT_MS = 1500;
/** A figure that takes this many values while nobody acts is a clock or a ticker. */
const RESTLESS_VALUES = 3;
const MOST_PAIRS = 50;

export interface Reading {
  scene: Scene;
  /** The app had answered by then, or had had its time. */
  isSettled: boolean;
  /** A request was answered shortly before it. */
  followsAnswer: boolean;
  /** Once the pointer has moved on, the elements that its hovering showed or hid. */
  hovered?: ReadonlySet<string>;
}

export interface Change extends Fact {
  /** From the end of the input. */
  afterMs: number;
  /** A replay without it differs. */
  isSure: boolean;
}

export interface Effect {
  came: Change[];
  went: Change[];
  before: Set<string>;
  passages: Map<string | undefined, Fact[]>;
  /** What was there at any moment, and what was there at all of them. */
  seen: Set<string>;
  kept: Set<string>;
  restless: Set<string>;
  /** Texts that changed places. */
  order: [first: string, second: string][];
  /** At each reading of the settled screen. */
  shapes: Reshaped[][];
  /** The boxes that left their places at once, and stayed away. */
  vacated: Reshaped[];
  requests: Sent[];
  /** Epoch milliseconds of the input's end, and of the last reading. */
  from: number;
  to: number;
}

export function effectOf(before: Scene, from: number, readings: Reading[]): Effect {
  const scenes = readings.map(({ scene }) => scene);
  const last = scenes.at(-1) ?? before;
  const settled = readings.filter(({ isSettled }) => isSettled);
  const restless = restlessIn(settled.map(({ scene }) => scene));
  const isEmpty = (scene: Scene | undefined): boolean => !scene || !hasChanged(before, scene);

  const changes = (facts: Iterable<Fact>, isThere: boolean): Change[] =>
    [...facts].flatMap((fact) => {
      const since = scenes.findLastIndex((scene) => scene.facts.has(fact.says) !== isThere) + 1;
      const { scene, hovered, followsAnswer } = readings[since] ?? {};
      const isHover =
        hovered &&
        (fact.kind === 'state' || (fact.kind === 'value' && since > 0) || hovered.has(fact.ref));
      if (!scene || isHover || restless.has(skeletonOf(fact.says))) return [];
      if (fact.isNotice && !isThere) return [];
      const earlier = readings[since - 1];
      const isPrompt = !earlier?.isSettled || earlier.scene.at - from < PROMPT_MS / 2;
      // A page may answer a hover with more than what it reveals.
      const isCaused = !hovered || !earlier || followsAnswer || fact.kind === 'address';
      const isSure =
        (isPrompt && isCaused) || (isThere && (fact.isNotice || isEmpty(earlier?.scene)));
      return [{ ...fact, afterMs: scene.at - from, isSure }];
    });
  const shapesIn = ({ scene }: Reading): Reshaped[] => reshapedBetween(before.shapes, scene.shapes);
  // A drawing may follow the pointer, which in a replay stays where the step left it.
  const still = readings.findLast(({ hovered }) => !hovered);
  const unmoved = still && !still.isSettled ? shapesIn(still).filter(({ ink }) => ink) : [];
  const had = new Set(before.facts.keys());
  return {
    came: changes(
      last.facts.values().filter(({ says }) => !had.has(says)),
      true,
    ),
    went: changes(
      before.facts.values().filter(({ says }) => !last.facts.has(says)),
      false,
    ),
    before: had,
    passages: passagesIn(before),
    seen: new Set([before, ...scenes].flatMap(({ facts }) => [...facts.keys()])),
    kept: new Set(had.values().filter((says) => scenes.every(({ facts }) => facts.has(says)))),
    restless,
    order: reordered(before, last),
    shapes: [...(unmoved.length > 0 ? [unmoved] : []), ...settled.map(shapesIn)],
    vacated: missingShapes(
      missingShapes(
        before.shapes.filter(({ greys }) => !greys),
        last.shapes,
      ),
      (settled[0]?.scene ?? last).shapes,
    ),
    requests: [],
    from,
    to: last.at,
  };
}

/** Whether anything came, went, moved or was drawn, other than by the clock. */
export function hasChanged(before: Scene, after: Scene): boolean {
  const [a, b] = [before, after].map(({ facts }) =>
    [...facts.keys()].join('\n').replace(/\d\d?:\d\d(:\d\d)?/g, ''),
  );
  return a !== b || reshapedBetween(before.shapes, after.shapes).length > 0;
}

function restlessIn(scenes: Scene[]): Set<string> {
  const spellings = new Map<string, Set<string>>();
  for (const { facts } of scenes)
    for (const [skeleton, kin] of Map.groupBy(
      facts.keys().filter((says) => /\d/.test(says)),
      skeletonOf,
    ))
      spellings.set(skeleton, (spellings.get(skeleton) ?? new Set()).add(kin.join()));
  return new Set(
    spellings.keys().filter((one) => (spellings.get(one)?.size ?? 0) >= RESTLESS_VALUES),
  );
}

function reordered(before: Scene, after: Scene): [string, string][] {
  const places = placesIn(before);
  const isUnique = (says: string): boolean =>
    places.has(says) && !places.has(`${says} ×2`) && !after.facts.has(`${says} ×2`);
  const texts = [...after.facts.values()]
    .filter(({ kind, says }) => kind === 'text' && isUnique(says) && !/ ×\d+$/.test(says))
    .map(({ says }) => says);
  return texts
    .flatMap((second, at): [string, string][] => {
      const first = texts[at - 1];
      return first && (places.get(first) ?? 0) > (places.get(second) ?? 0) ? [[first, second]] : [];
    })
    .slice(0, MOST_PAIRS);
}

export function placesIn({ facts }: Scene): Map<string, number> {
  return new Map(facts.keys().map((says, at) => [says, at]));
}

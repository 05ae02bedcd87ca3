// What a step moved, sized or drew.
import type { Shape } from '../../language/element/element.ts';

const PIXELS = 2;
/** Of what the recording changed on a canvas, this much may come out otherwise. */
const INK_SHARE = 0.35;
const LEAST_INK = 40;
const BLANK_GREY = 0x88;

export interface Reshaped extends Shape {
  /** How far a canvas's picture has come from what it was. */
  ink?: number;
}

const inkBetween = (a: number[], b: number[]): number =>
  a.reduce((sum, grey, at) => sum + Math.abs(grey - (b[at] ?? 0)), 0);

function sameBoxes(shape: Shape, among: Shape[] = []): Shape[] {
  return among.filter(({ measures }) =>
    measures.every((one, at) => Math.abs(one - (shape.measures[at] ?? 0)) <= PIXELS),
  );
}

function byName(shapes: Shape[]): Map<string, Shape[]> {
  return Map.groupBy(shapes, ({ name }) => name);
}

export function reshapedBetween(before: Shape[], after: Shape[]): Reshaped[] {
  const earlier = byName(before);
  const exact = new Set(before.map(({ name, measures }) => `${name} ${measures.join()}`));
  return after.flatMap((shape): Reshaped[] => {
    const { name, measures, greys } = shape;
    if (!greys && exact.has(`${name} ${measures.join()}`)) return [];
    const twins = sameBoxes(shape, earlier.get(name));
    if (!greys) return twins.length === 0 ? [shape] : [];
    const pictures =
      twins.length > 0 ? twins.map((twin) => twin.greys ?? []) : [greys.map(() => BLANK_GREY)];
    const ink = Math.min(...pictures.map((picture) => inkBetween(greys, picture)));
    return ink >= LEAST_INK ? [{ ...shape, ink }] : [];
  });
}

/** Those that the screen does not show in that place, or on a canvas, with that picture. */
export function missingShapes(wanted: Reshaped[], shown: Shape[]): Reshaped[] {
  const known = byName(shown);
  const exact = new Set(shown.map(({ name, measures }) => `${name} ${measures.join()}`));
  return wanted.filter((shape) => {
    if (!shape.greys && exact.has(`${shape.name} ${shape.measures.join()}`)) return false;
    const { greys = [], ink = 0, name } = shape;
    return !sameBoxes(shape, known.get(name)).some(
      (twin) => inkBetween(greys, twin.greys ?? []) <= ink * INK_SHARE,
    );
  });
}

/** Whether the two readings show the same, as a screen that moves by itself never does. */
export function areAtRest(one: Reshaped[], other: Reshaped[]): boolean {
  return missingShapes(one, other).length + missingShapes(other, one).length === 0;
}

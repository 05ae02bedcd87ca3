import type { App } from '../app.ts';
import { atRoot, defineStep, under } from '../definition.ts';
import { fields, pair, positiveCount } from '../schema/fields.ts';
import { needsOfPlaces, pointerTarget, selectorIn } from '../schema/selector-schema.ts';
import { actOn } from '../waiting/receipt.ts';

const LONGEST_ZOOM_MS = 700;

/** A map ignores the wheel while it zooms, so each turn waits for the last. */
export async function letWheelAct(app: App): Promise<void> {
  const until = performance.now() + LONGEST_ZOOM_MS;
  while ((await app.activity('judge', Infinity)).open.length > 0 && performance.now() < until)
    await app.changed();
}

export const wheel = defineStep({
  description:
    'Turns the wheel over an element, as to zoom a map. `by` is `[right, down]` in pixels, and `times` repeats it. To reach an element, use `scroll`.',
  example: '{ on: { id: map }, by: [0, -100] }',
  schema: fields({ on: pointerTarget, by: pair, times: positiveCount.optional() }),
  needs: ({ on }) => ['hover', ...needsOfPlaces(on)],
  selectors: ({ on }) => under(['on'], atRoot(on)),
  async run({ on, by: [x, y], times = 1 }, context) {
    const { app, report } = context;
    const needs = { at: on.at, disabledWillDo: true, coveredWillDo: on.at !== undefined };
    const { element, point } = await actOn(selectorIn(on), { ...needs, input: 'direct' }, context);
    report.actuations.push({ gesture: 'wheel', points: [point], target: element.identifier });
    for (let turn = 0; turn < times; turn++) {
      await app.scroll(point, { x, y }, on.modifiers);
      await letWheelAct(app);
    }
  },
});

// Sets a slider that has no input, by the keys that its role promises.
import { describeElement } from '../../element/describe.ts';
import type { UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { readElement } from '../app.ts';
import type { StepContext } from '../definition.ts';

const MOST_PRESSES = 500;
/** Nearer than this many steps, a page key would overshoot. */
const PAGE_STEPS = 10;

export function isSlider({ role, value }: UiElement): boolean {
  return role === 'slider' && value !== null;
}

/** Steps of 0.1 do not add up exactly. */
function isSameNumber(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));
}

export function sliderValue(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new UserError('A slider takes a number, such as 80 or 2.5.');
  return Number(text);
}

export async function requireValue(
  slider: UiElement,
  wanted: number,
  { app, screen }: StepContext,
): Promise<void> {
  const now = await readElement(app, slider.ref);
  if (now && !isSameNumber(Number(now.value), wanted))
    throw new UserError(
      `${describeElement(slider, screen.conceal)} stops at ${now.value}, and not at ${wanted}.`,
      'a value within its range, and on one of its steps',
    );
}

export async function slideTo(
  slider: UiElement,
  wanted: number,
  context: StepContext,
): Promise<void> {
  const { app, screen, progress } = context;
  const name = describeElement(slider, screen.conceal);
  let now = Number(slider.value);
  let presses = 0;
  const read = async (): Promise<number> => {
    const current = await readElement(app, slider.ref);
    if (!current) throw new UserError(`${name} left the page while it was being moved.`);
    return Number(current.value);
  };
  /** Gives how far the key moved it. */
  const press = async (keys: string): Promise<number> => {
    const before = now;
    presses++;
    await app.keys({ kind: 'press', keys });
    if ((now = await read()) === before) {
      await screen.awaitQuiet('draw', progress.renewed());
      now = await read();
    }
    return now - before;
  };
  const distance = (): number => (isSameNumber(now, wanted) ? 0 : Math.abs(wanted - now));
  /** Presses one of the pair while a whole stride is left, or only once. Gives the stride. */
  const approach = async (up: string, down: string, once = false): Promise<number> => {
    let stride = 0;
    while (distance() > 0 && distance() > stride * 0.999) {
      const before = distance();
      stride = Math.abs(await press(wanted > now ? up : down));
      if (once || stride === 0 || distance() >= before) break;
      if (presses + distance() / stride > MOST_PRESSES)
        throw new UserError(
          `${name} would take over ${MOST_PRESSES} keys to reach ${wanted}.`,
          '`tap` its track near that value first',
        );
    }
    return stride;
  };

  await app.focus(slider.ref);
  for (const [key, bound] of Object.entries({ Home: 'aria-valuemin', End: 'aria-valuemax' })) {
    const end = await app.attributeOf(slider.ref, bound);
    if (distance() > 0 && end !== null && Number(end) === wanted) await press(key);
  }
  let arrows: [up: string, down: string] = ['ArrowRight', 'ArrowLeft'];
  const [start, isRising] = [now, wanted > now];
  let step = await approach(...arrows, true);
  if (step === 0) step = await approach(...(arrows = ['ArrowUp', 'ArrowDown']), true);
  // It may run from right to left, and stand at the end that the first key pointed to.
  if (step === 0) step = await approach(...(arrows = ['ArrowLeft', 'ArrowRight']), true);
  if (step === 0 && distance() > 0)
    throw new UserError(
      `${name} stays at ${now}: the arrow keys do not move it.`,
      'a value within its range, or `tap` on its track',
    );
  if (now > start !== isRising) arrows = [arrows[1], arrows[0]];
  if (distance() > step * PAGE_STEPS) await approach('PageUp', 'PageDown');
  await approach(...arrows);
  await requireValue(slider, wanted, context);
}

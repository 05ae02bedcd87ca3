import type { BrowserContext } from 'playwright';
import type { Point } from '../../language/element/element.ts';

const BINDING = '__reinsInput';

/** Reports all input in the context, whoever sends it. A press comes with its point. */
export async function watchInput(
  context: BrowserContext,
  onInput: (press: Point | undefined) => void,
): Promise<void> {
  await context.exposeFunction(BINDING, onInput);
  await context.addInitScript((binding) => {
    const tell = Reflect.get(window, binding) as (press?: Point) => Promise<void>;
    const hear = (event: Event): void => {
      // Playwright picks an option with events of its own making.
      if (!event.isTrusted && !(event.target instanceof HTMLSelectElement)) return;
      const press = event instanceof PointerEvent ? { x: event.x, y: event.y } : undefined;
      tell(press).catch(() => undefined);
    };
    for (const type of ['pointerdown', 'keydown', 'input']) addEventListener(type, hear, true);
  }, BINDING);
}

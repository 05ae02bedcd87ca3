import { describeElement } from '../../element/describe.ts';
import { isEnabled, isSelected, type UiElement } from '../../element/element.ts';
import type { Selector } from '../../element/selector.ts';
import { type App, focusedElement } from '../app.ts';
import { type AssertionDefinition, atRoot, defineAssertion } from '../definition.ts';
import { describeReach } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';

function stateAssertion(
  state: string,
  example: string,
  holds: (element: UiElement, app: App) => boolean | Promise<boolean>,
): AssertionDefinition<Selector> {
  return defineAssertion({
    description: `One element matches, and it is ${state}.`,
    example,
    schema: selector,
    selectors: atRoot,
    async judge(args, context) {
      const element = context.one(args);
      if (await holds(element, context.app)) return undefined;
      return `Expected ${describeElement(element, context.conceal)} to be ${state}, but it is not`;
    },
  });
}

export const enabled = stateAssertion('enabled', '{ label: Check out }', isEnabled);
export const disabled = stateAssertion('disabled', '{ label: Check out }', (e) => !isEnabled(e));
export const selected = stateAssertion('selected or checked', '{ label: Gift wrap }', isSelected);

export const focused = stateAssertion('focused', '{ label: Email }', async (e, app) =>
  app.device ? (await focusedElement(app))?.ref === e.ref : e.focused === true,
);

export const visible = defineAssertion({
  description: 'One element matches, and part of it is in the viewport, opaque and uncovered.',
  example: '{ role: dialog }',
  schema: selector,
  selectors: atRoot,
  async judge(args, context) {
    const element = context.one(args);
    const reach = await context.app.reach(element.ref, { purpose: 'look' });
    if (reach.state === 'ready') return undefined;
    if (reach.state === 'covered') context.covered(args, reach.cover);
    const [name, state] = [
      describeElement(element, context.conceal),
      describeReach(reach, context.conceal),
    ];
    return `Expected ${name} to be visible, but it ${state}`;
  },
});

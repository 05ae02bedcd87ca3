// Sends input so that it reaches only the element that its selector names, and shows that it did.
import { describeElement } from '../../element/describe.ts';
import type { UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import type { Selector } from '../../element/selector.ts';
import type { InputAim } from '../app.ts';
import type { StepContext } from '../definition.ts';
import { type Aim, type AimNeeds, Unmet } from './screen.ts';

type Send = (target: Aim) => Promise<void>;

/** One try. What is unmet never reached the app, so it can be aimed again. */
export async function deliver(
  target: Aim,
  input: InputAim['input'],
  { app, screen, report }: StepContext,
  send?: Send,
): Promise<Aim | Unmet> {
  const { element } = target;
  const { length } = report.actuations;
  if (await app.expectInput({ ...target, input })) {
    await send?.(target);
    const receipt = await app.receipt();
    if (receipt === 'arrived') return target;
    if (receipt === 'halved')
      throw new UserError(
        `${describeElement(element, screen.conceal)} moved away after the first click, so the second was held back.`,
        '`tap` it first',
      );
    if (receipt === 'lost' && input !== 'hover')
      throw new UserError(
        `The press never reached ${describeElement(element, screen.conceal)}.`,
        'look for something that comes to lie over it, such as an iframe',
      );
    report.actuations.length = length;
  }
  return screen.unfit(element, 'keeps changing under the pointer');
}

/** Waits for the selector's element, and tries until the input has arrived there. */
export function actOn(
  selector: Selector,
  needs: AimNeeds & Pick<InputAim, 'input'>,
  context: StepContext,
  send?: Send,
): Promise<Aim> {
  const { screen } = context;
  return screen.poll(async () => {
    const element = await screen.findOne(selector);
    const target = element instanceof Unmet ? element : await screen.aimAt(element, needs);
    return target instanceof Unmet ? target : deliver(target, needs.input, context, send);
  });
}

/** Fails unless the keys change something. `field` has the focus. */
export async function deliverText(
  field: UiElement | undefined,
  { app, screen, progress }: StepContext,
  send: () => Promise<void>,
): Promise<void> {
  await app.expectText(field?.ref);
  await send();
  const refusal = field
    ? new UserError(
        `${describeElement(field, screen.conceal)} did not take the keys: nothing changed.`,
        '`press` for a key that is meant to be refused',
      )
    : new UserError('No field has the focus, and the keys changed nothing.', '`into` a field');
  await screen.poll(async (isLast) => {
    if (await app.isTextTaken()) return undefined;
    const { busy } = await screen.activity('finish', isLast);
    if (await app.isTextTaken()) return undefined;
    if (!busy) throw refusal;
    return new Unmet('the text', () => refusal);
  }, progress.renewed());
}

/** Input that names no element has none to wait for, and a page that is still starting would drop it. */
export async function awaitStart({ app, screen, progress }: StepContext): Promise<void> {
  if (!app.device) await screen.awaitQuiet('start', progress.renewed());
}

import type { Driver } from '../../engine/driver.ts';
import type { UserInput } from '../../engine/user-input.ts';
import { UserError } from '../../base/errors.ts';
import { deviceOf, readElement } from '../../language/steps/app.ts';
import { SYSTEM_ALERT } from '../../language/steps/device-control.ts';

export async function sendInput(app: Driver, input: UserInput): Promise<void> {
  switch (input.kind) {
    case 'pointer':
      return app.pointer([input]);
    case 'wheel':
      return app.scroll(input.point, input.by, input.modifiers);
    case 'drop':
      return app.dropFiles(input.point, input.paths);
    case 'choose':
      if (input.ref === SYSTEM_ALERT) return void (await answerSystemAlert(app, input.positions));
      return app.chooseOptions(input.ref, input.positions);
    case 'setOrientation':
      return deviceOf(app).send(input.kind, input.orientation);
    case 'pressButton':
      return deviceOf(app).send(input.kind, input.button);
    case 'openUrl':
      return deviceOf(app).send(input.kind, input.address);
    case 'setValue': {
      const field = await readElement(app, input.ref);
      if (!field) throw new UserError('The field left the page before the value was chosen.');
      return app.replaceText(field, input.value);
    }
    case 'navigate':
      return app.navigate(input.address);
    case 'switchTab':
      return app.switchTab(input.id);
    case 'back':
    case 'forward':
    case 'reload':
    case 'relaunch':
    case 'closeTab':
      return app[input.kind]();
    default:
      return app.keys(input);
  }
}

/** Gives the label of the button. */
export async function answerSystemAlert(app: Driver, [position = 0]: number[]): Promise<string> {
  const label = (await deviceOf(app).systemAlert())?.buttons[position];
  if (label === undefined) throw new UserError('The prompt closed before it was answered.');
  await deviceOf(app).send('handleSystemAlert', label);
  return label;
}

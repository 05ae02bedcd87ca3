import type { Driver } from '../driver/driver.ts';
import type { UserInput } from '../driver/user-input.ts';
import { UserError } from '../element/errors.ts';
import { readElement } from '../steps/app.ts';

export async function sendInput(app: Driver, input: UserInput): Promise<void> {
  switch (input.kind) {
    case 'pointer':
      return app.pointer([input]);
    case 'wheel':
      return app.scroll(input.point, input.by);
    case 'choose':
      return app.chooseOptions(input.ref, input.positions);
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
    case 'closeTab':
      return app[input.kind]();
    default:
      return app.keys(input);
  }
}

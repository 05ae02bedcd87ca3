import type { Driver } from '../driver/driver.ts';
import type { Point } from '../element/element.ts';
import type { KeyAction, PointerAction } from '../steps/app.ts';

export type PointerInput = { kind: 'pointer' } & PointerAction;

/** What a person does to the app. */
export type UserInput =
  | PointerInput
  | KeyAction
  | { kind: 'wheel'; point: Point; by: Point }
  | { kind: 'choose'; ref: string; positions: number[] }
  | { kind: 'navigate'; address: string }
  | { kind: 'back' | 'reload' };

export function sendInput(app: Driver, input: UserInput): Promise<void> {
  switch (input.kind) {
    case 'pointer':
      return app.pointer([input]);
    case 'wheel':
      return app.scroll(input.point, input.by);
    case 'choose':
      return app.chooseOptions(input.ref, input.positions);
    case 'navigate':
      return app.navigate(input.address);
    case 'back':
    case 'reload':
      return app[input.kind]();
    default:
      return app.keys(input);
  }
}

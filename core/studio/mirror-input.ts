import type { Driver } from '../driver/driver.ts';
import { parseAddress } from '../config/address.ts';
import { isEnabled, type UiElement } from '../element/element.ts';
import type { UserInput } from '../record/input.ts';
import { focusedElement, readElement } from '../steps/app.ts';
import type { OpenList } from './contract/inspection.ts';

/** The list that this input would open. A headless page would open it unseen, and lose its keys to it. */
export async function listOpenedBy(input: UserInput, app: Driver): Promise<OpenList | undefined> {
  let element: UiElement | undefined;
  if (input.kind === 'pointer' && input.phase === 'down' && (input.button ?? 'left') === 'left') {
    element = await readElement(app, (await app.pick(input.point))[0]);
  }
  const key = input.kind === 'press' ? input.keys : input.kind === 'type' ? input.text : '';
  if (/^( |Space|Enter|F4|Alt\+Arrow(Up|Down))$/.test(key)) element = await focusedElement(app);
  if (element?.accepts !== 'options' || !isEnabled(element)) return undefined;
  return { element, ...(await app.optionsOf(element.ref)) };
}

/** The address bar takes `example.com/cart` as a browser's would, and anything else as a place in the app. */
export function withTypedAddress(input: UserInput): UserInput {
  if (input.kind !== 'navigate') return input;
  const typed = input.address.trim();
  const namesHost = /^(\w+:\/\/|localhost\b|[\w-]+:\d|([\w-]+\.)+(?!html?\b|php\b)\w+)/.test(typed);
  return { kind: 'navigate', address: (namesHost ? parseAddress(typed) : undefined) ?? typed };
}

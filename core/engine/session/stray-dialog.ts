import type { Dialog } from '../driver.ts';
import { UserError } from '../../base/errors.ts';
import { type Conceal, quote } from '../../language/element/describe.ts';
import { blankElement } from '../../language/element/element.ts';
import { findAll } from '../../language/element/match.ts';
import { cssOf, type Selector } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';

const ROLES = ['alert', 'alertdialog', 'dialog'];

/** A dialog that no step expected. It may be the app's error, and dismissing it may cancel the action. */
export class StrayDialog {
  readonly #conceal: Conceal;
  #dismissed: Dialog | undefined;
  #isOfLastAction = false;
  #needsCheck = false;

  constructor(conceal: Conceal) {
    this.#conceal = conceal;
  }

  /** One that greets the user before any action has cancelled nothing. */
  note(dialog: Dialog, followsAction: boolean): void {
    [this.#dismissed, this.#isOfLastAction, this.#needsCheck] = [dialog, true, followsAction];
  }

  noteAction(): void {
    this.#isOfLastAction = false;
  }

  /** Reins has said No for the user, so the input of the action that asked went nowhere. */
  refuseCancelled(): void {
    if (this.#isOfLastAction && this.#dismissed && this.#dismissed.kind !== 'alert')
      this.#refuse(', so it was dismissed and the action cancelled');
  }

  /** An assertion has found something, and so shows what came of it. */
  noteChecked(): void {
    this.#needsCheck = false;
  }

  /** It is gone from the screen only because Reins closed it. */
  refuseAbsence(selectors: Selector[]): void {
    if (!this.#dismissed || !this.#isOfLastAction) return;
    const { message } = this.#dismissed;
    const tree = new ElementTree({
      elements: ROLES.map((role) => ({
        ...blankElement(role, null),
        role,
        label: message,
        text: message,
      })),
      viewport: { width: 0, height: 0 },
      css: cssOf(selectors),
    });
    if (selectors.some((selector) => findAll(tree, selector).length > 0)) this.#refuse('');
  }

  refuseEnd(): void {
    if (this.#needsCheck) this.#refuse(', and no assertion shows what came of it');
  }

  /** It throws once, so that a cleanup can go on. */
  #refuse(more: string): void {
    const dialog = this.#dismissed;
    this.#dismissed = undefined;
    if (!dialog) return;
    throw new UserError(
      `The page's ${dialog.kind} dialog said ${quote(dialog.message, this.#conceal)}. No step expected it${more}.`,
      '`dialog: { accept: true }` on the step that opens it, or `accept: false` to cancel',
    );
  }
}

// Selenium answers a dialog after the action, and a step says beforehand how it will.
import { type Entry, giveUp } from '../conversion.ts';
import type { Variables } from './variables.ts';
import { type Command, regexOf } from './words.ts';

// prettier-ignore
const OPENERS = ['tap', 'doubleTap', 'fill', 'type', 'press', 'selectOption', 'setChecked', 'navigate', 'dragTo', 'hover', 'eval'];
const ANNOUNCES = /^(choose(Ok|Cancel)OnNext\w+|answerOnNextPrompt)$/;
const CHECKS = /^(assert|verify)(Alert|Confirmation|Prompt)$/;
const ANSWERS =
  /^(accept(Alert|Confirmation)|dismiss(Confirmation|Prompt)|answerPrompt|webdriver\w+OnVisible\w+)$/;

export class Dialogs {
  readonly #variables: Variables;
  #action: Exclude<Entry, string> | undefined;
  #isAnswered = false;
  /** The answer that an older IDE gives before the action. */
  #announced: object | undefined;

  constructor(variables: Variables) {
    this.#variables = variables;
  }

  /** Notes the steps of any other command. */
  follow(entries: Entry[]): void {
    const last = entries.findLast((entry) => typeof entry === 'object' && !('lost' in entry));
    if (typeof last !== 'object') return;
    this.#action = OPENERS.some((action) => action in last) ? last : undefined;
    this.#isAnswered = false;
  }

  /** A block begins or ends here. */
  forget(): void {
    this.#action = undefined;
  }

  convert({ command: name, target }: Command, isFollowedUp: () => boolean): Entry[] | undefined {
    const answer = (): object => ({
      accept: !/dismiss|Cancel/.test(name),
      text: /answer/i.test(name) && target ? this.#variables.text(target) : undefined,
    });
    if (ANNOUNCES.test(name)) {
      if (!isFollowedUp()) giveUp('No later command says which action opens the dialog.');
      this.#announced = answer();
      return [];
    }
    if (!isAboutDialog(name)) return undefined;
    const action = this.#action ?? giveUp('No action just before it could open a dialog.');
    const before = action.dialog as { messageMatches?: string } | undefined;
    if (this.#isAnswered || (CHECKS.test(name) && before?.messageMatches))
      giveUp('A step answers one dialog, and this is its second.');
    this.#isAnswered = ANSWERS.test(name);
    const said = this.#isAnswered
      ? answer()
      : { messageMatches: `^${regexOf(this.#variables.text(target))}$` };
    action.dialog = { accept: true, ...this.#announced, ...before, ...said };
    this.#announced = undefined;
    return [];
  }
}

export function isAboutDialog(name: string): boolean {
  return CHECKS.test(name) || ANSWERS.test(name);
}

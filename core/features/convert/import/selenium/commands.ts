// The commands of one test of Selenium IDE, other than those that open and close a block.
import { escapeRegex } from '../../../../language/element/patterns.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import { DEFAULT_ID_ATTRIBUTE } from '../../../../language/scenario/settings.ts';
import { parseJson } from '../../../../language/steps/schema/json.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import { addressIn, type Entry, giveUp, type Setting, setVariable } from '../conversion.ts';
import { type Command, elementOf, first, keyNamed, textOf } from './words.ts';

const LONGEST_SLEEP = 30;
const OPENS_DIALOGS = [
  'tap',
  'doubleTap',
  'fill',
  'type',
  'press',
  'selectOption',
  'setChecked',
  'navigate',
];
export const NO_SCRIPTS = 'A scenario runs no JavaScript.';

const fixedText = (written: string): string =>
  written.includes('${') ? giveUp('It needs a text without variables.') : written;
const isNot = (text: string): object => ({ matches: `^(?!${escapeRegex(fixedText(text))}$)` });
const pointOf = (written: string): number[] | undefined =>
  /^\s*-?[\d.]+\s*,\s*-?[\d.]+\s*$/.test(written)
    ? written.split(',').map((one) => Math.round(Number(one)))
    : undefined;

export class Commands {
  readonly #base: string;
  readonly #setting: Setting;
  /** The names of the open windows' handles. */
  readonly #windows: string[][] = [[]];
  readonly #chosen = new Map<string, string[]>();
  #window = 0;
  #lastAction: Record<string, unknown> | undefined;
  #pressed: Command | undefined;

  constructor(base: string, setting: Setting) {
    this.#base = base;
    this.#setting = setting;
  }

  convert(command: Command, next: Command | undefined): Entry[] {
    const entries = [
      this.#dialog(command) ??
        this.#check(command) ??
        this.#store(command) ??
        this.#action(command, next),
    ].flat();
    const last = entries.at(-1);
    if (typeof last === 'object' && OPENS_DIALOGS.some((action) => action in last))
      this.#lastAction = last;
    if (command.opensWindow) this.#windows.push([command.windowHandleName]);
    return entries;
  }

  #any(locator: string, others: Command['targets'] = []): Selector {
    return elementOf(locator, others, this.#setting.target?.idAttribute ?? DEFAULT_ID_ATTRIBUTE);
  }

  #one({ target, targets }: Command): Selector {
    return first(this.#any(target, targets));
  }

  #action(command: Command, next: Command | undefined): Entry | Entry[] {
    const { command: name, target, value } = command;
    const sel = (): Selector => this.#one(command);
    const aimed = (one = command): object => ({
      ...this.#one(one),
      at: one.command.endsWith('At') ? pointOf(one.value) : undefined,
    });
    switch (name) {
      case 'open': {
        const address =
          /^(\w+:|\$\{)/.test(target) || !URL.canParse(this.#base)
            ? target
            : new URL(target, this.#base).href.replace(/\$%7B(\w+)%7D/g, '$${$1}');
        return { navigate: addressIn(textOf(address || '/'), URL.parse(this.#base)?.origin) };
      }
      case 'setWindowSize': {
        const [width, height] = target.split(/[x,]/).map((one) => parseInt(one));
        return { setViewport: { width, height } };
      }
      case 'click':
      case 'clickAt':
        return { tap: aimed() };
      case 'doubleClick':
      case 'doubleClickAt':
        return { doubleTap: aimed() };
      case 'mouseOver':
        return { hover: sel() };
      case 'mouseOut':
        return 'mouseOut: the next action moves the pointer.';
      case 'mouseDown':
      case 'mouseDownAt':
        this.#pressed = command;
        return /^mouse(Move|Up)/.test(next?.command ?? '') ? [] : { tap: aimed() };
      case 'mouseMoveAt':
        return this.#pressed ? [] : { hover: aimed() };
      case 'mouseUp':
      case 'mouseUpAt': {
        const pressed = this.#pressed ?? giveUp('No mouseDown comes before it.');
        this.#pressed = undefined;
        if (pressed.target !== target || pressed.value !== value)
          return { dragTo: { from: aimed(pressed), to: aimed() } };
        return next?.command === 'click' && next.target === target
          ? 'The press and the release are the next tap.'
          : { tap: aimed() };
      }
      case 'dragAndDropToObject':
        return { dragTo: { from: sel(), to: first(this.#any(value)) } };
      case 'check':
      case 'uncheck':
        return { setChecked: { sel: sel(), checked: name === 'check' } };
      case 'editContent':
        if (/<\w/.test(value)) giveUp('`fill` takes text, and no markup.');
        return { fill: { into: sel(), text: textOf(value) } };
      case 'type':
        return value.includes('${KEY_')
          ? [{ clear: { into: sel() } }, ...this.#keys(command)]
          : { fill: { into: sel(), text: textOf(value) } };
      case 'sendKeys':
        return this.#keys(command);
      case 'select':
      case 'addSelection':
      case 'removeSelection':
        return this.#select(command);
      case 'selectFrame':
        return `selectFrame ${target}: selectors look into every frame.`;
      case 'selectWindow': {
        const handle = /^handle=\$\{(.*)\}$/.exec(target)?.[1] ?? '';
        this.#window = this.#windows.findIndex((names) => names.includes(handle));
        return this.#window < 0
          ? giveUp('No earlier command of the test names that window.')
          : { switchTab: { index: this.#window } };
      }
      case 'storeWindowHandle':
        this.#windows[this.#window]?.push(target);
        return [];
      case 'close':
        if (this.#windows.length === 1) return 'close: the browser closes when the scenario ends.';
        this.#windows.splice(this.#window, 1);
        this.#window = 0;
        return { closeTab: {} };
      case 'pause': {
        const seconds = Number(target || value) / 1000;
        if (!(seconds < 3600)) giveUp('Its time is no number, or over an hour.');
        return Array.from({ length: Math.ceil(seconds / LONGEST_SLEEP) }, (_, at) => ({
          sleep: {
            seconds: Math.min(seconds - at * LONGEST_SLEEP, LONGEST_SLEEP),
            reason: 'An imported pause',
          },
        }));
      }
      case 'echo':
      case 'setSpeed':
      case 'debugger':
        return `${name} ${target}`;
      case 'runScript':
        return /^window\.scrollTo\(\d+, ?[\d.]+\);?$/.test(target)
          ? `${target}: an action scrolls to its element.`
          : giveUp(NO_SCRIPTS);
      case 'executeScript':
      case 'executeAsyncScript':
        return giveUp(NO_SCRIPTS);
      case 'assert':
      case 'verify':
        return { assert: [{ compare: { text: textOf(`\${${target}}`), equals: textOf(value) } }] };
      default:
        return giveUp('No step does this.');
    }
  }

  #keys(command: Command): Entry[] {
    const into = this.#one(command);
    let held = '';
    const entries = command.value.split(/\$\{KEY_(\w+)\}/).flatMap((part, at): Entry[] => {
      const key = at % 2 === 1 ? keyNamed(part) : '';
      if (/^(Control|Shift|Alt|Meta)$/.test(key)) held += `${key}+`;
      else if (key || held)
        return (key ? [key] : [...fixedText(part)]).map((one) => ({
          press: { keys: held + one, on: into },
        }));
      else if (part) return [{ type: { into, text: textOf(part) } }];
      return [];
    });
    return entries.length > 0 ? entries : giveUp('It sends no key.');
  }

  #select(command: Command): Entry {
    const { command: name, target, value } = command;
    const [, kind = 'label', option = value] = /^(label|value|index|id)=(.*)$/s.exec(value) ?? [];
    if (kind === 'index' || kind === 'id') giveUp('`selectOption` takes a label or a value.');
    const earlier =
      name === 'select'
        ? []
        : (this.#chosen.get(kind + target) ?? []).filter((one) => one !== textOf(option));
    const chosen = name === 'removeSelection' ? earlier : [...earlier, textOf(option)];
    this.#chosen.set(kind + target, chosen);
    return {
      selectOption: {
        sel: this.#one(command),
        [kind === 'label' ? 'label' : 'option']: chosen.length === 1 ? chosen[0] : chosen,
      },
    };
  }

  /** Selenium answers a dialog after the action, and a step says beforehand how it will. */
  #dialog({ command: name, target }: Command): Entry[] | undefined {
    if (/^(choose\w+OnNext\w+|answerOnNextPrompt)$/.test(name))
      return [`${name}: see \`dialog\` on the next action.`];
    const isCheck = /^(assert|verify)(Alert|Confirmation|Prompt)$/.test(name);
    if (
      !isCheck &&
      !/^(accept(Alert|Confirmation)|dismiss(Confirmation|Prompt)|answerPrompt|webdriver\w+OnVisible\w+)$/.test(
        name,
      )
    )
      return undefined;
    const action = this.#lastAction ?? giveUp('No action before it could open a dialog.');
    const answer = isCheck
      ? { messageMatches: asLiteral(`^${escapeRegex(fixedText(target))}$`) }
      : {
          accept: !/dismiss|Cancel/.test(name),
          text: /answer/i.test(name) ? textOf(target) : undefined,
        };
    action.dialog = { accept: true, ...(action.dialog as object), ...answer };
    return [];
  }

  #check(command: Command): Entry | undefined {
    const { command: name, target, targets, value } = command;
    const [, verb, what = ''] = /^(assert|verify|waitFor)([A-Z]\w+)$/.exec(name) ?? [];
    if (!verb) return undefined;
    const sel = (): Selector => this.#one(command);
    const kinds: Record<string, () => object | object[]> = {
      Title: () => ({ title: { equals: textOf(target) } }),
      Text: () => ({ text: { sel: sel(), equals: textOf(value) } }),
      NotText: () => ({ text: { sel: sel(), ...isNot(value) } }),
      Value: () => ({ value: { sel: sel(), equals: textOf(value) } }),
      SelectedValue: () => ({ value: { sel: sel(), equals: textOf(value) } }),
      NotSelectedValue: () => ({ value: { sel: sel(), ...isNot(value) } }),
      Checked: () => ({ selected: sel() }),
      NotChecked: () => [
        { exists: sel() },
        { exists: { traits: ['selected'], within: sel(), negate: true } },
      ],
      Editable: () => [
        { enabled: sel() },
        { attribute: { sel: sel(), name: 'readonly', absent: true } },
      ],
      NotEditable: () => ({ disabled: sel() }),
      Present: () => ({ exists: this.#any(target, targets) }),
      Visible: () => ({ exists: this.#any(target, targets) }),
      NotPresent: () => ({ exists: { ...this.#any(target), negate: true } }),
      NotVisible: () => ({ exists: { ...this.#any(target), negate: true } }),
    };
    const checks = kinds[what.replace(/^Element/, '')]?.() ?? giveUp('No assertion checks this.');
    const seconds = verb === 'waitFor' && what !== 'Text' ? Number(value) / 1000 : 0;
    return { assert: [checks].flat(), timeout: seconds || undefined };
  }

  #store(command: Command): Entry | undefined {
    const { command: name, target, value: variable } = command;
    if (name === 'store')
      return setVariable(variable, asLiteral(JSON.stringify(fixedText(target))));
    const literal =
      name === 'executeScript'
        ? /^return\s+(.*?);?\s*$/s.exec(target)?.[1]?.replace(/^'([^'"\\]*)'$/, '"$1"')
        : name === 'storeJson'
          ? target
          : undefined;
    if (literal && variable && !literal.includes('${') && parseJson(literal) !== undefined)
      return setVariable(variable, literal);
    if (name !== 'storeText' && name !== 'storeValue') return undefined;
    const sel = this.#one(command);
    return {
      wait: { for: sel },
      extract: { [variable]: { sel, prop: name === 'storeText' ? 'text' : 'value' } },
    };
  }
}

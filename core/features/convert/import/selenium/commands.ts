// The commands of one test of Selenium IDE, other than those that open and close a block.
import { DEFAULT_ID_ATTRIBUTE } from '../../../../language/scenario/settings.ts';
import { addressIn, type Entry, giveUp, lost, type Setting } from '../conversion.ts';
import { namesInPath, type Secrets } from '../secrets.ts';
import { cssString } from '../web-selectors.ts';
import { check, type Parts, store } from './checks.ts';
import { Dialogs, isAboutDialog } from './dialogs.ts';
import { Elements } from './elements.ts';
import { nameSetBy, type Variables } from './variables.ts';
import { type Command, keyNamed } from './words.ts';

const LONGEST_SLEEP = 30;
const KEY = /\$\{KEY_(\w+)\}/;
const FROM_CORNER =
  "The point counts from the element's corner, as it was recorded. selenium-side-runner counts from its centre.";
const FIRE_CHANGE =
  "for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));";

const pointOf = (written: string): number[] | undefined =>
  /^\s*-?[\d.]+\s*,\s*-?[\d.]+\s*$/.test(written)
    ? written.split(',').map((one) => Math.round(Number(one)))
    : undefined;

export interface Context {
  /** The project's address. */
  base: string;
  /** The origin that the target stands for. */
  site: string | undefined;
  setting: Setting;
  variables: Variables;
  secrets: Secrets;
}

export class Commands {
  readonly elements: Elements;
  readonly dialogs: Dialogs;
  readonly #context: Context;
  readonly #parts: Parts;
  /** The names of the open windows' handles. */
  readonly #windows: string[][] = [[]];
  #window = 0;
  #pressed: { command: Command; via: number[][] } | undefined;
  #previous: Command | undefined;

  constructor(context: Context) {
    const { variables, setting } = context;
    this.#context = context;
    this.elements = new Elements(variables, setting.target?.idAttribute ?? DEFAULT_ID_ATTRIBUTE);
    this.dialogs = new Dialogs(variables);
    this.#parts = { elements: this.elements, variables, valueOf: (one) => this.#valueOf(one) };
  }

  /** `later` gives the commands that follow it, up to a few. */
  convert(command: Command, later: Command[]): Entry[] {
    this.elements.takeFinding();
    const isFollowedUp = (): boolean => later.some((one) => isAboutDialog(one.command));
    const entries = [
      this.dialogs.convert(command, isFollowedUp) ??
        check(command, this.#parts) ??
        store(command, this.#parts) ??
        this.#action(command, later[0]),
    ].flat();
    this.dialogs.follow(entries);
    this.#previous = command;
    if (command.opensWindow) this.#windows.push([command.windowHandleName]);
    return [...this.elements.takeFinding(), ...entries];
  }

  /** For a command that may become no step, so that its quote holds no password. */
  noteSecrets(command: Command): void {
    if (/^(\/\/)?(type|sendKeys)$/.test(command.command))
      for (const run of command.value.split(/\$\{[^{}]*\}/))
        this.#valueOf({ ...command, value: run });
    if (/^(\/\/)?store$/.test(command.command) && !command.target.includes('${'))
      this.#context.secrets.spell(this.#context.variables.text(command.target), [command.value]);
  }

  #valueOf({ target, targets, value }: Command, text = this.#text(value)): string {
    const locators = [target, ...targets.map((one) => [one].flat()[0] ?? '')];
    const names = locators.flatMap((one) => namesInPath(one.replace(/^\w+=/, '')));
    return this.#context.secrets.spell(text, names);
  }

  #text(written: string): string {
    return this.#context.variables.text(written);
  }

  #action(command: Command, next: Command | undefined): Entry | Entry[] {
    const [{ command: name, target, value }, { elements }] = [command, this];
    if (/^(mouse|click|doubleClick)/.test(name)) return this.#mouse(command, next);
    switch (name) {
      case 'open':
        elements.leaveFrames();
        return { navigate: this.#address(this.#text(target)) };
      case 'setWindowSize': {
        const [width, height] = target.split(/[x,]/).map((one) => parseInt(one));
        return [
          lost("The page gets this size, and so also the room of the window's toolbars."),
          { setViewport: { width, height } },
        ];
      }
      case 'dragAndDropToObject':
        return { dragTo: { from: elements.one(target), to: elements.one(value) } };
      case 'check':
      case 'uncheck':
        return { setChecked: { sel: elements.one(target), checked: name === 'check' } };
      case 'editContent':
        return [
          ...(/<\w/.test(value) ? [lost('Its markup is entered as text.')] : []),
          { fill: { into: elements.one(target), text: this.#valueOf(command) } },
        ];
      case 'type':
        if (/^[a-z]:\\+fakepath\\/i.test(value)) giveUp('It chooses a file, as `upload` does.');
        return { fill: { into: elements.one(target), text: this.#valueOf(command), byKeys: true } };
      case 'sendKeys':
        return this.#keys(command);
      case 'submit':
        return elements
          .scriptOn(target)
          .add(
            "const form = element.closest('form');",
            "if (form.dispatchEvent(new Event('submit', { bubbles: true, cancelable: true })))",
            '  HTMLFormElement.prototype.submit.call(form);',
          )
          .step();
      case 'select':
      case 'addSelection':
      case 'removeSelection':
        return this.#select(command);
      case 'selectFrame':
        return elements.selectFrame(target);
      case 'selectWindow': {
        const handle = /^handle=\$\{(.*)\}$/.exec(target)?.[1] ?? '';
        const index = this.#windows.findIndex((names) => names.includes(handle));
        if (index < 0) giveUp('No earlier command of the test names that window.');
        elements.leaveFrames();
        return { switchTab: { index: (this.#window = index) } };
      }
      case 'storeWindowHandle':
        this.#windows[this.#window]?.push(nameSetBy(command));
        return [];
      case 'close':
        if (this.#windows.length === 1)
          return next
            ? giveUp('It closes the only window, and more commands follow.')
            : 'close: the browser closes when the scenario ends.';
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
      case 'setSpeed':
        return lost('The pause between commands.');
      case 'echo':
      case 'debugger':
        return `${name} ${target}`;
      default:
        return giveUp('No step does this.');
    }
  }

  #address(written: string): string {
    const { base, site, setting } = this.#context;
    if (/^(\w+:|\$\{)/.test(written)) return addressIn(written, site);
    // A target with a path of its own stands for the project's whole address.
    const hasPath = /[^/]/.test(URL.parse(setting.target?.url ?? '')?.pathname ?? '');
    if (!URL.canParse(base) || (hasPath && written && !written.startsWith('//')))
      return written || '/';
    const [path = '', rest = ''] = written.split(/(?=\$+\{)(.*)/s);
    const url = URL.parse(path, base) ?? giveUp('It is no address.');
    return addressIn(url.href, URL.parse(base)?.origin) + rest;
  }

  #mouse(command: Command, next: Command | undefined): Entry | Entry[] {
    const { command: name, target, value } = command;
    const aimed = (one = command): object => ({
      ...this.elements.one(one.target),
      at: one.command.endsWith('At')
        ? (pointOf(one.value || '0,0') ?? giveUp('Its point is not two fixed numbers.'))
        : undefined,
    });
    const steps = (): Entry | Entry[] => {
      const pressed = this.#pressed;
      switch (name.replace(/At$/, '')) {
        case 'click':
          return { tap: aimed() };
        case 'doubleClick':
          return { doubleTap: aimed() };
        case 'mouseOver':
        case 'mouseMove':
          if (!pressed) return { hover: aimed() };
          if (next?.command.startsWith('mouseUp') && next.target === target && next.value === value)
            return [];
          if (pressed.command.target !== target || !pointOf(value))
            return lost('The drag does not pass over this element.');
          pressed.via.push(pointOf(value) ?? []);
          return [];
        case 'mouseOut':
          return { hover: { css: 'html', at: [0, 0] }, force: true };
        case 'mouseDown':
          if (!/^mouse(Move|Over|Up)/.test(next?.command ?? ''))
            return [lost('The button is let go at once.'), { tap: aimed() }];
          this.#pressed = { command, via: [] };
          return [];
        case 'mouseUp': {
          this.#pressed = undefined;
          if (!pressed) return lost('The button is not down here, so it is not let go.');
          const { command: down, via } = pressed;
          if (down.target === target && down.value === value && via.length === 0)
            return { tap: aimed() };
          return { dragTo: { from: aimed(down), to: aimed(), via: via[0] && via } };
        }
        default:
          return giveUp('No step does this.');
      }
    };
    return [...(name.endsWith('At') ? [lost(FROM_CORNER)] : []), steps()].flat();
  }

  /** Only the first key is sent to the element. The others go wherever the focus then is. */
  #keys(command: Command): Entry[] {
    const into = this.elements.one(command.target);
    const held = new Set<string>();
    const entries: Entry[] = [];
    const press = (key: string): void => {
      const keys = [...held, held.has('Shift') ? key.replace(/^.$/, (a) => a.toUpperCase()) : key];
      const on = entries.length === 0;
      entries.push({ press: on ? { keys: keys.join('+'), on: into } : keys.join('+') });
    };
    // The marks keep the spaces beside a key from being trimmed.
    const spelled = (run: string): string => this.#text(`|${run}|`).slice(1, -1);
    for (const [at, part] of command.value.trim().split(KEY).entries()) {
      const key = at % 2 ? keyNamed(part) : undefined;
      if (key === 'Null') held.clear();
      else if (key && /^(Control|Shift|Alt|Meta)$/.test(key)) {
        if (!held.delete(key)) held.add(key);
      } else if (key) {
        // WebDriver puts the caret at the end of a field that it focuses.
        const needsCaret = /^(Backspace|Delete|ArrowLeft|ArrowRight)$/.test(key);
        if (needsCaret && entries.length === 0 && this.#previous?.target !== command.target)
          entries.push({ press: { keys: 'End', on: into } });
        press(key);
      } else if (held.size > 0)
        [...(part.includes('${') ? giveUp('A chord takes no variable.') : part)].forEach(press);
      else if (part) {
        const text = this.#valueOf(command, spelled(part));
        entries.push({ type: { into: entries.length === 0 ? into : undefined, text } });
      }
    }
    return entries.length > 0 ? entries : giveUp('It sends no key.');
  }

  #select({ command: name, target, value }: Command): Entry | Entry[] {
    const written = this.#text(value);
    const [, kind = 'label', given = written] =
      /^(label|value|index|id)=(.*)$/s.exec(written) ?? [];
    const option = kind === 'label' ? given.replace(/^mostly-equals:/, '') : given;
    if (name === 'select' && (kind === 'label' || kind === 'value')) {
      const by = kind === 'label' ? 'label' : 'option';
      return { selectOption: { sel: this.elements.one(target), [by]: option } };
    }
    // `selectOption` would drop the options that are chosen already. An index counts from 1.
    const script = this.elements.scriptOn(target);
    const css = kind === 'index' ? `:nth-child(${option})` : `[${kind}=${cssString(option)}]`;
    const finding =
      kind === 'label'
        ? `[...element.options].find((one) => one.text === ${script.arg('label', option)})`
        : `element.querySelector(${script.arg('css', css)})`;
    return script
      .add(`const option = ${finding};`)
      .failIf('!option', "'It has no such option'")
      .add(`option.selected = ${name !== 'removeSelection'};`, FIRE_CHANGE)
      .step();
  }
}

// What a tab asks of Firefox itself, where Playwright's way is not a person's.
import type { Picture } from '../../../engine/driver.ts';
import type { PointerAction } from '../../../language/steps/app.ts';
import { type AgentLink, WORLD } from '../agent/agent-link.ts';
import type { BidiRelay } from './relay.ts';
import { contextIn, type Evaluated, sandboxLink } from './sandbox-link.ts';

const BUTTONS = { left: 0, middle: 1, right: 2 };
const KEYS: Record<string, string> = { '\n': '\uE006', '\t': '\uE004' };
const FOCUSED_WINDOW = `{ let node = document.activeElement;
  while (node?.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
  node?.contentWindow }`;

export class FirefoxPage {
  readonly #relay: BidiRelay;
  readonly #context: string;

  constructor(relay: BidiRelay, context: string) {
    this.#relay = relay;
    this.#context = context;
  }

  link(): Promise<AgentLink> {
    return sandboxLink(this.#relay, this.#context, true);
  }

  /** Firefox counts clicks only within one command, and only with no move between them. */
  async pointer(given: PointerAction[]): Promise<void> {
    const actions = given.flatMap(({ phase, point, button = 'left' }, at) => [
      ...(phase === 'move' || at === 0 ? [{ type: 'pointerMove', ...point }] : []),
      ...(phase === 'move'
        ? []
        : [{ type: phase === 'down' ? 'pointerDown' : 'pointerUp', button: BUTTONS[button] }]),
    ]);
    await this.#perform({ type: 'pointer', id: 'pw_mouse', actions });
    // The mirror sends each release by itself.
    const [release, earlier] = given.filter(({ phase }) => phase === 'up').reverse();
    if (release?.clicks !== 2 || earlier) return;
    const { x, y } = release.point;
    const init = { bubbles: true, cancelable: true, composed: true, detail: 2, clientX: x, clientY: y };
    await this.#inSandbox(
      `document.elementFromPoint(${x}, ${y})?.dispatchEvent(new MouseEvent('dblclick', ${JSON.stringify(init)}))`,
    );
  }

  /** The keys that `send` sends go to the document that has the focus. */
  async withFocus(send: () => Promise<void>): Promise<void> {
    let context = this.#context;
    for (let inner; (inner = contextIn(await this.#inSandbox(FOCUSED_WINDOW, context)));) context = inner;
    this.#relay.focused.set(this.#context, context);
    await send().finally(() => this.#relay.focused.delete(this.#context));
  }

  /** Playwright would set the field's value for a letter that a US keyboard lacks. */
  type(text: string): Promise<void> {
    const actions = Array.from(text.replace(/\r\n?/g, '\n')).flatMap((letter) =>
      ['keyDown', 'keyUp'].map((type) => ({ type, value: KEYS[letter] ?? letter })),
    );
    return this.#perform({ type: 'key', id: 'pw_keyboard', actions });
  }

  /** Playwright's own way needs `eval`, which a content security policy may forbid. */
  async evaluate<Result>(expression: string): Promise<Result> {
    const { result, exceptionDetails } = await this.#relay.call<Evaluated>('script.evaluate', {
      expression: `(${expression}).then(JSON.stringify)`,
      target: { context: this.#context },
      awaitPromise: true,
      userActivation: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return JSON.parse(result?.value as string) as Result;
  }

  async capture(format: Picture['format'], quality: number | undefined): Promise<string> {
    const { data } = await this.#relay.call<{ data: string }>('browsingContext.captureScreenshot', {
      context: this.#context,
      format: { type: `image/${format}`, quality: quality && quality / 100 },
    });
    return data;
  }

  /** Undefined for a document that has gone. */
  async #inSandbox(expression: string, context = this.#context): Promise<Evaluated['result']> {
    const target = { context, sandbox: WORLD };
    const asked = this.#relay.call<Evaluated>('script.evaluate', { expression, target, awaitPromise: false });
    return (await asked.catch(() => undefined))?.result;
  }

  /** Its devices have the names of Playwright's, so that both see the same keys held. */
  async #perform(device: object): Promise<void> {
    await this.#relay.call('input.performActions', { context: this.#context, actions: [device] });
  }
}

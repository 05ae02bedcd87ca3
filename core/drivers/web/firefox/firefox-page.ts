// What a tab asks of Firefox itself, where Playwright's way is not a person's.
import type { Picture } from '../../../engine/driver.ts';
import type { PointerAction } from '../../../language/steps/app.ts';
import { type AgentLink, WORLD } from '../agent/agent-link.ts';
import type { BidiRelay } from './relay.ts';
import { type Evaluated, sandboxLink } from './sandbox-link.ts';

const BUTTONS = { left: 0, middle: 1, right: 2 };
const KEYS: Record<string, string> = { '\n': '\uE006', '\t': '\uE004' };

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

  stopRedirects(stops: (url: string) => boolean): void {
    this.#relay.fences.set(this.#context, stops);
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
    const init = {
      bubbles: true,
      cancelable: true,
      composed: true,
      detail: 2,
      clientX: x,
      clientY: y,
    };
    const event = `new MouseEvent('dblclick', ${JSON.stringify(init)})`;
    const expression = `document.elementFromPoint(${x}, ${y})?.dispatchEvent(${event})`;
    const target = { context: this.#context, sandbox: WORLD };
    // The first click may have taken the document away.
    await this.#relay
      .call('script.evaluate', { expression, target, awaitPromise: false })
      .catch(() => undefined);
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

  /** Its devices have the names of Playwright's, so that both see the same keys held. */
  async #perform(device: object): Promise<void> {
    await this.#relay.call('input.performActions', { context: this.#context, actions: [device] });
  }
}

// A WebView's page, through the DevTools socket of an app that allows debugging.
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import readPage from '../../../native/ios/Sources/ReinsKit/read-page.js?raw';
import type { Frame, Point, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { overlapOf } from '../../language/element/geometry.ts';
import { comesTrue } from '../device/polling.ts';
import { request } from '../device/w3c-client.ts';
import { pageElements, pageRecords, type WebView } from '../device/web-view.ts';
import type { AdbLink } from './adb-link.ts';

interface Page {
  type: string;
  /** JSON that says where on the screen the WebView is. */
  description: string;
  webSocketDebuggerUrl?: string;
}

function showsIn(host: Frame, { type, description }: Page): boolean {
  const {
    visible = true,
    screenX,
    screenY,
    width,
    height,
  } = JSON.parse(description || '{}') as Record<string, number>;
  const frame = [screenX, screenY, width, height];
  return (
    type === 'page' &&
    Boolean(visible) &&
    (frame.includes(undefined) || overlapOf(frame as Frame, host) !== undefined)
  );
}

export async function openWebView(
  link: AdbLink,
  pid: string,
  host: UiElement,
  patience: number,
): Promise<WebView> {
  const endpoint = link.endpoint(`localabstract:webview_devtools_remote_${pid}`);
  let pages: Page[] | undefined;
  await comesTrue(patience, async () => {
    const listed = await request(endpoint, '/json/list', { signal: link.lost }).then(
      json,
      () => undefined,
    );
    pages = (listed as Page[] | undefined)?.filter((page) => showsIn(host.frame, page));
    return Boolean(pages?.length);
  });
  if (!pages)
    throw new UserError(
      "The app's WebView cannot be inspected.",
      'call WebView.setWebContentsDebuggingEnabled(true) in its debug build',
    );
  const [page, another] = pages;
  if (!page || another)
    throw new UserError(
      `${pages.length} pages are at the place of #${host.identifier}, and \`web\` needs one.`,
    );
  if (!page.webSocketDebuggerUrl)
    throw new UserError('DevTools is open on that WebView.', 'close it');
  const connection = await endpoint.connect?.();
  const socket = new WebSocket(`ws://localhost${new URL(page.webSocketDebuggerUrl).pathname}`, {
    createConnection: () => connection as never,
    perMessageDeflate: false,
  });
  await once(socket, 'open');
  return new DevToolsPage(socket, host.frame);
}

class DevToolsPage implements WebView {
  readonly frame: Frame;
  readonly #socket: WebSocket;
  readonly #waiting = new Map<
    number,
    (reply: { result?: unknown; error?: { message: string } }) => void
  >();
  #sent = 0;
  #scale = 1;

  constructor(socket: WebSocket, frame: Frame) {
    this.frame = frame;
    this.#socket = socket;
    socket.on('message', (data: Buffer) => {
      const reply = JSON.parse(data.toString()) as { id: number };
      this.#waiting.get(reply.id)?.(reply as object);
    });
    // A close follows every error.
    socket.on('error', () => undefined);
    socket.on('close', () =>
      this.#waiting.forEach((answer) => answer({ error: { message: 'it has closed' } })),
    );
  }

  async read(): Promise<UiElement[]> {
    const expression = `({ width: visualViewport.width, records: ${readPage.trim().replace(/;$/, '')}\n})`;
    type Evaluated = { result: { value?: { width: number; records: unknown } } };
    const evaluated = await this.#call<Evaluated>('Runtime.evaluate', {
      expression,
      returnByValue: true,
    }).catch((error: unknown) => {
      // Between two pages there is nothing to read yet.
      if (!/context|navigated/i.test(String(error))) throw error;
    });
    const page = evaluated?.result.value;
    if (!page?.records) return [];
    this.#scale = this.frame[2] / page.width;
    return pageElements(pageRecords.parse(page.records), this.frame, this.#scale);
  }

  async tap({ x, y }: Point): Promise<void> {
    const place = { x: (x - this.frame[0]) / this.#scale, y: (y - this.frame[1]) / this.#scale };
    for (const type of ['mousePressed', 'mouseReleased'])
      await this.#call('Input.dispatchMouseEvent', {
        type,
        ...place,
        button: 'left',
        clickCount: 1,
      });
  }

  async type(text: string): Promise<void> {
    if (text !== '\n') return this.#call('Input.insertText', { text });
    for (const type of ['keyDown', 'keyUp'])
      await this.#call('Input.dispatchKeyEvent', {
        type,
        key: 'Enter',
        text: '\r',
        windowsVirtualKeyCode: 13,
      });
  }

  async fill(text: string): Promise<void> {
    const expression = "document.execCommand('selectAll')";
    await this.#call('Runtime.evaluate', { expression });
    await this.#call('Input.insertText', { text });
  }

  close(): void {
    this.#socket.terminate();
  }

  #call<Result = void>(method: string, params: object): Promise<Result> {
    const id = ++this.#sent;
    return new Promise<Result>((resolve, reject) => {
      const fail = (cause: string): void =>
        reject(new UserError(`The WebView did not answer: ${cause}.`));
      this.#waiting.set(id, ({ result, error }) =>
        error ? fail(error.message) : resolve(result as Result),
      );
      this.#socket.send(
        JSON.stringify({ id, method, params }),
        (error) => error && fail('it has closed'),
      );
    }).finally(() => this.#waiting.delete(id));
  }
}

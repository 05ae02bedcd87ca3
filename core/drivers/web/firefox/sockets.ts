// WebDriver BiDi tells nothing of WebSockets, so the page does, in the shape of Playwright's own events.
import { EventEmitter } from 'node:events';
import type { BrowserContext } from 'playwright';

const BINDING = '__reinsSocket';

type Tell = (id: number, event: string, text: string | null) => Promise<void>;

/** It runs in each document, before the page's scripts. */
function tellOfSockets(binding: string): void {
  const ids = new WeakMap<WebSocket, number>();
  const tell = (socket: WebSocket, event: string, data: unknown): void => {
    const text = typeof data === 'string' ? data : null;
    (Reflect.get(window, binding) as Tell)(ids.get(socket) ?? 0, event, text).catch(() => {});
  };
  const { prototype } = WebSocket;
  prototype.send = new Proxy(Reflect.get(prototype, 'send'), {
    apply(send, socket: WebSocket, [data]: [string]) {
      send.call(socket, data);
      tell(socket, 'framesent', data);
    },
  });
  window.WebSocket = new Proxy(WebSocket, {
    construct(Own, args, newTarget) {
      const socket = Reflect.construct(Own, args, newTarget) as WebSocket;
      ids.set(socket, Math.random());
      tell(socket, 'open', socket.url);
      socket.addEventListener('message', ({ data }) => tell(socket, 'framereceived', data));
      socket.addEventListener('close', () => tell(socket, 'close', null));
      return socket;
    },
  });
}

export async function reportSockets(context: BrowserContext): Promise<void> {
  const sockets = new Map<number, EventEmitter>();
  await context.exposeBinding(BINDING, ({ page }, ...[id, event, text]: Parameters<Tell>) => {
    if (event === 'open') {
      sockets.set(id, Object.assign(new EventEmitter(), { url: () => text }));
      (page as unknown as EventEmitter).emit('websocket', sockets.get(id));
    } else if (/^(framesent|framereceived|close)$/.test(event))
      sockets.get(id)?.emit(event, { payload: text ?? Buffer.alloc(0) });
    if (event === 'close') sockets.delete(id);
  });
  await context.addInitScript(tellOfSockets, BINDING);
}

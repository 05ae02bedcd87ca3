// Playwright's clock reaches documents only. This gives their workers the same time.
import type { DevTools, DevToolsPipe } from './chromium/pipe.ts';

const AUTO_ATTACH = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  // Only a flat session holds a worker back after Playwright's own has let it go.
  flatten: true,
  filter: [{ type: 'worker' }, { type: 'service_worker' }, { type: 'iframe' }],
};

interface Message {
  id?: number;
  method?: string;
  params: { sessionId: string; targetInfo: { type: string } };
}

/** It runs in the worker, before the worker's own script. */
const shiftClock = (offsetMs: number): string => `(() => {
  // Two tabs may both meet one service worker.
  if (Date.now.name === 'shifted') return;
  const realNow = Date.now, now = function shifted() { return realNow() + ${offsetMs} };
  Date.now = now;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (real, args, kind) => Reflect.construct(real, args.length ? args : [now()], kind),
    apply: (real) => new real(now()).toString(),
  });
  const formats = Intl.DateTimeFormat.prototype, { formatToParts } = formats;
  const { get } = Object.getOwnPropertyDescriptor(formats, 'format');
  Object.defineProperty(formats, 'format', { get() { return (date = now()) => get.call(this)(date) } });
  formats.formatToParts = function (date = now()) { return formatToParts.call(this, date) };
})()`;

/** Holds each worker of the page at its start, until its clock is ahead by the offset. */
export async function shiftWorkerClocks(
  session: DevTools,
  pipe: DevToolsPipe | undefined,
  offsetMs: number,
): Promise<void> {
  const { targetId, browserContextId } = (await session.send('Target.getTargetInfo')).targetInfo;
  await pipe?.giveWorkers(browserContextId, 'clock', shiftClock(offsetMs));
  // Playwright cannot address a flat session of ours, so they all go through one that is not flat.
  const tunnel = await session.send('Target.attachToTarget', { targetId, flatten: false });
  const { promise: isWatching, resolve } = Promise.withResolvers<void>();
  let sent = 0;
  const send = (sessionId: string | undefined, method: string, params: object = {}): void => {
    const message = JSON.stringify({ id: ++sent, sessionId, method, params });
    // It fails only once the tab has closed.
    session.send('Target.sendMessageToTarget', { ...tunnel, message }).catch(() => resolve());
  };
  session.on('Target.detachedFromTarget', () => resolve()).on('close', () => resolve());
  session.on('Target.receivedMessageFromTarget', ({ message }) => {
    const { id, method, params } = JSON.parse(message) as Message;
    if (id === 1) resolve();
    if (method !== 'Target.attachedToTarget') return;
    const { sessionId, targetInfo } = params;
    if (targetInfo.type !== 'iframe')
      send(sessionId, 'Runtime.evaluate', { expression: shiftClock(offsetMs) });
    send(sessionId, 'Target.setAutoAttach', AUTO_ATTACH);
    send(sessionId, 'Runtime.runIfWaitingForDebugger');
  });
  send(undefined, 'Target.setAutoAttach', AUTO_ATTACH);
  await isWatching;
}

import type { Page, Request } from 'playwright';
import type { Dialog, DriverEvent } from '../../engine/driver.ts';

const FIRST_MESSAGES = 50;
const LONG_MESSAGE = 1000;

/** Passes on what the page does by itself. */
export function watchPage(
  page: Page,
  emit: (event: DriverEvent) => void,
  isCurrent: () => boolean,
): void {
  const answered = (request: Request, status: number | null): void => {
    if (request.isNavigationRequest() && request.frame() === page.mainFrame() && isCurrent())
      emit({ type: 'pageAnswered', url: request.url(), status });
  };
  page.on('response', (response) => answered(response.request(), response.status()));
  page.on('requestfailed', (request) => {
    // A download, a fence or another navigation leaves the page as it was. A bare error has been told.
    if (!/ABORTED|cancel|BLOCKED_BY_CLIENT|RESPONSE_CODE/i.test(request.failure()?.errorText ?? ''))
      answered(request, null);
  });
  page.on('console', (message) => {
    const type = message.type();
    const level = type === 'error' || type === 'warning' ? type : 'info';
    const text = message.text();
    emit({ type: 'console', level, text });
    // Playwright would hold each argument for as long as the page lives.
    if (text.length > LONG_MESSAGE)
      for (const argument of message.args()) argument.dispose().catch(() => undefined);
  });
  page.on('websocket', (socket) => {
    let heard = 0;
    const hear = ({ payload }: { payload: string | Buffer }): void => {
      if (typeof payload === 'string' && heard++ < FIRST_MESSAGES)
        emit({ type: 'socketText', text: payload });
    };
    hear({ payload: socket.url() });
    socket.on('framesent', hear).on('framereceived', hear);
  });
  page.on('pageerror', (error) => {
    emit({
      type: 'console',
      level: 'error',
      text: `Uncaught ${error.stack || error.message}`,
      isUncaught: true,
    });
  });
  page.on('dialog', (opened) => {
    const kind = opened.type() as Dialog['kind'] | 'beforeunload';
    const answer = (accept: boolean, text = opened.defaultValue()): void => {
      // It fails only when the page or the dialog is gone.
      (accept ? opened.accept(text) : opened.dismiss()).catch(() => undefined);
    };
    // Refusing to leave would block the step that navigates.
    if (kind === 'beforeunload') return answer(true);
    emit({
      type: 'dialog',
      dialog: { kind, message: opened.message(), defaultText: opened.defaultValue(), answer },
    });
  });
  page.on('framenavigated', (frame) => {
    if (frame === page.mainFrame()) emit({ type: 'navigated' });
  });
}

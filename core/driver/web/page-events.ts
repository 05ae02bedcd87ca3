import type { Page, Request } from 'playwright';
import type { DriverEvent } from '../driver.ts';
import { lostBrowser } from './failures.ts';

/** Passes on what the page does by itself. */
export function watchPage(page: Page, emit: (event: DriverEvent) => void): void {
  const sent = new WeakMap<Request, { at: number; status: number | null }>();
  const finish = (request: Request): void => {
    const { at = performance.now(), status = null } = sent.get(request) ?? {};
    const durationMs = Math.round(performance.now() - at);
    emit({ type: 'request', method: request.method(), url: request.url(), status, durationMs });
  };
  page.on('request', (request) => {
    sent.set(request, { at: performance.now(), status: null });
    emit({ type: 'requestSent', method: request.method(), url: request.url() });
  });
  page.on('response', (response) => {
    const entry = sent.get(response.request());
    if (entry) entry.status = response.status();
  });
  page.on('requestfinished', finish);
  page.on('requestfailed', finish);

  page.on('console', (message) => {
    const type = message.type();
    const level = type === 'error' || type === 'warning' ? type : 'info';
    emit({ type: 'console', level, text: message.text() });
  });
  page.on('pageerror', (error) => {
    emit({ type: 'console', level: 'error', text: `Uncaught ${error.stack || error.message}` });
  });
  page.on('dialog', (dialog) => {
    // Refusing to leave would block the step that navigates.
    const isLeaving = dialog.type() === 'beforeunload';
    if (!isLeaving) {
      emit({
        type: 'warning',
        text: `The page's ${dialog.type()} dialog was dismissed: ${dialog.message()}`,
      });
    }
    // It fails only when the page is gone, which has an event of its own.
    (isLeaving ? dialog.accept() : dialog.dismiss()).catch(() => undefined);
  });
  page.on('popup', () => {
    emit({ type: 'warning', text: 'The page opened another tab. Reins stays on the first one.' });
  });
  page.on('filechooser', () => {
    emit({ type: 'warning', text: 'The page asked for a file, and Reins cannot choose one.' });
  });
  page.on('framenavigated', (frame) => {
    if (frame === page.mainFrame()) emit({ type: 'navigated' });
  });
  page.on('crash', () => emit({ type: 'lost', error: lostBrowser('crashed') }));
  page.on('close', () => emit({ type: 'lost', error: lostBrowser('closed') }));
}

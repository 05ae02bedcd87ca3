// A WKWebView's page, through the kit inside the app.
import { json } from 'node:stream/consumers';
import type { UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { request } from '../device/w3c-client.ts';
import { pageElements, pageRecords, type WebView } from '../device/web-view.ts';

export function kitWebView(port: number, { identifier: id, frame }: UiElement): WebView {
  const ask = async (
    path: string,
    body?: object,
  ): Promise<{ elements?: unknown; status?: string }> => {
    const options = { method: body ? 'POST' : 'GET', body };
    return (await request({ url: `http://127.0.0.1:${port}` }, path, options)
      .then(json)
      .catch(() => {
        throw new UserError(
          'The app does not answer for its WebView.',
          'add ReinsKit to its debug build',
        );
      })) as object;
  };
  const send = async (verb: string, body: object): Promise<void> => {
    const { status } = await ask(`/webview/${verb}`, { id, ...body });
    if (status !== 'ok') throw new UserError(`The WebView #${id} refused to ${verb}: ${status}.`);
  };
  return {
    frame,
    async read() {
      const { elements = [] } = await ask(`/webview/dom?id=${encodeURIComponent(id ?? '')}`);
      return pageElements(pageRecords.parse(elements), frame, 1);
    },
    tap: ({ x, y }) => send('tap', { point: [x - frame[0], y - frame[1]] }),
    type: (text) => send('type', { text }),
    fill: (replacement) => send('fill', { replacement }),
    close() {},
  };
}

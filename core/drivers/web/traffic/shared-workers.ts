// Playwright lets go of a shared worker, so its requests are logged and mocked from here.
import type { Exchange } from '../../../language/steps/requests.ts';
import type { DevToolsPipe } from '../chromium/pipe.ts';
import type { Network, Sent } from './network.ts';

interface Paused {
  requestId: string;
  resourceType: string;
  request: Sent;
  responseStatusCode?: number;
  responseErrorReason?: string;
}

const STAGES = { patterns: [{ requestStage: 'Request' }, { requestStage: 'Response' }] };

export function watchSharedWorkers(
  browserContextId: string | undefined,
  pipe: DevToolsPipe,
  network: Network,
): void {
  const open = new Map<string, Exchange>();
  const answer = async (paused: Paused): Promise<[method: string, params?: object]> => {
    const { requestId, request, responseStatusCode = null, responseErrorReason } = paused;
    const sent = open.get(requestId);
    if (responseStatusCode ?? responseErrorReason) {
      open.delete(requestId);
      if (sent)
        network.noteAnswer(sent, { status: responseStatusCode, failure: responseErrorReason });
      return ['Fetch.continueRequest'];
    }
    // The page has reported the worker's own script, and a stream is no request to wait for.
    if (
      !/^(XHR|Fetch)$/.test(paused.resourceType) ||
      /event-stream/.test(request.headers.Accept ?? '')
    )
      return ['Fetch.continueRequest'];
    const [exchange, mock] = await network.noteSent(request);
    if (mock === undefined) {
      open.set(requestId, exchange);
      return ['Fetch.continueRequest'];
    }
    const { status = 200, headers = {}, body = '' } = mock?.respond ?? {};
    network.noteAnswer(exchange, mock ? { status, mocked: true } : { status: null });
    if (!mock) return ['Fetch.failRequest', { errorReason: 'Failed' }];
    const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }));
    const encoded = Buffer.from(body).toString('base64');
    return ['Fetch.fulfillRequest', { responseCode: status, responseHeaders, body: encoded }];
  };
  pipe.sharedWorkers.set(browserContextId, (call) => {
    // A call fails only once the worker has ended.
    const send = (method: string, params?: object): void =>
      void call(method, params).catch(() => undefined);
    send('Fetch.enable', STAGES);
    send('Runtime.runIfWaitingForDebugger');
    return (method, params) => {
      if (method !== 'Fetch.requestPaused') return;
      const { requestId } = params as Paused;
      void answer(params as Paused).then(([reply, more]) => send(reply, { requestId, ...more }));
    };
  });
}

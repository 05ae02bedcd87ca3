// A proxy in front of an app, which plants one fault in each new session.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';

/**
 * A fault has `on`, a pattern for `METHOD /path`, and some of: `answer` in place of the app's, `waitMs`,
 * `request` and `page` to rewrite those, and `signsOut`. A request for `start` takes the next of `faults`.
 */
export async function faultyProxy(appUrl, start) {
  const planted = { faults: [] };
  let fault;
  const server = createServer(async (incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    if (path === start && !headers.cookie) fault = planted.faults.shift();
    let body = method === 'GET' ? undefined : (await buffer(incoming)).toString();
    const hits = [fault ?? []]
      .flat()
      .filter(
        ({ on, body: holds = '' }) =>
          on.test(`${method} ${path.split('?')[0]}`) && (body ?? '').includes(holds),
      );
    const {
      answer,
      waitMs = 0,
      request = String,
      page = String,
      signsOut,
    } = Object.assign({}, ...hits);
    await delay(waitMs, undefined, { ref: false });
    if (answer === 'reset') return outgoing.destroy();
    if (answer) return outgoing.writeHead(answer.status, answer.headers).end(answer.body ?? '');
    if (path === '/user/events') return outgoing.writeHead(204).end();
    body &&= request(body);
    const { host, cookie, ...rest } = headers;
    delete rest['content-length'];
    const kept = signsOut ? cookie?.replace(/i_like_gitea=\w+/, '') : cookie;
    const response = await fetch(new URL(path, appUrl), {
      method,
      body,
      redirect: 'manual',
      headers: { ...rest, ...(kept && { cookie: kept }) },
    }).catch(() => undefined);
    if (!response) return outgoing.destroy();
    const own = (text) => text.replaceAll(new URL(appUrl).host, host);
    const content = Buffer.from(await response.arrayBuffer());
    for (const [name, value] of response.headers)
      if (!/^content-(length|encoding)|^transfer/.test(name))
        outgoing.appendHeader(name, own(value));
    const isPage = /html|json/.test(response.headers.get('content-type') ?? '');
    outgoing.writeHead(response.status).end(isPage ? page(own(content.toString())) : content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(planted, {
    url: `http://127.0.0.1:${server.address().port}${start}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  });
}

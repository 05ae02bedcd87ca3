import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A stand-in for Slack on loopback. It gives these answers in turn, and then `200 ok`. */
export async function webhook(...answers) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push({ path: request.url, message: await json(request) });
    const [status, body] = answers.shift() ?? [200, 'ok'];
    response.writeHead(status, { 'content-type': 'text/plain' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, posts };
}

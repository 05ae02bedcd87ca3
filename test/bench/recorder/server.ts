import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { WebSocketServer } from 'ws';

const PATIENCE_MS = 15_000;
/** Longer than the widgets' debounces and zooms. */
const STILL_MS = 500;

export async function until(what, look) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = await look();
    if (found) return found;
    await delay(40);
  }
  throw new Error(`Waited in vain for ${what}.`);
}

/** The server's end of one page's probe. */
class Probe {
  #socket;
  #asked = 0;

  constructor(socket) {
    this.#socket = socket;
    socket.on('message', (data) => {
      const reply = JSON.parse(data);
      socket.emit(`reply ${reply.id}`, reply);
    });
  }

  async ask(question, argument) {
    const id = this.#asked++;
    this.#socket.send(JSON.stringify({ id, question, argument }));
    const [{ answer, error }] = await once(this.#socket, `reply ${id}`, {
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch(() => [{ error: 'no answer' }]);
    if (error) throw new Error(`The page's ${question}: ${error}`);
    return answer;
  }

  async stateAtRest() {
    let [state, since] = [await this.ask('state'), Date.now()];
    await until('the state to rest', async () => {
      const [askedAt, now] = [Date.now(), await this.ask('state')];
      if (!isDeepStrictEqual(now, state)) [state, since] = [now, Date.now()];
      return askedAt - since > STILL_MS;
    });
    return state;
  }
}

const pageOf = ({ id, library }) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>${library}</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/${id}/page.css"><body style="margin: 0; font-family: sans-serif"><main style="width: 800px; padding: 24px 40px"><h1>Example</h1><div></div></main><script type="module" src="/${id}/page.js"></script>`;

/** Serves each interaction's page at `/<id>`. A GET of `/<id>/finish` notes that page's state. */
export async function servePages(interactions) {
  const [probes, finalStates, finished] = [new Map(), new Map(), new Set()];
  const probeOf = (id) => until(`the page of ${id} to load`, () => probes.get(id));

  async function answer(url) {
    const [, id, part] = url.split('/');
    const interaction = interactions.find((one) => one.id === id);
    if (!interaction) return ['html', '<!doctype html><title>Widgets</title>'];
    if (!part) return ['html', pageOf(interaction)];
    if (part === 'page.js') return ['javascript', await readFile(join(interaction.bundle, part))];
    // A library may have no style sheet.
    if (part === 'page.css')
      return ['css', await readFile(join(interaction.bundle, part)).catch(() => '')];
    if (part === 'finish') {
      finished.add(id);
      finalStates.set(id, await (await probeOf(id)).stateAtRest());
    }
    return ['plain', ''];
  }

  const server = createServer((request, response) =>
    answer(request.url).then(
      ([type, body]) =>
        response.writeHead(200, { 'content-type': `text/${type}; charset=utf-8` }).end(body),
      (error) => response.writeHead(500).end(error.message),
    ),
  );
  new WebSocketServer({ server }).on('connection', (socket, { url }) => {
    const [id, probe] = [url.slice(1), new Probe(socket)];
    probes.set(id, probe);
    socket.on('close', () => probes.get(id) === probe && probes.delete(id));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    probeOf,
    finished,
    finalStates,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

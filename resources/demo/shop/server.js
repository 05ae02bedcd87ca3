import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseDefects, planter } from './defects.js';
import { createRouter } from './router.js';
import { addStorefront } from './storefront.js';
import { Refusal } from './visit.js';
import { addWholesale } from './wholesale.js';

const PUBLIC = fileURLToPath(new URL('public', import.meta.url));
const PAGES = /^\/(shop|cart|order\/\w+)?$/;
const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
]);

const files = new Map(
  readdirSync(PUBLIC, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    const type = TYPES.get(extname(name));
    if (!type) return [];
    return [[`/${name.replaceAll(sep, '/')}`, { type, body: readFileSync(join(PUBLIC, name)) }]];
  }),
);

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
function giveUp(error) {
  console.error(`The shop cannot open: ${messageOf(error)}`);
  process.exitCode = 1;
}

function open() {
  const defects = parseDefects(process.env.SHOP_DEFECTS ?? '');
  const [app, plant] = [createRouter(), planter(defects)];
  addStorefront(app, defects);
  addWholesale(app, defects);
  const port = process.env.PORT?.trim() || '4310';
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new Error(`PORT is "${port}". Give a number from 0 to 65535.`);
  }

  const server = createServer(async (request, response) => {
    const [path = '/'] = (request.url ?? '/').split('?');
    /** @type {(status: number, type: string, body: string | Buffer) => unknown} */
    const send = (status, type, body) =>
      response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store' }).end(body);

    if (path.startsWith('/api/')) {
      try {
        const reply = await app.answer(request, response);
        return send(response.statusCode, 'application/json', JSON.stringify(reply) ?? '');
      } catch (error) {
        const status = error instanceof Refusal ? error.status : 500;
        return send(status, 'application/json', JSON.stringify({ error: messageOf(error) }));
      }
    }
    const file = files.get(PAGES.test(path) ? '/index.html' : path);
    if (!file) return send(404, 'text/plain', 'No such page.');
    return send(200, file.type, PAGES.test(path) ? plant(file.body, response) : file.body);
  });

  server.on('error', giveUp).listen(Number(port), '127.0.0.1', () => {
    const address = /** @type {import('node:net').AddressInfo} */ (server.address());
    console.log(`Shop open at http://127.0.0.1:${address.port}/`);
  });
}

try {
  open();
} catch (error) {
  giveUp(error);
}

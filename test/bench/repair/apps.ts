import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import sirv from 'sirv';
import { isHeldOut, serveHeldOut } from './held-out/serve.ts';
import { HOST_PAGES } from './host-pages.ts';

const FOLDERS = {
  tuning: join(import.meta.dirname, 'apps'),
  'held-out': join(import.meta.dirname, 'held-out'),
};
const PACKAGES = join(FOLDERS.tuning, 'node_modules');

/** Backstrap asks Git for line-awesome, so apps/package.json overrides it with a published release. */
export function installApps(half) {
  const folder = FOLDERS[half];
  const wanted = readFileSync(join(folder, 'package.json'), 'utf8');
  const stamp = join(folder, 'node_modules', '.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  const flags = [
    '--ignore-scripts',
    '--no-package-lock',
    '--no-audit',
    '--legacy-peer-deps',
    '--prefer-offline',
  ];
  execFileSync('npm', ['install', ...flags], {
    cwd: folder,
    stdio: 'inherit',
    shell: process.platform === 'win32',
  });
  writeFileSync(stamp, wanted);
}

const operation = (tag, summary, ...names) => ({
  tags: [tag],
  summary,
  produces: ['application/json'],
  parameters: names.map((name) => ({
    name,
    in: 'query',
    type: 'string',
    description: `The ${name}`,
  })),
  responses: { 200: { description: 'Done' }, 404: { description: 'Not found' } },
});

const TEA_API = {
  swagger: '2.0',
  info: { title: 'Tea API', version: '1.0', description: 'Teas and their orders.' },
  schemes: ['http', 'https'],
  securityDefinitions: { staff: { type: 'basic' } },
  paths: {
    '/teas': {
      get: operation('teas', 'Search the teas', 'name', 'kind'),
      post: operation('teas', 'Add a tea', 'name'),
    },
    '/orders': {
      get: operation('orders', 'List the orders', 'status'),
      delete: operation('orders', 'Cancel an order', 'number'),
    },
  },
  definitions: { Tea: { type: 'object', properties: { name: { type: 'string' } } } },
};

/** AdminLTE 3 is published without its plugins, and with a list of the packages that they come from. */
function pluginPath(path) {
  const home = '/admin-lte-3/';
  if (!path.startsWith(home)) return undefined;
  const plugins = createRequire(import.meta.url)(join(PACKAGES, home, 'build/npm/Plugins.js'));
  return plugins
    .filter(({ to }) => path.startsWith(home + to))
    .map(({ from, to }) => `${from}/${path.slice((home + to).length)}`.replace(/\/+/g, '/'))
    .flatMap((place) => [home + place, place.replace('node_modules', '')])
    .find((place) => existsSync(join(PACKAGES, place)));
}

/** Libraries that a site links to and its package leaves out. */
const STAND_INS = new Map([
  ['/materialize-0/bin/jquery-2.1.1.min.js', '/jquery-2/dist/jquery.min.js'],
  ['/todomvc-0/bower_components/jquery/dist/jquery.min.js', '/jquery-2/dist/jquery.min.js'],
  ...['css/bootstrap.min.css', 'js/bootstrap.min.js'].map((file) => [
    `/todomvc-0/bower_components/bootstrap/dist/${file}`,
    `/bootstrap-3/dist/${file}`,
  ]),
]);

export async function serveApps() {
  const files = sirv(PACKAGES, { dev: true });
  const server = createServer((request, response) => {
    if (isHeldOut(request.url)) return serveHeldOut(request, response);
    const name = request.url.split('/').at(-1);
    if (name === 'tea-api.json')
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(TEA_API));
    request.url = STAND_INS.get(request.url) ?? pluginPath(request.url) ?? request.url;
    if (!Object.hasOwn(HOST_PAGES, name)) return files(request, response);
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html><title>${name}</title>${HOST_PAGES[name]}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'esbuild';
import sirv from 'sirv';
import { end, startServer } from '../e2e/fixtures/processes.ts';

const APPS = join(import.meta.dirname, 'apps');
const PACKAGES = join(APPS, 'node_modules');
const installed = (...parts) => sirv(join(PACKAGES, ...parts), { dev: true });

/** They are large, and only these tests need them, so they are no dependencies of the project. */
export function installApps() {
  const args = [
    'install',
    '--ignore-scripts',
    '--no-package-lock',
    '--no-audit',
    '--legacy-peer-deps',
    '--prefer-offline',
  ];
  execFileSync('npm', args, { cwd: APPS, stdio: 'inherit', shell: process.platform === 'win32' });
}

export async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

export function serveTodoMvc(framework) {
  return serve(installed('todomvc', 'examples', framework));
}

const json = (schema) => ({ 'application/json': { schema } });
const TEA_API = {
  openapi: '3.0.3',
  info: { title: 'Tea API', version: '1' },
  components: { securitySchemes: { staff: { type: 'http', scheme: 'basic' } } },
  security: [{ staff: [] }],
  paths: {
    '/teas': {
      get: {
        summary: 'Search the teas',
        parameters: [
          { name: 'name', in: 'query', schema: { type: 'string' } },
          { name: 'kind', in: 'query', schema: { type: 'string', enum: ['black', 'green'] } },
        ],
        responses: { 200: { description: 'The teas', content: json({ type: 'object' }) } },
      },
      post: {
        summary: 'Add a tea',
        requestBody: { content: json({ type: 'object' }) },
        responses: { 201: { description: 'Added' } },
      },
    },
  },
};

/** Swagger UI as it is published, pointed at a small API of ours in place of its public sample. */
export function serveSwaggerUi(password) {
  const files = installed('swagger-ui-dist');
  const initializer = `onload = () => SwaggerUIBundle({ url: '/openapi.json', dom_id: '#swagger-ui', validatorUrl: null })`;
  return serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://app');
    const reply = (status, body, type = 'application/json') =>
      response.writeHead(status, { 'content-type': type }).end(body);
    if (pathname === '/swagger-initializer.js') return reply(200, initializer, 'text/javascript');
    if (pathname === '/openapi.json') return reply(200, JSON.stringify(TEA_API));
    if (pathname !== '/teas') return files(request, response);
    await text(request);
    if (request.headers.authorization !== `Basic ${btoa(`staff:${password}`)}`)
      return reply(403, '{}');
    reply(
      200,
      JSON.stringify({ found: `${searchParams.get('kind')} ${searchParams.get('name')}` }),
    );
  });
}

/** AdminLTE's pages as published. Its plugins come from their own packages; web fonts and its demo notice are left out. */
export function serveAdminLte() {
  const home = join(PACKAGES, 'admin-lte');
  const plugins = createRequire(import.meta.url)(join(home, 'build', 'npm', 'Plugins.js'));
  const files = installed();
  return serve(async (request, response) => {
    const path = new URL(request.url, 'http://app').pathname.slice(1);
    if (path.endsWith('.html')) {
      const page = await readFile(join(home, path), 'utf8');
      return response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(page.replace(/<link[^>]*"https:[^>]*>|<script[^>]*demo.js"><.script>/g, ''));
    }
    const places = plugins
      .filter(({ to }) => path.startsWith(`${to.replace(/\/$/, '')}/`))
      .map(({ from, to }) => join(from.replace('node_modules', ''), path.slice(to.length)));
    request.url = places.find((place) => existsSync(join(PACKAGES, place))) ?? `/admin-lte/${path}`;
    files(request, response);
  });
}

export async function serveMuiForm() {
  const { outputFiles } = await build({
    entryPoints: [join(APPS, 'mui-form.jsx')],
    bundle: true,
    write: false,
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return serve((request, response) => {
    const isScript = request.url === '/app.js';
    response.writeHead(200, {
      'content-type': `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`,
    });
    response.end(
      isScript
        ? outputFiles[0].text
        : '<!doctype html><title>Order</title><div id=root></div><script src=/app.js></script>',
    );
  });
}

export async function startNodeRed(folder) {
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: 0,
    flowFile: 'flows.json',
    credentialSecret: false,
    // Nothing may reach the network.
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  await writeFile(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)}`);
  const { child, url } = await startServer(
    [join(PACKAGES, 'node-red', 'red.js'), '--userDir', folder],
    {},
  );
  const reset = async () => {
    const emptyFlow = JSON.stringify([{ id: 'flow', type: 'tab', label: 'Flow 1' }]);
    const { ok } = await fetch(`${url}flows`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: emptyFlow,
    });
    if (!ok) throw new Error('Node-RED did not take the empty flow.');
  };
  await reset();
  return { url, reset, [Symbol.asyncDispose]: () => end(child) };
}

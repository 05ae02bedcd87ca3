import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Aedes } from 'aedes';
import { onTestFinished } from 'vitest';
import { end, REPOSITORY, startServer } from '../../e2e/fixtures/processes.ts';
import { serve } from '../../fixtures/http.ts';
import { runFiles } from '../../fixtures/project.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

const DEMO = join(REPOSITORY, 'resources', 'demo');

/** A real MQTT broker on loopback, for one test. */
export async function startBroker() {
  const broker = await Aedes.createBroker();
  const server = createServer(broker.handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void broker.close(() => server.close()));
  return { broker, url: `mqtt://127.0.0.1:${server.address().port}` };
}

/** A copy of the demo whose target has no screen, with its shop and a broker running. */
export async function startShopApi(defects = '') {
  const broker = await startBroker();
  const { child, url } = await startServer([join(DEMO, 'shop', 'server.js')], {
    PORT: '0',
    SHOP_DEFECTS: defects,
    SHOP_BROKER: broker.url,
  });
  onTestFinished(() => end(child));
  const cwd = tempFolder({});
  for (const name of ['shop', 'openapi.yaml', 'asyncapi.yaml', 'intents.yaml'])
    cpSync(join(DEMO, name), join(cwd, name), { recursive: true });
  const block = /^ {4}api:\n(?: {6}.*\n)+/m.exec(
    readFileSync(join(DEMO, 'reins.config.yaml'), 'utf8'),
  )[0];
  const own = block
    .replace('url: /api', `url: ${url}api`)
    .replace(/# broker: .*/, `broker: ${broker.url}`);
  writeFileSync(join(cwd, 'reins.config.yaml'), `targets:\n  shop:\n    platform: api\n${own}`);
  const crates = (key = 'harbour-key-5120') =>
    fetch(`${url}api/crates`, { headers: { 'x-api-key': key } }).then((reply) => reply.json());
  return { cwd, url, crates };
}

/** Keeps each request. `answer` gives [status, body, headers]. */
export async function serveApi(answer) {
  const seen = [];
  const url = await serve(async (request, response) => {
    const call = {
      line: `${request.method} ${request.url}`,
      headers: request.headers,
      body: await text(request),
    };
    seen.push(call);
    const [status, body, headers] = await answer(call, seen);
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  return { url, seen, lines: () => seen.map(({ line }) => line) };
}

export const apiConfig = (api, more = {}) =>
  JSON.stringify({ targets: { app: { platform: 'api', api, ...more } } });

export const scenarioOf = (...steps) =>
  `- name: t\n  steps:\n${steps.map((step) => `    - ${step}\n`).join('')}`;

/** Runs one scenario on an api target, and gives its record. */
export async function runApi(api, steps, { files, config, ...options } = {}) {
  const result = await runFiles(
    {
      'reins.config.yaml': apiConfig(api, config),
      'scenarios/a.yaml': scenarioOf(...steps),
      ...files,
    },
    options,
  );
  return { ...result, ...result.manifest.scenarios[0] };
}

export const answering = (schema, status = 200) => ({
  [status]: { description: '', content: { 'application/json': { schema } } },
});
export const taking = (schema) => ({ required: true, content: { 'application/json': { schema } } });
export const objectOf = (properties, more) => ({
  type: 'object',
  required: Object.keys(properties),
  properties,
  ...more,
});
export const contractOf = (paths, more) =>
  JSON.stringify({ openapi: '3.0.3', info: { title: 't', version: '1' }, paths, ...more });

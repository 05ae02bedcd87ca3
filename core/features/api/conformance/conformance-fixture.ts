// A tiny API on loopback with its contracts, which can be told to misbehave.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Hono } from 'hono';
import { listen } from '../../../base/http-server.ts';
import type { PluginContext } from '../../../../resources/library/plugin.d.ts';

export const THINGS = {
  healthy: { id: 1, name: 'kettle' },
  broken: { id: 'one' },
  silent: { id: 1, name: 'kettle' },
};

export interface Fixture {
  state: keyof typeof THINGS;
  places: { url: string; openapi: string; pact: string };
}

const schema = {
  type: 'object',
  required: ['id', 'name'],
  properties: { id: { type: 'integer' }, name: { type: 'string' } },
};

const OPENAPI = {
  openapi: '3.0.3',
  info: { title: 'Things', version: '1' },
  paths: {
    '/thing': {
      get: {
        operationId: 'getThing',
        responses: {
          200: { description: 'The thing', content: { 'application/json': { schema } } },
        },
      },
    },
  },
};

const PACT = {
  consumer: { name: 'reader' },
  provider: { name: 'things' },
  messages: [
    {
      description: 'a thing',
      contents: THINGS.healthy,
      metadata: { contentType: 'application/json' },
    },
  ],
  metadata: { pactSpecification: { version: '3.0.0' } },
};

export async function startFixture({ dir, defer }: PluginContext): Promise<Fixture> {
  const app = new Hono().all('/thing', (c) =>
    fixture.state === 'silent' ? new Promise<never>(() => {}) : c.json(THINGS[fixture.state]),
  );
  const { originAt, close } = await listen(app);
  defer(close);
  const url = originAt('127.0.0.1');
  const [openapi, pact] = [path.join(dir, 'openapi.json'), path.join(dir, 'pact.json')];
  await Promise.all([
    writeFile(openapi, JSON.stringify(OPENAPI)),
    writeFile(pact, JSON.stringify(PACT)),
  ]);
  const fixture: Fixture = { state: 'healthy', places: { url, openapi, pact } };
  return fixture;
}

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runCli } from '../../hosts/cli/cli.ts';
import { end, REPOSITORY, startServer } from '../../e2e/fixtures/processes.ts';
import { html, serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { KEY, messagesApi } from './stand-ins.ts';

export const PASSWORD = 'gyokuro-Kettle-731';

export async function startShop(defects = '') {
  const { child, url } = await startServer([join(REPOSITORY, 'resources/demo/shop/server.js')], {
    PORT: '0',
    SHOP_DEFECTS: defects,
  });
  onTestFinished(() => end(child));
  return url;
}

export const servePages = (pages) =>
  serve((request, response) => {
    const page = pages[request.url] ?? '<p>Nothing';
    return (typeof page === 'function' ? page : html(`<!doctype html>${page}`))(request, response);
  });

/** A project for that address or target, whose model follows the script. */
export async function projectFor(app, script = [], { files = {}, ai = {}, ...settings } = {}) {
  const { requests, handler } = messagesApi(script);
  const target = typeof app === 'string' ? { platform: 'web', app: { url: app } } : app;
  const config = {
    ai: { baseUrl: await serve(handler), ...ai },
    targets: { app: { ...target, run: { secrets: ['SHOP_PASSWORD'] }, ...settings } },
  };
  const cwd = tempFolder({
    'reins.config.yaml': JSON.stringify(config),
    '.env': `SHOP_PASSWORD=${PASSWORD}`,
    ...files,
  });
  return {
    cwd,
    requests,
    reins: (...args) => runCli(args, { cwd, env: { ANTHROPIC_API_KEY: KEY } }),
    withoutKey: (...args) => runCli(args, { cwd, env: { ANTHROPIC_API_KEY: undefined } }),
    read: (file) => readFileSync(join(cwd, file), 'utf8'),
    has: (name) => readdirSync(cwd).includes(name),
  };
}

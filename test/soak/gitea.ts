// Gitea from conda-forge, behind a proxy that notes the credentials which pass.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { userCache } from '../../scripts/launcher/node-cache.js';
import { expect } from '../e2e/fixtures/index.ts';
import { end } from '../e2e/fixtures/processes.ts';
import { deadAddress } from '../e2e/fixtures/projects.ts';

export const PASSWORD = 'Kettle-on-the-hob-31';

function installed() {
  const prefix = join(userCache(), 'reins', 'gitea');
  const program = join(prefix, 'bin', 'gitea');
  const channel = ['--override-channels', '-c', 'conda-forge'];
  if (!existsSync(program))
    execFileSync('micromamba', ['create', '-y', '-q', ...channel, '-p', prefix, 'gitea=1.25']);
  return program;
}

/** `settings` are more lines for its app.ini. */
export async function startGitea(folder, settings = '') {
  const { port } = new URL(await deadAddress());
  const credentials = new Set();
  const planted = { refuses: undefined };
  const proxy = createServer((incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    if (planted.refuses?.test(`${method} ${path}`)) return void outgoing.writeHead(500).end();
    const forwarded = request({ host: '127.0.0.1', port, method, path, headers }, (answer) => {
      for (const cookie of answer.headers['set-cookie'] ?? []) {
        const [, value] = /^(?:i_like_gitea|_csrf|gitea_incredible)=([^;]+)/.exec(cookie) ?? [];
        if (value) credentials.add(value);
      }
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    outgoing.on('close', () => forwarded.destroy());
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${proxy.address().port}/`;

  const config = join(folder, 'app.ini');
  writeFileSync(
    config,
    `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}\nOFFLINE_MODE = true\nDISABLE_SSH = true
[database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n${settings}`,
  );
  const env = { ...process.env, HOME: folder, GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: 'true' };
  const [program, place] = [installed(), ['--config', config, '--work-path', folder]];
  const command = (...args) => execFileSync(program, [...place, ...args], { env });
  const addUser = (name, password) => {
    const user = ['--username', name, '--password', password, '--email', `${name}@example.com`];
    command('admin', 'user', 'create', ...user, '--must-change-password=false');
  };
  command('migrate');
  addUser('tester', PASSWORD);
  const child = spawn(program, [...place, 'web'], { env, stdio: 'ignore' });

  const api = async (path, body, method = body ? 'POST' : 'GET', user = 'tester') => {
    const response = await fetch(`${url}api/v1/${path}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return text ? JSON.parse(text) : undefined;
  };
  await expect
    .poll(() => api('version').catch(() => ({})), { timeout: 60_000 })
    .toHaveProperty('version');
  await api('user/repos', { name: 'shop', auto_init: true });
  return {
    url,
    api,
    credentials,
    addUser,
    command,
    planted,
    async [Symbol.asyncDispose]() {
      proxy.close().closeAllConnections();
      await end(child);
    },
  };
}

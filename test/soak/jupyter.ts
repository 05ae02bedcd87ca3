// JupyterLab from conda-forge, with its files and settings in one folder.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { userCache } from '../../scripts/launcher/node-cache.js';
import { expect } from '../e2e/fixtures/index.ts';
import { end } from '../e2e/fixtures/processes.ts';
import { deadAddress } from '../e2e/fixtures/projects.ts';

function installed(release) {
  const prefix = join(userCache(), 'reins', `jupyterlab-${release}`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  if (!existsSync(join(prefix, 'bin', 'jupyter-lab')))
    execFileSync('micromamba', [
      'create',
      '-y',
      '-q',
      ...channel,
      '-p',
      prefix,
      `jupyterlab=${release}`,
    ]);
  return join(prefix, 'bin');
}

export async function startJupyter(folder, release = '4.0') {
  const { port, origin } = new URL(await deadAddress());
  const [bin, files, settings] = [
    installed(release),
    join(folder, 'files'),
    join(folder, 'settings'),
  ];
  await mkdir(files, { recursive: true });
  const child = spawn(
    join(bin, 'jupyter-lab'),
    [
      ...['--allow-root', '--no-browser', '--ip=127.0.0.1', `--port=${port}`],
      ...['--IdentityProvider.token=', '--ServerApp.disable_check_xsrf=True'],
      // Nothing may reach the network.
      '--LabApp.extension_manager=readonly',
      '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    ],
    {
      cwd: files,
      stdio: 'ignore',
      env: {
        PATH: `${bin}:${process.env.PATH}`,
        HOME: folder,
        SHELL: '/bin/bash',
        JUPYTERLAB_SETTINGS_DIR: settings,
      },
    },
  );
  const api = (path, method = 'GET') => fetch(`${origin}/api/${path}`, { method });
  const isUp = async () => (await api('status').catch(() => undefined))?.ok;
  await expect.poll(isUp, { timeout: 60_000 }).toBe(true);

  const own = join(settings, '@jupyterlab', 'apputils-extension');
  const reset = async () => {
    for (const kind of ['sessions', 'terminals'])
      for (const { id, name } of await (await api(kind)).json())
        await api(`${kind}/${id ?? name}`, 'DELETE');
    for (const name of await readdir(files)) await rm(join(files, name), { recursive: true });
    await rm(settings, { recursive: true, force: true });
    await mkdir(own, { recursive: true });
    await writeFile(join(own, 'notification.jupyterlab-settings'), '{ "fetchNews": "false" }');
  };
  await reset();
  return {
    // With no tabs left open from the last visit.
    url: `${origin}/lab?reset`,
    files,
    themeSettings: join(own, 'themes.jupyterlab-settings'),
    reset,
    [Symbol.asyncDispose]: () => end(child),
  };
}

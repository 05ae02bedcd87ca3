import { execFile } from 'node:child_process';
import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { _electron } from '@playwright/test';
import { expect, test } from './fixtures/index.ts';
import { browserPath, REPOSITORY } from './fixtures/processes.ts';
import { deadAddress } from './fixtures/projects.ts';
import { Mirror } from './fixtures/mirror.ts';
import { signIn } from './fixtures/shop.ts';
import { Studio } from './fixtures/studio.ts';

async function run(command, args, cwd, env = process.env) {
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 })).stdout;
}

/** Runs a demo flow from a copy of the installed sample project, and gives what was printed. */
async function runDemo(reins, installed, folder, env = process.env) {
  const project = join(folder, 'sample');
  await cp(join(installed, 'resources', 'demo'), project, { recursive: true });
  const url = await deadAddress();
  const config = `targets:\n  shop:\n    platform: web\n    app: { url: "${url}" }\n    run: { secrets: [SHOP_PASSWORD] }
    services: { server: { cmd: node shop/server.js, env: { PORT: ${new URL(url).port} } } }\n`;
  await writeFile(join(project, 'reins.config.yaml'), config);
  return run(reins, ['run', 'scenarios/purchase.yaml'], project, env);
}

test('the packaged app runs a scenario with no Node on the PATH, and its window records and replays', async ({
  folder,
  startShop,
}) => {
  test.setTimeout(600_000);
  test.skip(process.platform !== 'linux', 'The paths are those of the Linux build.');
  test.skip(Boolean(process.env.REINS_TEST_NO_ELECTRON), process.env.REINS_TEST_NO_ELECTRON);
  await run(
    'npm',
    ['run', 'package', '--', `-c.directories.output=${join(folder, 'dist')}`],
    REPOSITORY,
  );
  const app = join(
    folder,
    'dist',
    process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
  );

  const files = await readdir(join(app, 'resources', 'app'), { recursive: true });
  expect(files.filter((name) => /\.apk$|^out\/.*NOTICES/.test(name)).sort()).toEqual([
    expect.stringMatching(/uiautomator2-server-debug-androidTest\.apk$/),
    expect.stringMatching(/uiautomator2-server-v[\d.]+\.apk$/),
    expect.stringMatching(/settings_apk-debug\.apk$/),
    'out/main/THIRD-PARTY-NOTICES.md',
    'out/renderer/THIRD-PARTY-NOTICES.md',
  ]);

  // A distribution's browser is a shell script, so the system's other programs stay in reach.
  const bin = join(folder, 'bin');
  await mkdir(bin);
  await run('sh', ['-c', 'ln -s /usr/bin/* "$0" && rm -f "$0"/node* "$0"/np[mx]', bin], folder);
  const env = { PATH: bin, HOME: folder, REINS_BROWSER_PATH: await browserPath() };
  await expect(run('sh', ['-c', 'command -v node'], folder, env)).rejects.toThrow('Command failed');
  expect(
    await runDemo(
      join(app, 'resources', 'bin', 'reins'),
      join(app, 'resources', 'app'),
      folder,
      env,
    ),
  ).toMatch(/1 passed.*\nPASS {2}/);

  const { DISPLAY, XAUTHORITY } = process.env;
  const desktop = await _electron.launch({
    executablePath: join(app, 'reins'),
    args: [...(process.getuid() === 0 ? ['--no-sandbox'] : [])],
    env: { ...env, DISPLAY, ...(XAUTHORITY && { XAUTHORITY }) },
  });
  const studio = new Studio('electron', folder);
  const page = await desktop.firstWindow();
  Object.assign(studio, {
    window: { page, close: () => desktop.close() },
    mirror: new Mirror(page),
  });
  await studio.record(await startShop());
  await signIn(studio.mirror);
  await studio.assert('id: nav.cart', 'Is on the page');
  expect(await studio.stopRecording()).toMatch(/^Passed/);

  await desktop.evaluate(({ Menu }) =>
    Menu.getApplicationMenu().getMenuItemById('install-cli').click(),
  );
  await expect(page.getByRole('region', { name: 'Notices' })).toContainText('reins is now in');
  expect(await run(join(folder, '.local', 'bin', 'reins'), ['--version'], folder, env)).toMatch(
    /^\d+\.\d+/,
  );
  await studio.close();
});

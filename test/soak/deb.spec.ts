// Installs the package on this machine, and removes it again.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  globSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { _electron } from '@playwright/test';
import { expect, test } from '../e2e/fixtures/index.ts';
import { Mirror } from '../e2e/fixtures/mirror.ts';
import { browserPath, REPOSITORY } from '../e2e/fixtures/processes.ts';
import { signIn } from '../e2e/fixtures/shop.ts';
import { Studio } from '../e2e/fixtures/studio.ts';

const USER = `reins-soak-${process.pid}`;
const AS_USER = [`--reuid=${USER}`, `--regid=${USER}`, '--init-groups'];
// Chromium then goes the way that it has to on Ubuntu 24.04.
const AS_ON_UBUNTU = '--disable-namespace-sandbox';

const run = (command, args, options = {}) =>
  execFileSync(command, args, { encoding: 'utf8', maxBuffer: 1e8, ...options });

test('the Debian package records a flow in its sandbox, for a user who is not root', async ({
  folder,
  startShop,
}) => {
  test.skip(process.getuid?.() !== 0 || !existsSync('/usr/bin/dpkg'), 'It needs root on Debian.');
  test.skip(existsSync('/opt/Reins'), 'It would replace the installed Reins.');
  test.skip(Boolean(process.env.REINS_TEST_NO_ELECTRON), process.env.REINS_TEST_NO_ELECTRON);
  const [dist, home, launcher] = ['dist', 'user', 'launch'].map((name) => join(folder, name));
  run('npm', ['run', 'package', '--', '--deb', `-c.directories.output=${dist}`], {
    cwd: REPOSITORY,
  });
  chmodSync(folder, 0o755);
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = { PATH: '/usr/bin:/bin', HOME: home, DISPLAY, XAUTHORITY: join(home, '.Xauthority') };
  const studio = new Studio('electron', folder);

  run('useradd', ['--create-home', '--home-dir', home, '--user-group', USER]);
  try {
    if (XAUTHORITY) {
      copyFileSync(XAUTHORITY, env.XAUTHORITY);
      run('chown', [USER, env.XAUTHORITY]);
    }
    const browser = await browserPath();
    if (browser.startsWith(homedir())) {
      run('cp', ['-RL', dirname(browser), join(home, 'browser')]);
      run('chown', ['-R', USER, join(home, 'browser')]);
      env.REINS_BROWSER_PATH = join(home, 'browser', basename(browser));
    }
    const [unpacked] = globSync(join(dist, 'linux*-unpacked', 'reins'));
    const options = { env, encoding: 'utf8', timeout: 60_000 };
    expect(spawnSync('setpriv', [...AS_USER, unpacked, AS_ON_UBUNTU], options).stderr).toContain(
      'The SUID sandbox helper binary was found, but is not configured correctly',
    );

    run('apt-get', ['install', '-y', '-qq', ...globSync(join(dist, '*.deb'))]);
    const [, program] = /^Exec=(.*)/m.exec(
      readFileSync('/usr/share/applications/reins.desktop', 'utf8'),
    );
    writeFileSync(launcher, `#!/bin/sh\nexec setpriv ${AS_USER.join(' ')} ${program} "$@"`, {
      mode: 0o755,
    });
    const desktop = await _electron.launch({
      executablePath: launcher,
      args: [AS_ON_UBUNTU],
      chromiumSandbox: true,
      cwd: home,
      env,
    });
    const page = await desktop.firstWindow();
    Object.assign(studio, {
      window: { page, close: () => desktop.close() },
      mirror: new Mirror(page),
    });
    const project = await studio.record(await startShop());
    await signIn(studio.mirror);
    await studio.assert('id: nav.cart', 'Is on the page');
    expect(await studio.stopRecording()).toMatch(/^Passed/);
    await studio.save('Sign in');

    const renderer = await desktop.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(),
    );
    const status = readFileSync(`/proc/${renderer}/status`, 'utf8');
    expect(status).toContain(`Uid:\t${run('id', ['-u', USER]).trim()}\t`);
    expect(status).toMatch(/^NSpid:\t\d+\t\d+/m);
    expect(run('setpriv', [...AS_USER, 'reins', 'lint'], { cwd: project, env })).toBe('ok\n');
  } finally {
    await studio.close();
    spawnSync('dpkg', ['--purge', 'reins']);
    run('userdel', ['--force', USER]);
  }
  expect(globSync(['/opt/Reins', '/usr/bin/reins'])).toEqual([]);
});

// electron-builder's own package would make `reins` open the window in place of the command line,
// and would judge as root whether users need the sandbox's helper.
import { chmod, cp, mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readJson, ROOT, run } from '../setup/run.js';

const HOME = '/opt/Reins';
const LIBRARIES = [
  'libasound2t64 | libasound2',
  'libgbm1',
  'libgtk-3-0t64 | libgtk-3-0',
  'libnss3',
  'libsecret-1-0',
  'libudev1',
  'xdg-utils',
];

/** @param {string} output The folder in which electron-builder has left the unpacked app. */
export async function buildDeb(output) {
  const { version, description } = readJson(join(ROOT, 'package.json'));
  const [architecture, unpacked] =
    process.arch === 'x64'
      ? ['amd64', 'linux-unpacked']
      : [process.arch, `linux-${process.arch}-unpacked`];
  const texts = {
    'DEBIAN/control': [
      'Package: reins',
      // For dpkg, a tilde marks a pre-release.
      `Version: ${version.replace('-', '~')}`,
      `Architecture: ${architecture}`,
      'Maintainer: Reins <reins@example.com>',
      'Section: devel',
      'Priority: optional',
      `Depends: ${LIBRARIES.join(', ')}`,
      'Suggests: chromium | google-chrome-stable, ffmpeg, adb',
      `Description: ${description}`,
    ],
    'usr/share/applications/reins.desktop': [
      '[Desktop Entry]',
      'Type=Application',
      'Name=Reins',
      `Comment=${description}`,
      `Exec=${HOME}/reins`,
      `Icon=${HOME}/resources/app/resources/icon.png`,
      'StartupWMClass=Reins',
      'Categories=Development;',
    ],
  };
  const tree = await mkdtemp(join(tmpdir(), 'reins-deb-'));
  try {
    await cp(join(output, unpacked), join(tree, HOME), { recursive: true, verbatimSymlinks: true });
    for (const [name, lines] of Object.entries(texts)) {
      await mkdir(dirname(join(tree, name)), { recursive: true });
      await writeFile(join(tree, name), `${lines.join('\n')}\n`);
    }
    await mkdir(join(tree, 'usr/bin'));
    await symlink(`${HOME}/resources/bin/reins`, join(tree, 'usr/bin/reins'));
    if (!(await run('chmod', ['-R', 'u=rwX,go=rX', tree]))) return false;
    // Ubuntu 24.04 forbids users the namespaces of Chromium's sandbox, so this helper makes them.
    await chmod(join(tree, HOME, 'chrome-sandbox'), 0o4755);
    const file = join(output, `reins-${version}-linux-${architecture}.deb`);
    return await run('dpkg-deb', ['--root-owner-group', '-Zgzip', '--build', tree, file]);
  } finally {
    await rm(tree, { recursive: true, force: true });
  }
}

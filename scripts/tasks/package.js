import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ensureBuilt } from '../setup/build.js';
import { ROOT, runTool } from '../setup/run.js';
import { buildDeb } from './deb.js';

const OUTPUT = '-c.directories.output=';

function electronOverride() {
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!dist) return [];
  const version = readFileSync(join(dist, 'version'), 'utf8').trim().replace(/^v/, '');
  return [`-c.electronDist=${resolve(dist)}`, `-c.electronVersion=${version}`];
}

/** @param {string[]} args Beside the folder, `--installers` builds those of this system, and `--deb` a Debian package. */
export async function packageApp(args) {
  await ensureBuilt();
  const own = args.filter((word) => word !== '--installers' && word !== '--deb');
  const form = args.includes('--installers') ? '--publish=never' : '--dir';
  if (!(await runTool('electron-builder', [form, ...electronOverride(), ...own]))) return false;
  const output = own.find((word) => word.startsWith(OUTPUT))?.slice(OUTPUT.length) ?? 'dist';
  return !args.includes('--deb') || buildDeb(resolve(ROOT, output));
}

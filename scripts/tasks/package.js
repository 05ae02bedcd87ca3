import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ensureBuilt } from '../setup/build.js';
import { runTool } from '../setup/run.js';

function electronOverride() {
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!dist) return [];
  const version = readFileSync(join(dist, 'version'), 'utf8').trim().replace(/^v/, '');
  return [`-c.electronDist=${resolve(dist)}`, `-c.electronVersion=${version}`];
}

/** @param {string[]} args With `--installers`, it builds those of this system, and not just the folder. */
export async function packageApp(args) {
  await ensureBuilt();
  const own = args.filter((word) => word !== '--installers');
  const form = own.length < args.length ? ['--publish=never'] : ['--dir'];
  return runTool('electron-builder', [...form, ...electronOverride(), ...own]);
}

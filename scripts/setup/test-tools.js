import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { userCache } from '../launcher/node-cache.js';
import { ensureFromDebian } from './debian.js';
import { fetchOkHttp } from './okhttp.js';
import { ensureFromPyPi } from './pypi.js';
import { run, TO_STDERR } from './run.js';

/**
 * @param {string} command
 * @param {string} flag
 */
const starts = (command, flag) => () => spawnSync(command, [flag]).status === 0;

export const ensureFfmpeg = () => ensureFromDebian('ffmpeg', starts('ffmpeg', '-version'));

export const ensureSchemathesis = () => ensureFromPyPi('schemathesis', ['schemathesis>=4,<5']);

export const ensureAdb = () => ensureFromDebian('adb', starts('adb', 'version'));

export const ensureFirefox = () =>
  ensureFromDebian('firefox-esr', () =>
    ['firefox', 'firefox-esr'].some((command) => starts(command, '--version')()),
  );

export const ensureOkHttp = async () =>
  (await ensureFromDebian('default-jdk-headless', starts('javac', '-version'))) ??
  (await ensureFromDebian('libokhttp-java', () => existsSync('/usr/share/java/okhttp.jar'))) ??
  (await ensureFromDebian('maven', starts('mvn', '-v'))) ??
  fetchOkHttp();

export const ensureRobot = () =>
  ensureFromPyPi('robot', ['robotframework==7.5.1', 'robotframework-browser[bb]==20.6.0']);

export async function ensureTeamTools() {
  const folder = join(userCache(), 'reins', 'seaweedfs');
  const weed = starts('weed', 'version')() ? 'weed' : join(folder, 'bin', 'weed');
  if (!starts(weed, 'version')() && starts('micromamba', '--version')()) {
    console.error('Installing SeaweedFS from conda-forge…');
    await run(
      'micromamba',
      ['create', '-y', '-q', '--override-channels', '-c', 'conda-forge', '-p', folder, 'seaweedfs'],
      TO_STDERR,
    );
  }
  const problem =
    (await ensureFromDebian(
      'postgresql',
      () => existsSync('/usr/lib/postgresql') || starts('initdb', '--version')(),
    )) ??
    (starts(weed, 'version')()
      ? undefined
      : 'SeaweedFS is missing, and micromamba could not install it');
  return { problem, weed };
}

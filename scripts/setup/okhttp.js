import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { userCache } from '../launcher/node-cache.js';
import { ROOT, run, TO_STDERR } from './run.js';

const VERSION = '5.5.1';

/** It holds the current OkHttp and its dependencies. */
export const OKHTTP_FOLDER = join(userCache(), 'reins', `okhttp-${VERSION}`);

/** @returns {Promise<string | undefined>} Why it is missing, if Maven could not fetch it. */
export async function fetchOkHttp() {
  const done = join(OKHTTP_FOLDER, 'complete');
  if (existsSync(done)) return undefined;
  console.error(`Fetching OkHttp ${VERSION} with Maven…`);
  const pom = join(ROOT, 'test', 'drivers', 'devices', 'okhttp', 'pom.xml');
  const goal = [
    'dependency:copy-dependencies',
    `-Dokhttp=${VERSION}`,
    `-DoutputDirectory=${OKHTTP_FOLDER}`,
  ];
  if (!(await run('mvn', ['-q', '-B', '-f', pom, ...goal], TO_STDERR)))
    return `Maven could not fetch OkHttp ${VERSION}`;
  writeFileSync(done, '');
  return undefined;
}

import { spawnSync } from 'node:child_process';
import { installFromDebian } from './debian.js';

const hasFfmpeg = () => spawnSync('ffmpeg', ['-version']).status === 0;

/** @returns {Promise<string | undefined>} Why there is no ffmpeg, if none could be installed. */
export async function ensureFfmpeg() {
  if (hasFfmpeg()) return undefined;
  const cause = await installFromDebian('ffmpeg');
  if (hasFfmpeg()) return undefined;
  return `ffmpeg is missing and could not be installed (${cause ?? 'it does not start'})`;
}

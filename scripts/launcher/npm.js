import { basename, dirname, join } from 'node:path';

/**
 * The command that runs npm without a shell.
 * @param {string[]} args
 * @returns {[string, string[]]}
 */
export function npmCommand(args) {
  // An outer `npm install --global` or `npm pack --dry-run` hands its flags down.
  const all = [...args, '--global=false', '--dry-run=false', '--no-audit', '--no-fund'];
  const running = process.env.npm_execpath;
  if (running && basename(running) === 'npm-cli.js') return [process.execPath, [running, ...all]];
  if (process.platform !== 'win32') return ['npm', all];
  // There `npm` is a batch file, which only a shell can start.
  const bundled = join(dirname(process.execPath), 'node_modules', 'npm', 'bin', 'npm-cli.js');
  return [process.execPath, [bundled, ...all]];
}

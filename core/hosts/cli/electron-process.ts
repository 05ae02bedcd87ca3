import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PACKAGE_ROOT } from '../../base/package-root.ts';
import { placeArgument, type StartPlace } from '../studio/start-place.ts';

/** An Electron that fails sooner than this never showed a window. */
const START_UP_MS = 5000;

/** Runs the desktop app until it is closed. If it cannot run, the result says why. */
export async function openInElectron(
  place: StartPlace | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) return 'There is no display';
  const isPackaged = process.versions.electron !== undefined;
  const executable = isPackaged ? process.execPath : installedElectron();
  if (!executable) return 'Electron is not installed and could not be downloaded';

  const args = [
    ...(isPackaged ? [] : [PACKAGE_ROOT]),
    // Chromium refuses to run as root inside its sandbox.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(place ? [placeArgument(place)] : []),
  ];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const started = performance.now();
  const child = spawn(executable, args, {
    env,
    stdio: ['ignore', 'inherit', 'pipe'],
    windowsHide: false,
  });
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint ||=
      /FATAL[^\]]*\] (.*)|(error while loading.*)/.exec(text)?.slice(1).find(Boolean) ?? '';
    if (process.env.REINS_LOG_LEVEL === 'debug') process.stderr.write(text);
  });
  signal.addEventListener('abort', () => child.kill());
  const [code] = (await once(child, 'exit').catch(() => [1])) as [number | null];
  const failedToStart = code !== 0 && !signal.aborted && performance.now() - started < START_UP_MS;
  return failedToStart ? `Electron did not start${complaint && ` (${complaint})`}` : undefined;
}

function installedElectron(): string | undefined {
  let entry: string;
  try {
    entry = createRequire(import.meta.url).resolve('electron');
  } catch {
    return undefined;
  }
  // Loading the package downloads the binary on first use, and prints a stack trace when that fails.
  const { stdout } = spawnSync(process.execPath, ['--print', 'require(process.argv[1])', entry], {
    encoding: 'utf8',
    windowsHide: true,
  });
  const executable = stdout.trim().split('\n').at(-1);
  return executable && existsSync(executable) ? executable : undefined;
}

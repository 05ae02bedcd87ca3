import { once } from 'node:events';
import { messageOf } from '../../base/errors.ts';
import { type StartPlace, startPlace } from '../studio/start-place.ts';
import { openInElectron } from './electron-process.ts';
import { cancelOnSignals } from '../../services/terminal/signals.ts';

export interface OpenOptions {
  demo?: boolean;
  web?: boolean;
  port?: number;
  launch: boolean;
}

export async function open(typed: string | undefined, options: OpenOptions): Promise<number> {
  const place = startPlace(options.demo ? '--demo' : typed, process.cwd());
  const signal = cancelOnSignals();
  if (!options.web) {
    const obstacle = await openInElectron(place, signal);
    if (obstacle === undefined) return 0;
    console.error(`${obstacle}, so the Studio is served to a browser.`);
  }
  await serve(place, options, signal);
  return 0;
}

async function serve(
  place: StartPlace | undefined,
  { port, launch }: OpenOptions,
  signal: AbortSignal,
): Promise<void> {
  const { Studio } = await import('../studio/studio.ts');
  const { serveStudio } = await import('../studio/web-host.ts');
  const studio = new Studio({ kind: 'browser' });
  // The port comes first, so that one in use is refused before an app is started.
  const host = await serveStudio(studio, port);
  await studio.goTo(place).catch((error: unknown) => {
    host.close();
    throw error;
  });
  console.log(`Reins Studio: ${host.url}`);
  if (launch) {
    const { default: openInBrowser } = await import('open');
    await openInBrowser(host.url).catch((error: unknown) => {
      console.error(`Open that address yourself; no browser would start (${messageOf(error)}).`);
    });
  }
  if (!signal.aborted) await once(signal, 'abort');
  host.close();
  await studio.close();
}

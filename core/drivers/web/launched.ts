import type { Browser } from 'playwright';
import type { DevToolsPipe } from './chromium/pipe.ts';
import type { BidiRelay } from './firefox/relay.ts';

export interface Launched {
  browser: Browser;
  /** Only for a Chromium that Reins has started. */
  pipe?: DevToolsPipe;
  /** Only for an installed Firefox. */
  relay?: BidiRelay;
  close: () => Promise<void>;
}

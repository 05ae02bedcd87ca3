import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import type { Target } from '../../../project/target.ts';
import { AppAccess } from '../../../engine/session/app-access.ts';
import { Bindings } from '../../../engine/session/bindings.ts';
import type { Launched } from '../launched.ts';
import { SocketRelay } from './socket-relay.ts';

/**
 * Adds `app.headers` to what one browser sends to the app's origin. Playwright's own ways would send
 * them to every host, or on through a redirect to another.
 */
export class OriginHeaders {
  /** Its secrets are bound. They may have other values in the next session. */
  target: Target;

  private constructor(target: Target) {
    this.target = target;
  }

  static async start({ browser, pipe }: Launched, target: Target): Promise<OriginHeaders> {
    const [own, app] = [new OriginHeaders(target), new URL(target.url)];
    const session = await browser.newBrowserCDPSession();
    session.on('Fetch.requestPaused', ({ requestId, request }) => {
      const added = own.#access().headersFor(app);
      const kept = Object.entries(request.headers).filter(
        ([name]) => !Object.hasOwn(added, name.toLowerCase()),
      );
      const headers = [...kept, ...Object.entries(added)].map(([name, value]) => ({ name, value }));
      // It fails only for a request that the page has given up.
      session.send('Fetch.continueRequest', { requestId, headers }).catch(() => undefined);
    });
    await session.send('Fetch.enable', { patterns: [{ urlPattern: `${app.origin}/*` }] });
    // The relay cannot go through a SOCKS proxy.
    if (pipe && !target.access.proxy?.server.startsWith('socks')) {
      const relay = new SocketRelay(app, () => own.#access());
      browser.on('disconnected', () => relay.close());
      pipe.socketProxy = await relay.listen();
    }
    return own;
  }

  #access(): AppAccess {
    const target = { ...this.target, access: asLiteral(this.target.access) };
    return new AppAccess(target, new Bindings(target, {}));
  }
}

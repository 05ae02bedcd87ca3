import { backendsFor } from '../../drivers/backend-for.ts';
import type { Backend } from '../../engine/driver.ts';
import { type AppServer, ensureAppServer } from '../../engine/run/app-server.ts';
import type { Environment } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';

type Backends = [Backend, ...Backend[]];

/** Starts and ends what an app needs in order to run: its server, and its browsers or devices. */
export class AppRuntime {
  /** Where the app's server answers, if Reins did not start it. */
  reusedServer: string | undefined;
  #backends: { key: string; list: Backends } | undefined;
  #server: { key: string; server: AppServer } | undefined;

  get backends(): Backend[] {
    return this.#backends?.list ?? [];
  }

  /** One for each browser or kind of device that `forms` name. Those of an earlier call stay if they fit. */
  async choose(target: Target, forms?: Target[]): Promise<Backends> {
    const { platform, url, idAttribute, startWhen, access, browser, device } = target;
    const ofDevice = { ...device, launch: null, permissions: null, alerts: null };
    const key = JSON.stringify([platform, url, idAttribute, startWhen, access, browser, ofDevice]);
    if (this.#backends?.key !== key) {
      await this.#closeBackends();
      this.#backends = { key, list: await backendsFor(target, forms) };
    }
    return this.#backends.list;
  }

  /** The server and the chosen backends, side by side. What runs already is left running. */
  async start(target: Target, environment: Environment, signal: AbortSignal): Promise<void> {
    const starts = await Promise.allSettled([
      ...this.backends.map((backend) => backend.start()),
      this.startServer(target, environment, signal),
    ]);
    for (const start of starts) if (start.status === 'rejected') throw start.reason;
  }

  async startServer(target: Target, environment: Environment, signal: AbortSignal): Promise<void> {
    const key = JSON.stringify(target.server ?? null);
    if (this.#server?.key !== key) await this.#stopServer();
    const server = await ensureAppServer(target, environment, signal);
    if (server) {
      await this.#stopServer();
      this.#server = { key, server };
    }
    this.reusedServer = this.#server ? undefined : target.server?.readyUrl;
  }

  async close(): Promise<void> {
    await Promise.all([this.#closeBackends(), this.#stopServer()]);
  }

  async #closeBackends(): Promise<void> {
    const { backends } = this;
    this.#backends = undefined;
    await Promise.all(backends.map((backend) => backend.close()));
  }

  async #stopServer(): Promise<void> {
    const running = this.#server;
    this.#server = undefined;
    await running?.server.stop();
  }
}

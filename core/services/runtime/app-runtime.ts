import pLimit, { type LimitFunction } from 'p-limit';
import { backendsFor } from '../../drivers/backend-for.ts';
import type { Backend } from '../../engine/driver.ts';
import { type AppServer, ensureAppServer } from '../../engine/run/app-server.ts';
import type { Bindings } from '../../engine/session/bindings.ts';
import type { Environment } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import { awaitCurrentServer, definitionOf, ServerClaim } from './server-claim.ts';

type Backends = [Backend, ...Backend[]];

/** Starts and ends what an app needs in order to run: its server, and its browsers or devices. */
export class AppRuntime {
  /** Where the app's server answers, if Reins did not start it. */
  reusedServer: string | undefined;
  #backends: { key: string; list: Backends } | undefined;
  readonly #siblings = new Map<string, { app: AppRuntime; inTurn: LimitFunction }>();
  #server: { definition: string; server: AppServer; claim?: ServerClaim } | undefined;
  readonly #isLasting: boolean;

  /** One that `isLasting` may outlive the config that it started with. */
  constructor({ isLasting = false } = {}) {
    this.#isLasting = isLasting;
  }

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

  async startServer(
    target: Target,
    environment: Environment,
    signal: AbortSignal,
    bindings?: Bindings,
  ): Promise<void> {
    const [definition, earlier] = [await definitionOf(target), this.#server];
    const isReplaced = earlier !== undefined && earlier.definition !== definition;
    if (isReplaced) {
      await earlier.claim?.write(definition, true);
      this.#server = undefined;
      await earlier.server.stop();
    }
    let server: AppServer | undefined;
    try {
      await awaitCurrentServer(target, definition, signal);
      server = await ensureAppServer(target, environment, signal, bindings);
    } finally {
      if (isReplaced) await earlier.claim?.withdraw();
    }
    if (server) {
      await this.#stopServer();
      const claim =
        this.#isLasting && target.server ? new ServerClaim(target.root, target.server) : undefined;
      this.#server = { definition, server, claim };
      await claim?.write(definition);
    }
    this.reusedServer = this.#server ? undefined : target.server?.readyUrl;
  }

  /** Whether the server that it started is not the one that the project now describes. */
  async hasStaleServer(target: Target): Promise<boolean> {
    const running = this.#server;
    return running !== undefined && running.definition !== (await definitionOf(target));
  }

  /** Another target of the config, which then runs until this one is closed. */
  startSibling(target: Target, environment: Environment, signal: AbortSignal): Promise<Backend> {
    const sibling = this.#siblings.get(target.name) ?? {
      app: new AppRuntime({ isLasting: this.#isLasting }),
      inTurn: pLimit(1),
    };
    this.#siblings.set(target.name, sibling);
    return sibling.inTurn(async () => {
      const [backend] = await sibling.app.choose(target);
      await sibling.app.start(target, environment, signal);
      return backend;
    });
  }

  async close(): Promise<void> {
    const siblings = [...this.#siblings.values()].map(({ app }) => app.close());
    this.#siblings.clear();
    await Promise.all([this.#closeBackends(), this.#stopServer(), ...siblings]);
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
    await running?.claim?.withdraw();
  }
}

import type { AppOwner } from '../app-owner.ts';
import { type Environment, loadEnvironment } from '../../../project/project.ts';
import type { Target } from '../../../project/target.ts';
import { backendsFor } from '../../../drivers/backend-for.ts';
import type { Backend } from '../../../engine/driver.ts';
import { UserError } from '../../../base/errors.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { SqliteHistory } from '../../../results/history/sqlite-history.ts';
import { type AppServer, ensureAppServer } from '../../../engine/run/app-server.ts';
import { learnSecrets } from '../../../engine/run/credentials.ts';
import type { Runtime } from '../../../engine/run/replay.ts';
import { Bindings } from '../../../engine/session/bindings.ts';
import { warn } from '../../../services/terminal/output.ts';

/** A browser or a device, and the app's server, that this process starts and ends. */
export class OwnApp implements AppOwner {
  readonly startedBy: string;
  readonly masker = new Masker();
  readonly history: SqliteHistory;
  /** As the config has it now. The app's own settings take effect when it next starts. */
  target: Target;
  /** Of whoever gives the orders. */
  environment: Environment = process.env;
  #started: { key: string; backend: Backend } | undefined;
  #server: AppServer | undefined;

  constructor(startedBy: string, target: Target) {
    this.startedBy = startedBy;
    this.target = target;
    this.history = new SqliteHistory(target.root, warn);
  }

  async runtime(signal: AbortSignal, isAfresh = false): Promise<Runtime> {
    const { target, masker } = this;
    const environment = await loadEnvironment([process.cwd(), target.root], this.environment);
    const bindings = new Bindings(target, environment);
    learnSecrets([], target, bindings, masker);
    const key = isAfresh ? JSON.stringify(target) : this.#started?.key;
    if (key !== this.#started?.key) await this.#stop();
    const { backend } = (this.#started ??= {
      key: key ?? '',
      backend: (await backendsFor(target))[0],
    });
    if (isAfresh) {
      this.#server = (await ensureAppServer(target.server, environment, signal)) ?? this.#server;
      await backend.start();
      if (backend.unmet) throw new UserError(backend.unmet.reason);
    }
    return { target, backend, bindings, masker, signal };
  }

  async close(): Promise<void> {
    await Promise.all([this.#stop(), this.history.close()]);
  }

  async #stop(): Promise<void> {
    const [started, server] = [this.#started, this.#server];
    [this.#started, this.#server] = [undefined, undefined];
    await Promise.all([started?.backend.close(), server?.stop()]);
  }
}

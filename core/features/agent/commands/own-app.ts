import type { AppOwner } from '../app-owner.ts';
import { type Environment, loadEnvironment } from '../../../project/project.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { SqliteHistory } from '../../../results/history/sqlite-history.ts';
import type { Runtime } from '../../../engine/run/replay.ts';
import { warn } from '../../../services/terminal/output.ts';
import { AppRuntime } from '../../../services/runtime/app-runtime.ts';
import { secretsFrom } from '../../../services/runtime/runtime.ts';

/** A browser or a device, and the app's server, that this process starts and ends. */
export class OwnApp implements AppOwner {
  readonly startedBy: string;
  readonly masker = new Masker();
  readonly history: SqliteHistory;
  /** As the config has it now. The app's own settings take effect when it next starts. */
  target: Target;
  /** Of whoever gives the orders. */
  environment: Environment = process.env;
  readonly #app = new AppRuntime({ isLasting: true });

  constructor(startedBy: string, target: Target) {
    this.startedBy = startedBy;
    this.target = target;
    this.history = new SqliteHistory(target.root, warn);
  }

  async runtime(signal: AbortSignal, isAfresh = false): Promise<Runtime> {
    const { target, masker } = this;
    const environment = await loadEnvironment([process.cwd(), target.root], this.environment);
    const { bindings } = secretsFrom(environment, target, [], masker);
    const backend = (!isAfresh && this.#app.backends[0]) || (await this.#app.choose(target))[0];
    if (isAfresh) {
      await this.#app.start(target, environment, signal);
      if (backend.unmet) throw new UserError(backend.unmet.reason);
    }
    return { target, backend, bindings, masker, signal };
  }

  async close(): Promise<void> {
    await Promise.all([this.#app.close(), this.history.close()]);
  }
}

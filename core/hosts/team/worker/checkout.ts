// What a worker keeps up for the jobs of one run: its files, its browsers and its app's server.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Target } from '../../../project/target.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import type { RunListener } from '../../../engine/evidence/events.ts';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { targetFor, withoutEngines } from '../../../engine/run/jobs.ts';
import { runScenarios } from '../../../engine/run/run.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { Bindings } from '../../../engine/session/bindings.ts';
import type { Connection } from '../client/connection.ts';
import type { Briefing } from '../worker-calls.ts';
import { writeFiles } from '../projects/files.ts';
import { guestSuite, withoutFolder } from '../projects/guest.ts';
import { AppRuntime } from '../../../services/runtime/app-runtime.ts';
import { secretsFrom } from '../../../services/runtime/runtime.ts';
import type { SignIns } from '../../../engine/run/sign-in.ts';

export class Checkout {
  readonly #briefing: Briefing;
  readonly #masker = new Masker();
  readonly #signIns: SignIns = new Map();
  #folder = '';
  #loaded: { target: Target; scenarios: Scenario[]; bindings: Bindings } | undefined;
  readonly #app = new AppRuntime();

  constructor(briefing: Briefing) {
    this.#briefing = briefing;
    for (const secret of Object.values(briefing.secrets)) this.#masker.learn(secret);
  }

  async open(connection: Connection, allowsCommands: boolean, signal: AbortSignal): Promise<void> {
    const { files, downloads, choices, selection, secrets, isFromGit } = this.#briefing;
    this.#folder = await mkdtemp(path.join(tmpdir(), 'reins-job-'));
    await writeFiles(files, this.#folder, async (hash) =>
      Readable.from([await connection.download(downloads[hash] ?? '', buffer)]),
    );
    const { target, suite } = await guestSuite(this.#folder, choices, isFromGit && allowsCommands);
    const chosen = selection.flatMap((place) => suite.scenarios[place] ?? []);
    if (chosen.length < selection.length)
      throw new UserError(
        'This worker reads the suite otherwise than the server does.',
        'the same version of Reins on both',
      );
    const scenarios = (choices.browser ?? choices.browsers) ? chosen.map(withoutEngines) : chosen;
    // The worker's own variables, its token among them, are no secrets of a project.
    const { bindings } = secretsFrom(secrets, target, scenarios, this.#masker);
    await this.#app.choose(
      target,
      scenarios.map((one) => targetFor(one, target)),
    );
    await this.#app.start(target, { ...process.env, REINS_TOKEN: undefined, ...secrets }, signal);
    this.#loaded = { target, scenarios, bindings };
  }

  run(position: number, listener: RunListener, signal: AbortSignal): Promise<Manifest> {
    if (!this.#loaded) throw new UserError('The run is not set up.');
    const { target, scenarios, bindings } = this.#loaded;
    const { repeat, retries, allowFlaky } = this.#briefing.choices;
    return runScenarios({
      ...{ repeat, retries, allowFlaky, target, bindings, signal },
      runId: '',
      kind: 'run',
      sourceName: '',
      scenarios: scenarios.slice(position, position + 1),
      part: { position, signIns: this.#signIns },
      backends: this.#app.backends,
      masker: this.#masker,
      keep: target.keep,
      reusedServer: this.#app.reusedServer,
      listeners: [listener],
      onListenerError: () => undefined,
    });
  }

  /** With no secret, and no path of this machine. */
  explain(error: unknown): string {
    const text = this.#masker.text(explainError(error));
    return this.#folder ? withoutFolder(text, this.#folder) : text;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#app.close()]);
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true });
  }
}

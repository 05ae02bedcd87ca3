import { randomInt } from 'node:crypto';
import { portablePath } from '../../base/files.ts';
import type { Project } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { explainError } from '../../base/errors.ts';
import { describeHealth, idHealth } from '../../language/element/ranking/id-health.ts';
import { SqliteHistory } from '../../results/history/sqlite-history.ts';
import { Chaos } from '../../engine/run/chaos.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import { unpinned } from '../../engine/run/preflight.ts';
import { runScenarios } from '../../engine/run/run.ts';
import { LoadError } from '../../language/scenario/problem.ts';
import type { Session } from '../../engine/session/session.ts';
import { loadSecrets, whileStarted } from '../runtime/runtime.ts';
import { type RunOptions, select, withFlags, workersFor } from '../../engine/run/run-options.ts';
import { warner, withReporting } from './reporting.ts';
import { requireSuite } from './target-options.ts';
import { ADD_ONS, addOnsUsedBy } from '../../engine/session/add-ons.ts';
import { AppRuntime } from '../runtime/app-runtime.ts';

export async function runSuite(
  files: string[],
  options: RunOptions,
  { project, target: configured }: { project?: Project; target: Target },
): Promise<Manifest> {
  const target = withFlags(configured, options);
  const { root } = target;
  const sources = files.length > 0 ? files : [target.scenariosDirectory];
  const sourceName = sources.map((source) => portablePath(root, source) || '.').join(', ');
  const suite = await requireSuite(sources, target);
  const secrets = await loadSecrets(target, suite.scenarios);
  const { bindings, masker } = secrets;
  const warn = warner(masker);

  const history = new SqliteHistory(root, warn);
  const failedKeys = options.lastFailed
    ? await history.lastFailed(target.name).finally(() => history.close())
    : undefined;
  const scenarios = select(suite.scenarios, options, { sources, target, masker, failedKeys });
  const fluid = scenarios.flatMap(unpinned);
  if (fluid.length > 0)
    throw new LoadError(
      fluid.map(({ at, reason }) => ({ ...at, severity: 'error', message: reason })),
    );
  for (const name of addOnsUsedBy(scenarios)) {
    const problems = (await ADD_ONS.get(name)?.problems(scenarios, target)) ?? [];
    if (problems.length > 0) throw new LoadError(problems);
  }
  const app = new AppRuntime();
  const backends = await app.choose(
    target,
    scenarios.map((one) => targetFor(one, target)),
  );

  let isScored = !options.score;
  const score = async (session: Session): Promise<void> => {
    if (isScored) return;
    isScored = true;
    // The grade is advice, and a screen that cannot be read is the first step's to report.
    const screen = await session
      .app()
      .snapshot()
      .catch(() => undefined);
    if (screen)
      console.error(describeHealth(idHealth(screen, target.idNamespaces, project?.doctor)));
  };

  const chaos = options.chaos ? new Chaos(options.seed ?? randomInt(1, 100_000)) : undefined;
  if (chaos)
    console.error(`Chaos from seed ${chaos.seed}. --chaos --seed ${chaos.seed} repeats it.`);

  const about = { target, secrets, sourceName, backend: backends[0].name, warn };
  return whileStarted(app, target, secrets, (signal) =>
    withReporting(options, about, ({ runId, listeners }) =>
      runScenarios({
        ...options,
        workers: workersFor(target, backends.length, options.workers),
        runId,
        kind: chaos ? 'chaos' : 'run',
        chaos,
        sourceName,
        description: suite.description,
        scenarios,
        target,
        backends,
        bindings,
        masker,
        keep: target.keep,
        signal,
        reusedServer: app.reusedServer,
        startSibling: (other) => app.startSibling(other, secrets.environment, signal),
        onLaunched: score,
        listeners,
        onListenerError: (error) => warn(explainError(error)),
      }),
    ),
  );
}

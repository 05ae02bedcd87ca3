// What `reins run` and the Studio share of a suite's run, so that they give one verdict.
import { portablePath } from '../../base/files.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import type { Earlier } from '../../engine/run/failed-before.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import type { RunPlan } from '../../engine/run/plan.ts';
import { unpinned } from '../../engine/run/preflight.ts';
import { type RunOptions, select, workersFor } from '../../engine/run/run-options.ts';
import { runScenarios } from '../../engine/run/run.ts';
import { ADD_ONS, addOnsUsedBy } from '../../engine/session/add-ons.ts';
import { LoadError } from '../../language/scenario/problem.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import type { Suite } from '../../project/suite.ts';
import type { Target } from '../../project/target.ts';
import type { AppRuntime } from './app-runtime.ts';
import type { Secrets } from './runtime.ts';

interface Wanted {
  suite: Suite;
  sources: string[];
  target: Target;
  options: RunOptions;
  secrets: Secrets;
  /** Only what failed then. */
  earlier: Earlier | undefined;
}

type HostPart = Pick<
  RunPlan,
  'runId' | 'signal' | 'listeners' | 'onListenerError' | 'chaos' | 'onLaunched' | 'manualSignIn'
>;

interface PreparedRun {
  scenarios: Scenario[];
  sourceName: string;
  backend: string;
  /** Once the app has started. */
  run: (own: HostPart) => Promise<Manifest>;
}

/** Selects the scenarios, refuses those that cannot run, and chooses the app's backends. */
export async function prepareRun(
  app: AppRuntime,
  { suite, sources, target, options, secrets, earlier }: Wanted,
): Promise<PreparedRun> {
  const { environment, bindings, masker } = secrets;
  const sourceName = sources.map((source) => portablePath(target.root, source) || '.').join(', ');
  const scenarios = select(suite.scenarios, options, { sources, target, masker, earlier });
  const fluid = scenarios.flatMap(unpinned);
  if (fluid.length > 0)
    throw new LoadError(
      fluid.map(({ at, reason }) => ({ ...at, severity: 'error', message: reason })),
    );
  for (const name of addOnsUsedBy(scenarios)) {
    const problems = (await ADD_ONS.get(name)?.problems(scenarios, target)) ?? [];
    if (problems.length > 0) throw new LoadError(problems);
  }
  const backends = await app.choose(
    target,
    scenarios.map((one) => targetFor(one, target)),
  );
  const run: PreparedRun['run'] = (own) =>
    runScenarios({
      ...options,
      workers: workersFor(target, backends.length, options.workers),
      kind: own.chaos ? 'chaos' : 'run',
      sourceName,
      description: suite.description,
      scenarios,
      target,
      backends,
      bindings,
      masker,
      keep: target.keep,
      reusedServer: app.reusedServer,
      startSibling: (other) => app.startSibling(other, environment, own.signal),
      ...own,
      chaos: own.chaos,
    });
  return { scenarios, sourceName, backend: backends[0].name, run };
}

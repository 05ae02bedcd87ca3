import { randomInt } from 'node:crypto';
import path from 'node:path';
import { portablePath } from '../../base/files.ts';
import { fetchConfig } from '../../project/git-config.ts';
import type { Project } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { allSteps } from '../../language/scenario/scenario.ts';
import { usesApi } from '../../language/steps/screenless.ts';
import { backendsFor } from '../../drivers/backend-for.ts';
import { explainError, UserError } from '../../base/errors.ts';
import { describeHealth, idHealth } from '../../language/element/ranking/id-health.ts';
import { SqliteHistory } from '../../results/history/sqlite-history.ts';
import { printableJson } from '../../results/reports/text.ts';
import { Chaos } from '../../engine/run/chaos.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import { unpinned } from '../../engine/run/preflight.ts';
import { runScenarios } from '../../engine/run/run.ts';
import { LoadError } from '../../language/scenario/problem.ts';
import type { Session } from '../../engine/session/session.ts';
import { loadSecrets, whileStarted } from '../runtime/runtime.ts';
import { type RunOptions, select, withFlags, workersFor } from '../../engine/run/run-options.ts';
import { warner, withReporting } from './reporting.ts';
import { findTarget, requireSuite } from './target-options.ts';

export async function run(named: string[], flags: RunOptions): Promise<number> {
  const stray = (['org', 'project'] as const).find((flag) => flags[flag] && !flags.server);
  if (stray) throw new UserError(`--${stray} needs --server.`);
  const fetched = await fetchConfig(flags);
  const options = fetched ? { runsDir: 'runs', ...flags, ...fetched } : flags;
  const files = named.map((file) => (fetched ? path.resolve(fetched.config, '..', file) : file));
  const manifest = options.server
    ? await (await import('../../hosts/team/commands/share.ts')).runOnServer(files, options)
    : await runSuite(files, options, await findTarget(files, options));
  if (options.json) console.log(printableJson({ schema: 'reins.run.v1', ...manifest }));
  return manifest.ok ? 0 : 1;
}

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
  if (scenarios.some((one) => allSteps(one).some(({ value }) => usesApi(value)))) {
    const problems = await (
      await import('../../features/api/check-suite.ts')
    ).apiProblems(scenarios, target, true);
    if (problems.length > 0) throw new LoadError(problems);
  }
  const backends = await backendsFor(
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
      console.error(
        describeHealth(idHealth(screen.elements, target.idNamespaces, project?.doctor)),
      );
  };

  const chaos = options.chaos ? new Chaos(options.seed ?? randomInt(1, 100_000)) : undefined;
  if (chaos)
    console.error(`Chaos from seed ${chaos.seed}. --chaos --seed ${chaos.seed} repeats it.`);

  const about = { target, secrets, sourceName, backend: backends[0].name, warn };
  return whileStarted(target, backends, secrets, (signal, reusedServer) =>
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
        reusedServer,
        onLaunched: score,
        listeners,
        onListenerError: (error) => warn(explainError(error)),
      }),
    ),
  );
}

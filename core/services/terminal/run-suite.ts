import { randomInt } from 'node:crypto';
import type { Project } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { explainError } from '../../base/errors.ts';
import { describeHealth, idHealth } from '../../language/element/ranking/id-health.ts';
import { lastVerdicts } from '../../results/history/last-verdicts.ts';
import { SqliteHistory } from '../../results/history/sqlite-history.ts';
import { Chaos } from '../../engine/run/chaos.ts';
import type { Session } from '../../engine/session/session.ts';
import { loadSecrets, whileStarted } from '../runtime/runtime.ts';
import { type RunOptions, withFlags } from '../../engine/run/run-options.ts';
import { warner, withReporting } from './reporting.ts';
import { requireSuite } from './target-options.ts';
import { prepareRun } from '../runtime/suite-run.ts';
import { AppRuntime } from '../runtime/app-runtime.ts';

export async function runSuite(
  files: string[],
  options: RunOptions,
  { project, target: configured }: { project?: Project; target: Target },
): Promise<Manifest> {
  const target = withFlags(configured, options);
  const { root } = target;
  const sources = files.length > 0 ? files : [target.scenariosDirectory];
  const suite = await requireSuite(sources, target);
  const secrets = await loadSecrets(target, suite.scenarios);
  const warn = warner(secrets.masker);

  const history = new SqliteHistory(root, warn);
  const earlier = options.lastFailed
    ? await lastVerdicts(history, target.name).finally(() => history.close())
    : undefined;
  const app = new AppRuntime();
  const wanted = { suite, sources, target, options, secrets, earlier };
  const { sourceName, backend, run } = await prepareRun(app, wanted);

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

  const about = { target, secrets, sourceName, backend, warn };
  return whileStarted(app, target, secrets, (signal) =>
    withReporting(options, about, ({ runId, listeners }) =>
      run({
        runId,
        chaos,
        signal,
        onLaunched: score,
        listeners,
        onListenerError: (error) => warn(explainError(error)),
      }),
    ),
  );
}

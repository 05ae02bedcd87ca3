import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath, portablePath } from '../config/files.ts';
import { backendsFor } from '../driver/backend-for.ts';
import { explainError, UserError } from '../element/errors.ts';
import { describeHealth, idHealth } from '../element/id-health.ts';
import type { RunListener } from '../evidence/events.ts';
import { createRunFolder, MANIFEST_NAME } from '../evidence/run-folder.ts';
import { SHORTEST_SAFE_SECRET } from '../evidence/secret-patterns.ts';
import { historyWriter, SqliteHistory } from '../history/sqlite-history.ts';
import { githubReporter } from '../report/github.ts';
import { notifier } from '../report/notify.ts';
import { reportWriter } from '../report/reports.ts';
import { terminalReporter } from '../report/terminal.ts';
import { printable, printableJson } from '../report/text.ts';
import { Chaos } from '../run/chaos.ts';
import { targetFor } from '../run/jobs.ts';
import { unpinned } from '../run/preflight.ts';
import { runScenarios } from '../run/run.ts';
import { LoadError } from '../scenario/problem.ts';
import type { Session } from '../session/session.ts';
import { loadSecrets, whileStarted } from './replay-bench.ts';
import { type RunOptions, select, withFlags, workersFor } from './run-options.ts';
import { findTarget, requireSuite } from './target-options.ts';

export async function run(files: string[], options: RunOptions): Promise<number> {
  const { project, target: configured } = await findTarget(files, options);
  const target = withFlags(configured, options);
  const { root } = target;
  const sources = files.length > 0 ? files : [target.scenariosDirectory];
  const sourceName = sources.map((source) => portablePath(root, source) || '.').join(', ');
  const suite = await requireSuite(sources, target);
  const secrets = await loadSecrets(target, suite.scenarios);
  const { environment, bindings, masker } = secrets;
  const warnings = new Set<string>();
  const warn = (message: string): void => {
    if (!warnings.has(message)) console.error(`Warning: ${printable(masker.text(message))}`);
    warnings.add(message);
  };
  for (const [name, value] of bindings.secretValues(suite.scenarios)) {
    if (value.length < SHORTEST_SAFE_SECRET)
      warn(`The secret ${name} is so short that it is masked only as a whole word.`);
  }

  const history = new SqliteHistory(root, warn);
  const failedKeys = options.lastFailed ? await history.lastFailed(target.name) : undefined;
  const scenarios = select(suite.scenarios, options, { sources, target, masker, failedKeys });
  const fluid = scenarios.flatMap(unpinned);
  if (fluid.length > 0)
    throw new LoadError(
      fluid.map(({ at, reason }) => ({ ...at, severity: 'error', message: reason })),
    );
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
      console.error(describeHealth(idHealth(screen.elements, target.idNamespaces, project.doctor)));
  };

  const chaos = options.chaos ? new Chaos(options.seed ?? randomInt(1, 100_000)) : undefined;
  if (chaos)
    console.error(`Chaos from seed ${chaos.seed}. --chaos --seed ${chaos.seed} repeats it.`);

  const work = async (signal: AbortSignal): Promise<number> => {
    const { runId, directory, listener } = await createRunFolder(
      options.runsDir ?? path.join(root, 'runs'),
    );
    const stream = options.json ? process.stderr : process.stdout;
    const manifest = await runScenarios({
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
      onLaunched: score,
      listeners: [
        listener,
        reportWriter(directory),
        ...(options.zip ? [zipper(directory)] : []),
        historyWriter(history, directory),
        terminalReporter({ stream, root, directory, progress: options.progress }),
        githubReporter({ root, directory, env: environment, stream }),
        notifier({
          settings: target.notify,
          sourceName,
          backend: backends[0]?.name ?? '',
          bind: (text) => bindings.bind(text),
          lastVerdict: () => history.lastVerdict(sourceName),
          warn,
        }),
      ],
      onListenerError: (error) => warn(explainError(error)),
    });
    if (!existsSync(path.join(directory, MANIFEST_NAME)))
      throw new UserError(
        `The run ${manifest.ok ? 'passed' : 'failed'}, but its results could not be stored.`,
        `make room, then \`reins report ${runId}\` for those that were`,
      );
    stream.write(
      `${manifest.ok ? 'PASS' : 'FAIL'}  ${displayPath(path.join(directory, MANIFEST_NAME))}\n`,
    );
    if (options.json) console.log(printableJson({ schema: 'reins.run.v1', ...manifest }));
    return manifest.ok ? 0 : 1;
  };
  return whileStarted(target, backends, secrets, work).finally(() => history.close());
}

function zipper(directory: string): RunListener {
  return async ({ type }) => {
    if (type === 'runFinished')
      await (await import('../report/archive.ts')).zipRun(directory, `${directory}.zip`);
  };
}

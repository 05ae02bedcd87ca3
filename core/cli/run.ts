import path from 'node:path';
import { displayPath, portablePath } from '../config/files.ts';
import { loadEnvironment } from '../config/project.ts';
import { findScenarioFiles, loadScenarioFile } from '../config/scenario-files.ts';
import type { Target } from '../config/target.ts';
import { backendFor } from '../driver/backend-for.ts';
import { explainError, UserError } from '../element/errors.ts';
import { Masker, SHORTEST_SAFE_SECRET } from '../evidence/masker.ts';
import { createRunFolder, MANIFEST_NAME } from '../evidence/run-folder.ts';
import { historyWriter, SqliteHistory } from '../history/sqlite-history.ts';
import { reportWriter } from '../report/reports.ts';
import { printable, terminalReporter } from '../report/terminal.ts';
import { ensureAppServer } from '../run/app-server.ts';
import { runScenarios } from '../run/run.ts';
import { errorsIn, formatProblem, LoadError } from '../scenario/problem.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { Bindings } from '../session/bindings.ts';
import { cancelOnSignals } from './signals.ts';
import { findTarget, type TargetOptions } from './target-options.ts';

export interface RunOptions extends TargetOptions {
  tag?: string[];
  exclude?: string[];
  timeout?: number;
  keep?: Target['keep'];
  headed?: boolean;
  runsDir?: string;
  json?: boolean;
}

export async function run(files: string[], options: RunOptions): Promise<number> {
  const { root, target: configured } = await findTarget(files, options);
  const target: Target = {
    ...configured,
    timeout: options.timeout ?? configured.timeout,
    browser: { ...configured.browser, headless: configured.browser.headless && !options.headed },
  };
  const sources = files.length > 0 ? files : [target.scenariosDirectory];
  const scenarios = select(await loadAll(sources), sources, options);
  const environment = await loadEnvironment([process.cwd(), root]);
  const bindings = new Bindings(target, environment);
  const masker = new Masker();
  const warnings = new Set<string>();
  const warn = (message: string): void => {
    if (!warnings.has(message)) console.error(`Warning: ${printable(masker.text(message))}`);
    warnings.add(message);
  };
  for (const [name, value] of bindings.secretValues(scenarios)) {
    masker.learn(value);
    if (value.length < SHORTEST_SAFE_SECRET)
      warn(`The secret ${name} is so short that it is masked only as a whole word.`);
  }

  const signal = cancelOnSignals();
  const backend = await backendFor(target);
  const history = new SqliteHistory(root);
  const [server, browser] = await Promise.allSettled([
    ensureAppServer(target.server, environment, signal),
    backend.start(),
  ]);
  try {
    for (const start of [browser, server]) {
      if (start.status === 'rejected')
        throw new UserError(printable(masker.text(explainError(start.reason))));
    }
    const { runId, directory, listener } = await createRunFolder(
      options.runsDir ?? path.join(root, 'runs'),
    );
    const stream = options.json ? process.stderr : process.stdout;
    const manifest = await runScenarios({
      runId,
      kind: 'run',
      sourceName: sources.map((source) => portablePath(root, source) || '.').join(', '),
      root,
      scenarios,
      target,
      backend,
      bindings,
      masker,
      keep: options.keep ?? target.keep,
      signal,
      listeners: [
        listener,
        reportWriter(directory),
        historyWriter(history, directory),
        terminalReporter({ stream, root, directory }),
      ],
      onListenerError: (error) => warn(explainError(error)),
    });
    stream.write(
      `${manifest.ok ? 'PASS' : 'FAIL'}  ${displayPath(path.join(directory, MANIFEST_NAME))}\n`,
    );
    if (options.json) console.log(JSON.stringify({ schema: 'reins.run.v1', ...manifest }));
    return manifest.ok ? 0 : 1;
  } finally {
    await Promise.all([
      backend.close(),
      history.close(),
      server.status === 'fulfilled' && server.value?.stop(),
    ]);
  }
}

async function loadAll(sources: string[]): Promise<Scenario[]> {
  const loaded = [];
  for (const file of await findScenarioFiles(sources)) loaded.push(await loadScenarioFile(file));
  const problems = loaded.flatMap((file) => file.problems);
  if (errorsIn(problems).length > 0) throw new LoadError(problems);
  for (const warning of problems) console.error(formatProblem(warning));
  return loaded.flatMap((file) => file.scenarios);
}

function select(
  scenarios: Scenario[],
  sources: string[],
  { tag, exclude }: RunOptions,
): Scenario[] {
  if (scenarios.length === 0) {
    throw new UserError(
      `There is no scenario in ${sources.map(displayPath).join(', ')}.`,
      '`reins open` to record one',
    );
  }
  const hasAny = ({ tags }: Scenario, wanted: string[]): boolean =>
    tags.some((one) => wanted.includes(one));
  const selected = scenarios.filter(
    (one) => (!tag || hasAny(one, tag)) && !hasAny(one, exclude ?? []),
  );
  if (selected.length > 0) return selected;
  const known = [...new Set(scenarios.flatMap(({ tags }) => tags))].join(', ') || 'none';
  throw new UserError(`Those tags select no scenario. The tags in use are: ${known}.`);
}

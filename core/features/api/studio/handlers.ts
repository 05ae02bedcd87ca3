// The API behind the screen: its operations, and the app's requests as parts of a flow.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { discoverGraph } from '../discover/discover.ts';
import type { Operation } from '../discover/graph.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { errorsIn, formatProblem, type Location } from '../../../language/scenario/problem.ts';
import { assertionOf, mockOf, setUpStepOf } from './from-request.ts';
import { intentForAll } from '../plan/intent.ts';
import { planOf } from '../plan/plan.ts';
import { operationsIn } from './tested.ts';
import { portablePath, readUserFile, writeWhole } from '../../../base/files.ts';
import { loadSuite } from '../../../project/suite.ts';
import { breachesIn, isForApi, routeKey } from '../contract/openapi.ts';
import { REDACTED } from '../../../language/element/describe.ts';
import { UserError } from '../../../base/errors.ts';
import { setScenarioValue } from '../../../language/scenario/editing/refactor.ts';
import type { OperationRow, Operations, Planned, RequestUse } from './calls.ts';
import type { RequestName } from '../../../services/studio/calls/state.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { Session } from '../../../engine/session/session.ts';
import type { Exchange } from '../../../language/steps/requests.ts';

const PLANS_NAME = 'api.yaml';
const FAULTS_LISTED = 5;

export interface ApiParts extends StudioParts {
  recording: {
    add(step: Step, after: undefined): Promise<void>;
    change(edit: () => void): Promise<void>;
  };
}

export async function checkExchange(
  { store, secrets }: ApiParts,
  { target }: Session,
  exchange: Exchange,
): Promise<void> {
  const breaches = isForApi(exchange, target) ? await breachesIn([exchange], target) : [];
  const { method, url, durationMs } = exchange;
  if (breaches.length > 0)
    store.emit({
      type: 'breaches',
      ...secrets.masker.data({ request: { method, url, durationMs }, breaches }),
    });
}

export async function useRequest(
  { live, secrets, workspace, recording, store }: ApiParts,
  { method, url, durationMs }: RequestName,
  use: RequestUse,
): Promise<void> {
  const session = live.requireSession();
  const found = (await session.app().exchanges()).findLast(
    (one) =>
      one.method === method &&
      one.durationMs === durationMs &&
      secrets.masker.text(one.url) === url,
  );
  const [exchange] = found ? session.masker.exchanges([found]) : [];
  if (!exchange) throw new UserError('That request is no longer in the log.');
  if (use === 'assertion') return recording.add(assertionOf(exchange), undefined);
  const flow = workspace.requireFlow();
  const { mocks = [], setup } = flow.requireScenario();
  const entry = use === 'mock' ? mockOf(exchange) : setUpStepOf(exchange, session.target);
  // The first mock that fits answers, so a new one goes first.
  const [key, list] =
    use === 'mock'
      ? ['mocks', [entry, ...mocks]]
      : ['setup', [...setup.map(({ value }) => value), entry]];
  await recording.change(() =>
    flow.replaceText(
      setScenarioValue(flow.text, flow.position, [key], JSON.parse(JSON.stringify(list))),
    ),
  );
  const advice = JSON.stringify(entry).includes(REDACTED)
    ? ` Put a secret's token in place of ${REDACTED} there.`
    : '';
  store.inform(`Added to \`${key}\` in the YAML. It applies from the next run.${advice}`);
}

export async function operationRows({ workspace }: ApiParts): Promise<Operations> {
  const target = workspace.requireProject().requireTarget();
  const { operations, drift } = await discoverGraph(target);
  const { scenarios, problems } = existsSync(target.scenariosDirectory)
    ? await loadSuite([target.scenariosDirectory], target)
    : { scenarios: [], problems: [] };
  const fileOf = ({ file }: Location): string => portablePath(target.root, path.resolve(file));
  const uses: { scenario: OperationRow['testedBy'][number]; used: Operation[] }[] = [];
  for (const [file, loaded] of Map.groupBy(scenarios, ({ at }) => at.file)) {
    const written = loadScenarios(await readUserFile(file), file).scenarios;
    const byPlace = Map.groupBy(loaded, ({ at }) => `${at.line}:${at.column}`);
    for (const [position, { name, at }] of written.entries()) {
      const rows = byPlace.get(`${at.line}:${at.column}`) ?? [];
      const used = rows.flatMap((row) => [...operationsIn(row, operations, target)]);
      uses.push({ scenario: { name, file: fileOf(at), position }, used });
    }
  }
  const states = new Map(
    drift.map(({ status, file, line, ...route }) => [
      routeKey(route),
      { status, place: `${file}:${line}` },
    ]),
  );
  const rows = operations.map((operation) => ({
    id: operation.id,
    method: operation.method,
    path: operation.path,
    testedBy: uses.filter(({ used }) => used.includes(operation)).map(({ scenario }) => scenario),
    drift: states.get(routeKey(operation)),
  }));
  const faults = errorsIn(problems).map((one) => formatProblem({ ...one, file: fileOf(one) }));
  return { rows, faults };
}

export async function planAll({ workspace }: ApiParts): Promise<Planned> {
  const target = workspace.requireProject().requireTarget();
  const place = path.join(target.scenariosDirectory, PLANS_NAME);
  const file = portablePath(target.root, place);
  if (existsSync(place))
    throw new UserError(
      `${file} exists already.`,
      `\`reins plan --all --out ${file} --force\` replaces it`,
    );
  const graph = await discoverGraph(target);
  const intent = intentForAll(graph, target.api.skip);
  if (intent.length === 0)
    throw new UserError(
      'There is no operation of a contract to plan.',
      'check `api.openapi` and `api.skip` in the config',
    );
  const { scenarios, yaml } = await planOf(intent, graph, target, [], true);
  const failed = scenarios.filter(({ reason }) => reason);
  if (yaml === undefined)
    throw new UserError(
      [
        `${failed.length} of ${scenarios.length} scenarios did not compile.`,
        ...new Set(failed.map(({ reason }) => reason)),
      ]
        .slice(0, FAULTS_LISTED + 1)
        .join('\n'),
      '`reins plan --all` gives the remedy for each, and `api.skip` leaves operations out',
    );
  await writeWhole(place, yaml);
  await workspace.sync();
  const leftOut = failed.map(({ name, reason = '' }) => ({ name, reason }));
  return { file, scenarios: scenarios.length - failed.length, leftOut };
}

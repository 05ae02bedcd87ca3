import { availableParallelism } from 'node:os';
import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { portablePath } from '../../../base/files.ts';
import { counted } from '../../../base/wording.ts';
import { failureOf, type ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import type { Masked } from '../../../engine/evidence/masking/masked.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { pastes, targetFor } from '../../../engine/run/jobs.ts';
import { NEW_SESSIONS } from '../../../engine/run/plan.ts';
import { epochSeconds, scenarioKey } from '../../../engine/run/records.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import type { Use } from '../../../engine/run/selector-probe.ts';
import { addOnsUsedBy } from '../../../engine/session/add-ons.ts';
import type { Location } from '../../../language/scenario/problem.ts';
import { allSteps, type Scenario } from '../../../language/scenario/scenario.ts';
import type { Engine } from '../../../language/scenario/settings.ts';
import type { ProjectSelectors } from '../../../project/project-selectors.ts';
import type { History, StoredFingerprint } from '../../../results/history/history.ts';
import type { CheckPlan, Condition } from './conditions.ts';
import { diagnose } from './diagnosis.ts';
import { anchorIn } from './edits.ts';
import { Probe } from './probe.ts';
import { plainReference, storedReference } from './reference.ts';
import { runsCode } from '../../../language/steps/step.ts';
import { type Refusal, RefusedWrites, writesIn } from './refused-writes.ts';
import {
  type CheckedWrite,
  type Finding,
  listed,
  type StabilityCheck,
  summaryOf,
  versionOf,
} from './result.ts';
import { type Column, rowOf } from './rows.ts';
import { Subjects } from './subjects.ts';
import { type Reference, type Trace } from './trace.ts';

/** Each costs a replay. */
const MOST_WRITES = 20;

export interface CheckMeans {
  runtime: Runtime;
  history: History;
  selectors: ProjectSelectors;
  /** Told what starts, such as `slow (6 of 6)`. */
  onProgress?: (activity: string) => void;
}

interface Replayed extends Column {
  record: ScenarioRecord;
}

/** Replays the first of a scenario's data rows as planned, and keeps the result in the history. */
export async function checkStability(
  rows: [Scenario, ...Scenario[]],
  plan: CheckPlan,
  means: CheckMeans,
): Promise<Masked<StabilityCheck>> {
  const [scenario] = rows;
  const { runtime, history, selectors, onProgress } = means;
  const { target } = runtime;
  const masker = runtime.masker.with(target.redact).with(scenario.redact);
  const key = scenarioKey(scenario, target, masker);
  const fileOf = ({ file }: Location): string => portablePath(target.root, path.resolve(file));
  const remembered = ({ text, occurrence }: Use): Promise<StoredFingerprint | undefined> =>
    history.fingerprint({ target: target.name, key, selector: text, occurrence });
  const subjects = new Subjects(async (use) => (await remembered(use))?.fingerprint);

  let started = 0;
  const run = async (condition: Condition, plain?: Reference): Promise<Replayed> => {
    const { name, variation, chaos, engine } = condition;
    onProgress?.(`${name} (${++started} of ${plan.conditions.length})`);
    const sizeOf = (one: Scenario) => targetFor(one, target).browser.viewport;

    const probe = new Probe({
      subjects,
      masker,
      wordsVary: variation === 'locale',
      sizes: variation === 'viewport' ? [sizeOf(scenario), sizeOf(condition.scenario)] : undefined,
    });
    const sessions = probe.listeningTo(runtime.sessions ?? NEW_SESSIONS);
    const own = engine ? await inBrowser(engine, runtime) : runtime;
    const record = await replay(condition.scenario, own, { probe, chaos, sessions });
    const { trace } = probe;
    noteFailureBetweenSteps(trace, record, target.root);
    const reference = plain ?? (await storedReference(trace, key, target.url, history, remembered));
    const looksAlike = variation === 'fresh' || variation === 'slow';
    const diagnosis = diagnose({ trace, reference, looksAlike }, variation);
    return { condition, probe, record, diagnosis };
  };

  const [first, ...others] = plan.conditions;
  const plain = await run(first);
  const reference = plainReference(plain.probe.trace);
  // A flow that fails as it is would fail alike under every condition.
  const failsAsItIs = plain.diagnosis.hasFailed;
  const columns = [
    plain,
    ...(await inTurns(failsAsItIs ? [] : others, lanesFor(plain, runtime), (condition) =>
      run(condition, reference),
    )),
  ];
  // With no help from the probe, a flow that needed some would fail whatever its writes got.
  const isSound = plain.probe.trace.visits.every(({ stumbles }) => stumbles.length === 0);
  const refusals =
    plan.writes !== 'off' && isSound ? await refuseWrites(columns, plain, means) : undefined;

  const flowText = refusals?.some(({ check }) => check)
    ? await selectors.read(fileOf(scenario.at))
    : '';
  const writes = refusals?.map(
    ({ write, outcome, failedAt = null, check = null }): CheckedWrite => ({
      file: fileOf(write.visit.at),
      line: write.visit.at.line,
      request: write.call.name,
      outcome,
      failedAt,
      check,
      anchor: check && anchorIn(flowText, scenario.at.line, write.position),
    }),
  );
  const found = {
    conditions: columns.map(({ condition: { name, description, advisory }, diagnosis }) => {
      const findings = diagnosis.signs.map(
        ({
          cause,
          visit,
          at = visit?.at,
          text,
          evidence = [],
          advice = null,
          isAdvice = false,
        }): Finding => ({
          cause,
          file: at ? fileOf(at) : null,
          line: at?.line ?? null,
          text,
          evidence,
          advice,
          advisory: advisory || isAdvice,
        }),
      );
      const fault = findings.find(
        ({ cause }, at) => cause !== 'selector' && !diagnosis.signs[at]?.isAdvice,
      );
      const failure = fault ? `${fault.line ? `Line ${fault.line}: ` : ''}${fault.text}` : null;
      return { name, description, advisory, failure, findings };
    }),
    selectors: await Promise.all(
      subjects.all.values().map((subject) => rowOf(subject, columns, target.root, selectors)),
    ),
    writes: writes ?? null,
  };
  const unreached = failsAsItIs ? plain.record.unreached.length : 0;
  const untried = [
    failsAsItIs && others.length > 0 && 'It fails as it is, so no other condition was tried.',
    unreached > 0 && `${counted(unreached, 'later step')} did not run.`,
    plan.writes !== 'off' &&
      !isSound &&
      !failsAsItIs &&
      'No write was refused, as the flow must pass first.',
    plan.unsupported.length > 0 && `This target cannot vary ${listed(plan.unsupported)}.`,
    writes?.some(({ outcome, failedAt }) => outcome === 'not tried' && failedAt !== null) &&
      'Not every write could be judged, as the flow also fails with no error. It may need a `cleanup` for what it leaves behind.',
    (writes?.length ?? 0) > MOST_WRITES && `Only the first ${MOST_WRITES} writes were refused.`,
    rows.length > 1 && `Only the first of ${rows.length} data rows was tried.`,
  ];
  const check = masker.data<StabilityCheck>({
    scenario: scenario.name,
    file: fileOf(scenario.at),
    checkedAt: epochSeconds(),
    version: versionOf(rows),
    ok:
      found.conditions.every(({ findings }) => findings.every(({ advisory }) => advisory)) &&
      (plan.writes !== 'counts' || (writes ?? []).every(({ outcome }) => outcome === 'noticed')),
    summary: summaryOf(found),
    untried: untried.filter((line) => typeof line === 'string'),
    ...found,
  });
  await history.saveCheck(target.name, key, Masker.serialise(check, JSON.stringify));
  return check;
}

async function inBrowser(engine: Engine, runtime: Runtime): Promise<Runtime> {
  const { name, browser } = runtime.target;
  const other = { ...browser, engines: [engine], path: undefined, attach: undefined };
  const target = { ...runtime.target, browser: other };
  const backend = await runtime.startSibling?.({
    ...target,
    name: `${name} in ${engine}`,
    server: undefined,
  });
  if (!backend) throw new UserError(`${engine} cannot be started here.`);
  return { ...runtime, target, backend };
}

/** Such as that of the launch, or of an error page that no step looked at. */
function noteFailureBetweenSteps(trace: Trace, record: ScenarioRecord, root: string): void {
  const hasStumbled = trace.visits.some(({ stumbles }) => stumbles.some(({ cure }) => !cure));
  if (record.ok || hasStumbled) return;
  const { file, line, reason } = failureOf(record);
  const { end: scene } = trace;
  trace.visits.push({
    key: '',
    at: { file: path.resolve(root, file), line, column: 1 },
    action: '',
    isAction: true,
    timeoutSeconds: Infinity,
    uses: [],
    stumbles: [{ at: scene?.at ?? Date.now(), reason, uses: [], scene }],
  });
}

/** Whether a replay needs no screen of the user's, and reaches the app only by the requests in its log. */
function isContained({ condition: { scenario }, probe }: Replayed, runtime: Runtime): boolean {
  const { headless, attach } = runtime.target.browser;
  return (
    runtime.backend.engine !== undefined &&
    !runtime.sessions &&
    headless &&
    !attach &&
    probe.trace.isLogWhole &&
    !(scenario.lock ?? scenario.signIn ?? scenario.targets ?? pastes(scenario)) &&
    addOnsUsedBy([scenario]).length === 0 &&
    !allSteps(scenario).some(({ value }) => value.email ?? runsCode(value))
  );
}

/** Replays can share the app only if they change nothing in it. */
function lanesFor(plain: Replayed, runtime: Runtime): number {
  const isReadOnly = !plain.probe.trace.calls.some(({ isWrite }) => isWrite);
  return isContained(plain, runtime) && isReadOnly ? availableParallelism() : 1;
}

/** `slow` runs alone, as others beside it would make it slower than it says. */
async function inTurns<Result>(
  conditions: Condition[],
  lanes: number,
  run: (condition: Condition) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const shared = conditions.entries().filter(([, { chaos }]) => !chaos);
  const drain = async (): Promise<void> => {
    for (const [at, condition] of shared) results[at] = await run(condition);
  };
  const ends = await Promise.allSettled(Array.from({ length: lanes }, drain));
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
  for (const [at, condition] of conditions.entries())
    if (condition.chaos) results[at] = await run(condition);
  return results;
}

async function refuseWrites(
  columns: Replayed[],
  plain: Replayed,
  { runtime, onProgress }: CheckMeans,
): Promise<Refusal[]> {
  const { condition, probe, record } = plain;
  const shaky = new Set(
    columns
      .filter((column) => column.condition.variation === 'fresh')
      .flatMap(({ probe }) => probe.trace.visits.filter(({ stumbles }) => stumbles.length > 0))
      .map(({ at }) => at.line),
  );
  const refusing = new RefusedWrites(condition.scenario, runtime, probe.trace);
  const writes = writesIn(probe.trace, record);
  const tried = writes.slice(0, MOST_WRITES);
  // A cleanup must have run before the next replay starts.
  const mayOverlap = isContained(plain, runtime) && condition.scenario.cleanup.length === 0;
  const refusals = await refusing.tryAll(tried, shaky, mayOverlap ? record : undefined, (at) =>
    onProgress?.(`write ${at + 1} of ${tried.length}`),
  );
  for (const write of writes.slice(MOST_WRITES)) refusals.push({ write, outcome: 'not tried' });
  const unnoticed = refusals.filter(({ outcome }) => outcome === 'unnoticed');
  if (unnoticed.length > 0) {
    onProgress?.('the checks that would notice');
    await refusing.findChecks(unnoticed);
  }
  return refusals;
}

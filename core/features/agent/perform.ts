// Carrying out what an agent asks for, as one step or as a flow.
import path from 'node:path';
import { scenarioOf, StaleRef, type Outcome, type Pilot } from '../record/index.ts';
import { keptRun } from '../../services/runtime/kept-run.ts';
import { UserError } from '../../base/errors.ts';
import { failureOf, type ScenarioRecord } from '../../engine/evidence/manifest.ts';
import type { History } from '../../results/history/history.ts';
import { HTML_NAME } from '../../results/reports/names.ts';
import { artifactName } from '../../results/reports/outcome.ts';
import type { RunPlan } from '../../engine/run/plan.ts';
import { replay, type Runtime } from '../../engine/run/replay.ts';
import type { StepOptions, StepResult } from '../../engine/session/session.ts';
import { openStep, runsCode, type Step } from '../../language/steps/step.ts';
import { allSteps, NO_HOOKS, type Scenario } from '../../language/scenario/scenario.ts';
import type { Answer } from './request.ts';
import type { Intent } from './verbs.ts';

export const FLOW_SECONDS = 120;
const FILMED_START: Step = { relaunch: {}, capture: ['video'] };

/** A selector would find a look-alike that has just taken the element's place. */
function heldTo({ refs }: Intent, step: Step, pilot: Pilot): StepOptions['onFound'] {
  const [ref] = refs;
  if (ref === undefined || openStep(step).definition.isCheck || step.scroll || refs.length > 1)
    return undefined;
  const meant = pilot.seenAs(ref).element.ref;
  let isFirst = true;
  return async (_site, { ref: found }) => {
    if (isFirst && found !== meant) throw new StaleRef(ref);
    isFirst = false;
  };
}

export async function performOne(intent: Intent, pilot: Pilot, runtime: Runtime): Promise<Outcome> {
  const { session } = pilot;
  if (intent.refs.length > 0) await pilot.read();
  const step = await intent.stepFor(pilot);
  const needsRunner =
    step.use ?? openStep(step).definition.nested ?? session.target.hooks.interrupts[0];
  if (needsRunner || runsCode(step)) return runIntents([intent], pilot, runtime);
  const options = { signal: runtime.signal, onFound: heldTo(intent, step, pilot) };
  return pilot.perform(step, (one) => session.execute(one, options));
}

/** Leave to drive an app is no leave to run code, which could read its secrets or the machine's files. */
function refuseCode(scenario: Scenario): void {
  const found = allSteps({ ...scenario, ...NO_HOOKS }).find(({ value }) => runsCode(value));
  if (found)
    throw new UserError(
      `An \`${openStep(found.value).action}\` step runs code, which an agent's command may not.`,
      'put it in a scenario file, or in the hooks of the config',
    );
}

/** Through the runner, in the live session. It keeps the steps before the first that fails. */
async function runIntents(
  intents: Intent[],
  pilot: Pilot,
  runtime: Runtime,
  more: Partial<RunPlan> = {},
): Promise<Outcome & { passed: number; record: ScenarioRecord }> {
  const { session } = pilot;
  const steps: Step[] = [];
  for (const intent of intents) steps.push(await intent.stepFor(pilot));
  // The app has had its set-up, and stays open afterwards.
  const { target } = runtime;
  const bare = {
    ...target,
    prelude: undefined,
    signIn: undefined,
    hooks: { ...target.hooks, setup: [], cleanup: [] },
  };
  const scenario = await scenarioOf('Flow', steps, bare);
  refuseCode(scenario);
  const results = new Map<number, StepResult>();
  const execute = async (written: Step, options: StepOptions): Promise<StepResult> => {
    const { position = -1, groups = [] } =
      scenario.steps.find(({ value }) => value === written) ?? {};
    const intent = groups.length === 0 ? intents[position] : undefined;
    let [step, { onFound }] = [written, options];
    if (intent?.refs.length && !openStep(written).definition.nested) {
      await pilot.read();
      step = steps[position] = await intent.stepFor(pilot);
      onFound = heldTo(intent, step, pilot);
    }
    const result = await session.execute(step, { ...options, onFound });
    results.set(intent ? position : -1, result);
    return result;
  };
  // A flow that runs out of time still has its record.
  const signal = new AbortController().signal;
  const record = await replay(
    scenario,
    { ...runtime, bindings: session.bindings, signal },
    {
      ...more,
      signal: runtime.signal,
      holdsOnFailure: true,
      knownVars: [...session.vars.keys()],
      sessions: { acquire: async () => session, release: async () => {} },
      probe: { execute: ({ step }, _session, options) => execute(step, options) },
    },
  );
  const failed = record.steps.find(({ ok }) => !ok)?.position;
  const reached = Math.max(0, ...record.steps.map(({ position = -1 }) => position + 1));
  const passed = record.ok ? steps.length : (failed ?? reached);
  for (const [at, step] of steps.slice(0, passed).entries())
    pilot.keep(step === FILMED_START ? { relaunch: {} } : step, results.get(at)?.target);
  const isUncertain = results.values().some((result) => result.isUncertain);
  const status = record.ok ? 'ok' : isUncertain ? 'uncertain' : 'failed';
  return { status, reason: record.ok ? null : failureOf(record).reason, passed, record };
}

export interface FlowOrder {
  intents: Intent[];
  video: boolean;
  seconds: number;
  /** How a file is named to whoever asked. */
  shown: (file: string) => string;
}

/** One unnamed scenario in the session, with the usual report. */
export async function performFlow(
  flow: FlowOrder,
  pilot: Pilot,
  runtime: Runtime,
  history: History,
): Promise<Answer> {
  const { video, seconds, shown } = flow;
  const intents = [
    ...(video ? [{ refs: [], stepFor: async () => FILMED_START }] : []),
    ...flow.intents,
  ];
  await pilot.read();
  for (const intent of intents) await intent.stepFor(pilot);
  const overtime = new AbortController();
  const timer = setTimeout(
    () =>
      overtime.abort(new UserError(`The flow took more than ${seconds} s.`, 'a longer --timeout')),
    seconds * 1000,
  );
  const signal = AbortSignal.any([runtime.signal, overtime.signal]);
  const { directory, ...kept } = await keptRun(runtime.target.root, history);
  const { status, reason, record, ...ran } = await runIntents(
    intents,
    pilot,
    { ...runtime, signal },
    { ...kept, sourceName: 'flow', keep: runtime.target.keep },
  ).finally(() => clearTimeout(timer));
  if (video) pilot.screen.forgetAll();

  const passed = Math.max(ran.passed - Number(video), 0);
  const film = artifactName(record.artifacts, 'video');
  const lost =
    record.skipped_captures?.find(({ kind }) => kind === 'video')?.reason ?? 'it did not start';
  const recording = video
    ? film
      ? { ok: true, file: shown(path.join(directory, film)) }
      : { ok: false, reason: lost }
    : undefined;
  const report = shown(path.join(directory, HTML_NAME));
  const text = [
    `${status} ${passed}/${flow.intents.length} ${record.duration_s.toFixed(1)}s${recording?.ok ? ` video ${recording.file}` : ''}`,
    ...(reason === null ? [] : [`step ${passed + 1}: ${reason}`, `report ${report}`]),
    ...(recording?.ok === false ? [`recording failed: ${lost}`] : []),
  ];
  const details = { passed, steps: flow.intents.length, reason, report, recording };
  return {
    status: status === 'ok' && recording?.ok === false ? 'failed' : status,
    text: text.join('\n'),
    details,
  };
}

// Short runs in the app as it stands, which give no verdict and keep nothing.
import { explainError, UserError } from '../../base/errors.ts';
import type { ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { runScenarios } from '../../engine/run/run.ts';
import { addOnsUsedBy } from '../../engine/session/add-ons.ts';
import { type Scenario, upTo, withoutOpening } from '../../language/scenario/scenario.ts';
import { bindingsFor, meansFor, type StudioParts } from './means.ts';
import type { Playhead } from './playhead.ts';
import { expandFlow } from './runnable.ts';

/** Opens the session of that entry of `targets`, with its sign-in. */
export async function openParty(
  name: string,
  parts: StudioParts,
  playhead: Playhead,
  signal: AbortSignal,
): Promise<void> {
  const { store, live } = parts;
  const value = { sleep: { seconds: 0.001, reason: 'It only opens the app' }, target: name };
  const madeFrom = (row: Scenario): Scenario => ({
    ...upTo(row, -1),
    interrupts: [],
    steps: [{ value, at: row.at, lastLine: row.at.line }],
  });
  store.set({ replaying: `Opening the app for ${name}` });
  const record = await runAside(madeFrom, parts, playhead, { signal, pauses: true }).finally(() =>
    store.set({ replaying: null }),
  );
  const failure = record?.steps.find(({ ok }) => !ok)?.reason ?? record?.failure;
  if (!failure || (live.sessions.held?.(name) && record?.steps.at(-1)?.action === 'sleep')) return;
  await live.closeParty(name);
  throw new UserError(failure);
}

/** Runs the cleanup that a failure, a pause or a recording has put off. */
export async function runOwedCleanup(
  parts: StudioParts,
  playhead: Playhead,
  signal: AbortSignal,
): Promise<void> {
  const { store, live } = parts;
  if (!playhead.owesCleanup || !live.own) return;
  playhead.owesCleanup = false;
  const [{ replaying }, hasWritten] = [store.state, live.changingRequests.size > 0];
  const madeFrom = (now: Scenario): Scenario | undefined => {
    // With values that were edited since, it could remove what the run never made.
    const { started = now } = playhead;
    const isSameRow = JSON.stringify(started.row) === JSON.stringify(now.row);
    const row = started.cleanup.length === 0 && isSameRow ? now : withoutOpening(started);
    const cleanup = row.cleanup
      .filter(({ on }) => on !== 'success')
      .map(({ steps }) => ({ on: 'always' as const, steps }));
    if (cleanup.length + addOnsUsedBy([row]).length === 0) return undefined;
    store.set({ replaying: 'Cleaning up' });
    return { ...row, steps: [], expect: [], cleanup };
  };
  const fault = await runAside(madeFrom, parts, playhead, { signal }).then(faultOf, explainError);
  store.set({ replaying });
  // A device's requests may go unseen.
  if (fault && !signal.aborted && (hasWritten || live.own?.app().device))
    store.report(
      new UserError(`The cleanup did not finish, so data may be left in the app. ${fault}`),
    );
}

function faultOf(record: ScenarioRecord | undefined): string | null | undefined {
  if (!record?.steps.length) return record?.failure;
  const failed = record.steps.find(({ reason }) => reason);
  return failed && `${failed.title}: ${failed.reason}`;
}

/** The scenario is made from the row that the playhead stands in. */
async function runAside(
  madeFrom: (row: Scenario) => Scenario | undefined,
  parts: StudioParts,
  playhead: Playhead,
  { signal, pauses }: { signal: AbortSignal; pauses?: boolean },
): Promise<ScenarioRecord | undefined> {
  const { store, workspace, live } = parts;
  const rows = await expandFlow(workspace.requireProject(), workspace.requireFlow());
  const scenario = madeFrom(withoutOpening(rows[playhead.row] ?? rows[0]));
  const bindings = scenario && (await bindingsFor([scenario], parts));
  if (!scenario || !bindings || !live.backend) return undefined;
  const { scenarios } = await runScenarios({
    ...meansFor(parts, live.backend, bindings, signal),
    runId: '',
    kind: 'verify',
    sourceName: '',
    scenarios: [scenario],
    backends: [live.backend],
    keep: 'none',
    listeners: [],
    onListenerError: store.report,
    knownVars: [...live.requireOwn().vars.keys()],
    sessions: live.sessionsGoingOn(),
    pauses,
  });
  return scenarios[0];
}

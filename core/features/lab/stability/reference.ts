// What a replay is compared with.
import type { History, StoredFingerprint } from '../../../results/history/history.ts';
import { errorsOf, requestsOf } from '../../../results/history/attempt.ts';
import type { Use } from '../../../engine/run/selector-probe.ts';
import { callsIn } from './calls.ts';
import { addressIn, pathOf, type Reference, stepKeys, type Trace } from './trace.ts';

export function plainReference(plain: Trace): Reference {
  const addresses = plain.visits.flatMap(({ key, scene }) => {
    const address = addressIn(scene);
    return address === undefined ? [] : [[key, address] as const];
  });
  const { calls, errors } = plain;
  return { name: 'the plain replay', calls, errors, addresses: new Map(addresses), plain };
}

/** The last stored run that got past the step at which the replay failed, if its folder is there. */
export async function storedReference(
  { visits }: Trace,
  key: string,
  appUrl: string,
  history: History,
  remembered: (use: Use) => Promise<StoredFingerprint | undefined>,
): Promise<Reference | undefined> {
  const failed = visits.find(({ stumbles }) => stumbles.length > 0);
  const use = failed?.stumbles[0]?.uses[0] ?? visits.flatMap(({ uses }) => uses).at(-1);
  const uuid = use && (await remembered(use))?.runUuid;
  const run = uuid === undefined ? undefined : await history.get(uuid);
  const record = run?.manifest.scenarios.find((one) => one.key === key && one.status === 'passed');
  if (!run || !record) return undefined;
  const attempt = { runId: run.manifest.runId, directory: run.directory, record };
  const log = await requestsOf(attempt);
  if (!log) return undefined;

  const keyFor = stepKeys();
  const inputs = record.steps.map(({ title, action, started_at: at }) => ({
    key: keyFor(title),
    action,
    inputAt: action === 'assert' || action === 'wait' ? undefined : at * 1000,
  }));
  const addresses = new Map<string, string>();
  for (const visit of failed ? visits : []) {
    const stored = visit.uses[0] && (await remembered(visit.uses[0]));
    const url = stored?.runUuid === uuid ? stored?.fingerprint.screen.url : undefined;
    if (url) addresses.set(visit.key, pathOf(url));
  }
  const generated = record.steps.flatMap((step) => step.generated ?? []);
  return {
    name: 'the last run that passed',
    calls: callsIn(log, inputs, appUrl, generated),
    errors: (await errorsOf(attempt)) ?? [],
    addresses,
  };
}

import path from 'node:path';
import type { Target } from '../../project/target.ts';
import type { Backend } from '../driver.ts';
import type { RunListener } from '../evidence/events.ts';
import type { ScenarioRecord } from '../evidence/manifest.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import type { Bindings } from '../session/bindings.ts';
import type { RunPlan } from './plan.ts';
import { runScenarios } from './run.ts';

/** An app that is ready to be run against, as often as an analysis needs. */
export interface Runtime extends Pick<RunPlan, 'sessions' | 'manualSignIn' | 'startSibling'> {
  target: Target;
  backend: Backend;
  bindings: Bindings;
  masker: Masker;
  signal: AbortSignal;
  listeners?: RunListener[];
}

/** Runs one scenario, and unless `more` has listeners, stores nothing. It throws when cancelled. */
export async function replay(
  scenario: Scenario,
  { backend, listeners = [], ...means }: Runtime,
  more: Partial<RunPlan> = {},
): Promise<ScenarioRecord> {
  const { scenarios } = await runScenarios({
    runId: '',
    kind: 'verify',
    sourceName: path.basename(scenario.at.file),
    // In quarantine a failure would count as a pass.
    scenarios: [{ ...scenario, quarantine: undefined }],
    backends: [backend],
    keep: 'none',
    onListenerError: (error) => {
      throw error;
    },
    ...means,
    ...more,
    listeners: [...listeners, ...(more.listeners ?? [])],
  });
  means.signal.throwIfAborted();
  const [record] = scenarios;
  if (!record) throw new Error('The scenario did not run.');
  return record;
}

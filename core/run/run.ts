import { randomUUID } from 'node:crypto';
import { version } from '../../package.json';
import type { RunEvent } from '../evidence/events.ts';
import { type Manifest, MANIFEST_VERSION, type ScenarioRecord } from '../evidence/manifest.ts';
import type { RunPlan } from './plan.ts';
import { allSteps, literalCredentials } from './preflight.ts';
import { epochSeconds, executedYaml, hashOf, secondsSince } from './records.ts';
import { ScenarioRun } from './run-scenario.ts';

/** Runs the scenarios in order. The Studio and the CLI both get their verdicts here. */
export async function runScenarios(plan: RunPlan): Promise<Manifest> {
  const { runId, scenarios, masker, bindings } = plan;
  const emit = async (event: RunEvent): Promise<void> => {
    for (const listener of plan.listeners) {
      try {
        await listener(event);
      } catch (error) {
        plan.onListenerError(error);
      }
    }
  };
  const secrets = bindings.secretValues(scenarios.flatMap(allSteps)).values();
  for (const secret of [...secrets, ...scenarios.flatMap(literalCredentials)]) masker.learn(secret);

  const started = epochSeconds();
  await emit({ type: 'runStarted', runId, scenarios: scenarios.length });
  const records: ScenarioRecord[] = [];
  for (const [position, scenario] of scenarios.entries()) {
    records.push(await new ScenarioRun(scenario, position, plan, emit).run());
  }

  const yaml = executedYaml(scenarios, masker);
  await emit({ type: 'evidence', file: { name: 'scenario.yaml', content: yaml } });
  const manifest: Manifest = {
    schemaVersion: MANIFEST_VERSION,
    uuid: randomUUID(),
    runId,
    target: plan.target.name,
    kind: plan.kind,
    ok: records.every(({ ok }) => ok),
    backend: plan.backend.name,
    sourceName: plan.sourceName,
    started_at: started,
    duration_s: secondsSince(started),
    provenance: { scenarioHash: hashOf(yaml), toolVersion: version },
    scenarios: records,
  };
  await emit({ type: 'runFinished', manifest });
  return manifest;
}

import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { version } from '../../../package.json';
import { gitStateOf } from '../../base/git.ts';
import { portablePath } from '../../base/files.ts';
import type { RunEvent } from '../evidence/events.ts';
import {
  type Manifest,
  MANIFEST_VERSION,
  matrixOf,
  type ScenarioRecord,
  type Stub,
} from '../evidence/manifest.ts';
import type { Masked } from '../evidence/masking/masked.ts';
import { SCENARIOS_NAME } from '../evidence/run-folder.ts';
import { isInQuarantine } from '../../language/scenario/quarantine.ts';
import { learnSecrets } from './credentials.ts';
import { jobsOf, pastes, schedule } from './jobs.ts';
import type { Job, RunPlan, Worker } from './plan.ts';
import {
  epochSeconds,
  executedYaml,
  hashOf,
  maskedIfAny,
  scenarioKey,
  secondsSince,
} from './records.ts';
import { runPasses } from '../evidence/verdict.ts';
import { Remasking } from './capture/remasking.ts';
import { ScenarioRun } from './run-scenario.ts';
import type { SignIns } from './sign-in.ts';

/** Runs the scenarios. The Studio and the CLI both get their verdicts here. */
export async function runScenarios(given: RunPlan): Promise<Manifest> {
  const plan = { ...given, masker: given.masker.with(given.target.redact) };
  const { runId, masker, target, shard, description } = plan;
  const emit = async (event: RunEvent): Promise<void> => {
    for (const listener of plan.listeners) {
      try {
        await listener(event);
      } catch (error) {
        plan.onListenerError(error);
      }
    }
  };
  learnSecrets(plan.scenarios, target, plan.bindings, given.masker);
  const { scenarios, jobs } = jobsOf(plan);
  const git = plan.part ? undefined : gitStateOf(target.root);

  const blank: Manifest = {
    schemaVersion: MANIFEST_VERSION,
    uuid: randomUUID(),
    runId,
    target: target.name,
    kind: plan.kind,
    ok: false,
    backend: plan.backends[0]?.name ?? '',
    sourceName: plan.sourceName,
    description: description === undefined ? undefined : masker.text(description),
    shard,
    chaos: plan.chaos && { seed: plan.chaos.seed },
    advisory: plan.explorer && true,
    usage: plan.explorer?.usage,
    isolated: target.browser.attach ? false : undefined,
    reused_server: maskedIfAny(plan.reusedServer, masker),
    touch_markers: plan.touchMarkers,
    started_at: epochSeconds(),
    duration_s: 0,
    provenance: { scenarioHash: '', toolVersion: version },
    matrix: undefined,
    scenarios: [],
  };
  const stubs = jobs.map(({ scenario, sid, backend }): Stub => {
    const own = masker.with(scenario.redact);
    return {
      scenario: own.text(scenario.name),
      key: scenarioKey(scenario, target, own),
      sid,
      file: portablePath(target.root, path.resolve(scenario.at.file)),
      line: scenario.at.line,
      engine: backend.variant ?? backend.engine,
    };
  });
  await emit({ type: 'runStarted', scenarios: jobs.length, stubs, blank });
  const workers: (Worker & { previous: Masked | null })[] = [];
  const remasking = new Remasking(masker, emit);
  let isHeld = false;
  // Browsers with windows all use the system's clipboard.
  const { headless, attach } = target.browser;
  const sharesClipboard =
    target.platform === 'web' && (!headless || attach) && scenarios.some(pastes);
  const results = await schedule(
    jobs,
    sharesClipboard ? 1 : (plan.workers ?? 1),
    async (job, index) => {
      if (isHeld) return [];
      const worker = (workers[index] ??= {
        index,
        emit,
        remasking,
        signIns: plan.part?.signIns ?? (new Map() as SignIns),
        previous: null,
      });
      const { known } = masker;
      const record = { ...(await runWithRetries(job, plan, worker)), previous: worker.previous };
      const knownAtEnd = masker.known;
      const scenario = await remasking.apply(record, known);
      worker.previous = scenario.key;
      await emit({ type: 'scenarioFinished', scenario });
      isHeld = plan.holdsOnFailure === true && !scenario.ok;
      return [{ scenario, known: knownAtEnd }];
    },
  );
  const yaml = executedYaml(scenarios, masker);
  const records = [];
  for (const { scenario, known } of results.flat())
    records.push(await remasking.apply(scenario, known));

  await emit({ type: 'evidence', file: { name: SCENARIOS_NAME, content: yaml } });
  const manifest: Manifest = {
    ...blank,
    ok: runPasses(records),
    duration_s: secondsSince(blank.started_at),
    provenance: {
      scenarioHash: hashOf(yaml),
      suiteHash: shard && hashOf(placesOf(plan)),
      toolVersion: version,
      ...(await git),
      configSource: plan.configSource,
    },
    matrix: matrixOf(records),
    scenarios: records,
  };
  await emit({ type: 'runFinished', manifest });
  return manifest;
}

function placesOf({ scenarios, target, masker }: RunPlan): Masked {
  const places = scenarios.map(
    ({ at }) => `${portablePath(target.root, path.resolve(at.file))}:${at.line}`,
  );
  return masker.text(places.join('\n'));
}

async function runWithRetries(job: Job, plan: RunPlan, worker: Worker): Promise<ScenarioRecord> {
  const earlier: ScenarioRecord[] = [];
  for (;;) {
    const sid = earlier.length > 0 ? `${job.sid}-retry${earlier.length}` : job.sid;
    const attempt = new ScenarioRun({ ...job, sid }, plan, worker);
    const record = { ...(await attempt.run()), attempt: earlier.length + 1 };
    const mayRetry =
      earlier.length < (plan.retries ?? 0) && !attempt.wasRefused && !plan.signal.aborted;
    if (!record.ok && mayRetry) {
      earlier.push(record);
      continue;
    }
    if (earlier.length > 0) record.earlier_attempts = earlier;
    const { quarantine } = job.scenario;
    const isExcused = isInQuarantine(quarantine) && !plan.signal.aborted;
    if (record.ok && earlier.length > 0)
      return { ...record, status: 'flaky', ok: isExcused || (plan.allowFlaky ?? false) };
    if (record.ok || !isExcused) return record;
    return {
      ...record,
      status: 'quarantined',
      ok: true,
      skip_reason: plan.masker.text(quarantine?.reason ?? ''),
    };
  }
}

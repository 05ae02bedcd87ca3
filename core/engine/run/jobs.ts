// Which scenario runs on what, and when.
import { deviceSettingsFor } from '../../project/config/device-settings.ts';
import { slug } from '../../base/files.ts';
import type { Target } from '../../project/target.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import { allSteps, type Scenario } from '../../language/scenario/scenario.ts';
import type { Engine } from '../../language/scenario/settings.ts';
import { spellKeys } from '../../language/steps/schema/key-names.ts';
import type { Job, RunPlan } from './plan.ts';

/** The target as the scenario's preconditions change it. */
export function targetFor(scenario: Scenario, target: Target): Target {
  const { kind, ...settings } = scenario.preconditions?.runsOn?.browser ?? {};
  const engines: Engine[] = kind ? [kind].flat() : target.browser.engines;
  return {
    ...target,
    browser: { ...target.browser, ...settings, engines },
    device: deviceSettingsFor(scenario, target.device, target.platform),
  };
}

/** For when something stronger than the scenario names the browser. */
export function withoutEngines(scenario: Scenario): Scenario {
  const { runsOn } = scenario.preconditions ?? {};
  if (!runsOn?.browser?.kind) return scenario;
  const browser = { ...runsOn.browser, kind: undefined };
  return {
    ...scenario,
    preconditions: { ...scenario.preconditions, runsOn: { ...runsOn, browser } },
  };
}

const PASTE_KEYS = /^((ControlOrMeta|Control|Meta|Shift|Alt)\+)+(Key)?V$|^Shift\+Insert$|\$\{/i;

export function pastes(scenario: Scenario): boolean {
  return allSteps(scenario).some(({ value: { paste, press = '' } }) => {
    const keys = typeof press === 'string' ? press : press.keys;
    return paste !== undefined || PASTE_KEYS.test(keys.includes('${') ? keys : spellKeys(keys));
  });
}

export function asserts(scenario: Scenario, kind: string): boolean {
  return allSteps(scenario).some(({ value }) => JSON.stringify(value).includes(`"${kind}":{`));
}

export function folderName({ name, redact }: Scenario, position: number, masker: Masker): string {
  return `${String(position).padStart(2, '0')}-${slug(masker.with(redact).text(name)) || 'scenario'}`;
}

/** The scenarios of this shard, and the runs of each. */
export function jobsOf({
  scenarios: suite,
  shard,
  part,
  backends,
  target,
  masker,
  repeat = 1,
}: RunPlan): { scenarios: Scenario[]; jobs: Job[] } {
  const share = [...suite.entries()].filter(
    ([position]) => !shard || position % shard.total === shard.index - 1,
  );
  const jobs = share.flatMap(([position, scenario], yamlIndex) => {
    const own = targetFor(scenario, target);
    const name = folderName(scenario, (part?.position ?? 0) + position, masker);
    const isMatrix = backends.length > 1;
    return backends
      .filter(
        (backend) =>
          !isMatrix ||
          (backend.serves?.(own) ??
            own.browser.engines.some((engine) => engine === backend.engine)),
      )
      .flatMap((backend) =>
        Array.from({ length: repeat }, (_, round) => {
          const sid = `${isMatrix ? `${backend.variant ?? backend.engine}/` : ''}${name}${repeat > 1 ? `-run${round + 1}` : ''}`;
          return { scenario, backend, sid, yamlIndex };
        }),
      );
  });
  return { scenarios: share.map(([, scenario]) => scenario), jobs };
}

/** Hands the jobs out in order. One whose lock is held lets later ones go first. */
export async function schedule<Result>(
  jobs: Job[],
  workers: number,
  work: (job: Job, worker: number) => Promise<Result>,
): Promise<Result[]> {
  const waiting = new Map(jobs.entries());
  const held = new Map<string | undefined, Promise<unknown>>();
  const results: Result[] = [];
  const drain = async (worker: number): Promise<void> => {
    while (waiting.size > 0) {
      const next = waiting.entries().find(([, { scenario }]) => !held.has(scenario.lock));
      if (!next) {
        await Promise.race(held.values());
        continue;
      }
      const [at, job] = next;
      const { lock } = job.scenario;
      waiting.delete(at);
      const running = work(job, worker).finally(() => held.delete(lock));
      if (lock !== undefined) held.set(lock, running);
      results[at] = await running;
    }
  };
  await Promise.all(
    Array.from({ length: Math.min(workers, jobs.length) }, (_, worker) => drain(worker)),
  );
  return results;
}

// Which scenario runs on what, and when.
import type { Target } from '../config/target.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { Engine } from '../scenario/settings.ts';
import type { Job, RunPlan } from './plan.ts';

/** A name that every file system takes. */
export function slug(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? [];
  return [...words.join('-')].slice(0, 48).join('').replace(/-$/, '');
}

/** The target as the scenario's preconditions change it. */
export function targetFor({ preconditions }: Scenario, target: Target): Target {
  const { kind, ...settings } = preconditions?.runsOn?.browser ?? {};
  const engines: Engine[] = kind ? [kind].flat() : target.browser.engines;
  return { ...target, browser: { ...target.browser, ...settings, engines } };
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

/** The scenarios of this shard, and the runs of each. */
export function jobsOf({
  scenarios: suite,
  shard,
  backends,
  target,
  masker,
  repeat = 1,
}: RunPlan): { scenarios: Scenario[]; jobs: Job[] } {
  const own = [...suite.entries()].filter(
    ([position]) => !shard || position % shard.total === shard.index - 1,
  );
  const jobs = own.flatMap(([position, scenario], yamlIndex) => {
    const { engines } = targetFor(scenario, target).browser;
    const name = `${String(position).padStart(2, '0')}-${slug(masker.with(scenario.redact).text(scenario.name)) || 'scenario'}`;
    const isMatrix = backends.length > 1;
    return backends
      .filter(({ engine }) => !isMatrix || (engine && engines.includes(engine)))
      .flatMap((backend) =>
        Array.from({ length: repeat }, (_, round) => {
          const sid = `${isMatrix ? `${backend.engine}/` : ''}${name}${repeat > 1 ? `-run${round + 1}` : ''}`;
          return { scenario, backend, sid, yamlIndex };
        }),
      );
  });
  return { scenarios: own.map(([, scenario]) => scenario), jobs };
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

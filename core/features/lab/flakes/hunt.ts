// Searches seeds for one that breaks a flow, shrinks it to one delay, and finds the wait that cures it.
import path from 'node:path';
import { portablePath } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import { fixedPathRegex } from '../../../language/element/ranking/volatility.ts';
import { failureOf, type ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import { gist } from '../../../results/reports/text.ts';
import { Chaos, type Delay } from '../../../engine/run/chaos.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import type { LocatedStep, Scenario } from '../../../language/scenario/scenario.ts';
import { openStep, type Step } from '../../../language/steps/step.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';

/** A seed must fail, and a cure pass, this often in a row. */
const CONFIRMATIONS = 3;

export interface Hunt {
  scenario: string;
  seedsTried: number;
  seed: number | null;
  failure: string | null;
  /** The fewest of the seed's delays that still break the flow. */
  delays: Delay[];
  /** 1 when the flow breaks without a slow CPU too. */
  cpuSlowdown: number;
  /** A step that makes the flow pass under the seed, and the written step that it goes before or after. */
  cure: { step: Step; file: string; line: number; place: 'before' | 'after' } | null;
}

export async function hunt(
  scenario: Scenario,
  runtime: Runtime,
  seeds: number,
  onProgress: (activity: string) => void,
): Promise<Hunt> {
  const { target } = runtime;
  // Keeping evidence takes time, so a seed only repeats in `run` if the hunt spends that time too.
  const run = (chaos?: Chaos, flow = scenario): Promise<ScenarioRecord> =>
    replay(flow, runtime, { chaos, keep: target.keep });
  const always = async (
    times: number,
    ok: boolean,
    attempt: () => Promise<ScenarioRecord>,
  ): Promise<boolean> => {
    for (let round = 0; round < times; round++) if ((await attempt()).ok !== ok) return false;
    return true;
  };
  const result: Hunt = {
    scenario: scenario.name,
    seedsTried: 0,
    seed: null,
    failure: null,
    delays: [],
    cpuSlowdown: 1,
    cure: null,
  };

  onProgress('Running it as it is');
  const plain = await run().then((first) => (first.ok ? first : run()));
  if (!plain.ok) {
    const { line, reason } = failureOf(plain);
    throw new UserError(
      `"${scenario.name}" fails without any delay, at line ${line}: ${gist(reason)}`,
      '`reins triage` on a run of it',
    );
  }

  for (let seed = 1; seed <= seeds; seed++) {
    onProgress(`Trying seed ${seed} of ${seeds}`);
    result.seedsTried = seed;
    const chaos = new Chaos(seed);
    const failed = await run(chaos);
    if (failed.ok || !(await always(CONFIRMATIONS - 1, false, () => run(new Chaos(seed)))))
      continue;

    onProgress(`Seed ${seed} breaks it. Shrinking its ${chaos.applied.length} delays`);
    const breaks = (only: Delay[], cpuSlowdown: number): Promise<boolean> =>
      always(1, false, () => run(new Chaos(seed, { only, cpuSlowdown })));
    const cpuSlowdown =
      chaos.cpuSlowdown === 1 || (await breaks(chaos.applied, 1)) ? 1 : chaos.cpuSlowdown;
    const delays = await shrink(chaos.applied, (only) => breaks(only, cpuSlowdown));

    onProgress('Looking for the wait that cures it');
    let cure: Hunt['cure'] = null;
    for (const { step, index } of waitsFor(delays, scenario, failed)) {
      const [next, last] = [scenario.steps[index], scenario.steps.at(-1)];
      const beside = (next ?? last) as LocatedStep;
      const cured = {
        ...scenario,
        steps: scenario.steps.toSpliced(index, 0, { value: step, at: beside.at, lastLine: 0 }),
      };
      // A wait for a request that is not always sent would be a new flake.
      if (
        !(await always(CONFIRMATIONS - 1, true, () => run(new Chaos(seed), cured))) ||
        !(await run(undefined, cured)).ok
      )
        continue;
      const file = portablePath(target.root, path.resolve(beside.at.file));
      cure = next
        ? { step, file, line: next.at.line, place: 'before' }
        : { step, file, line: beside.at.line, place: 'after' };
      break;
    }
    const { line, reason } = failureOf(failed);
    return { ...result, seed, failure: `Line ${line}: ${gist(reason)}`, delays, cpuSlowdown, cure };
  }
  return result;
}

/** Halves while a half still breaks it, then drops single ones. */
async function shrink(all: Delay[], breaks: (only: Delay[]) => Promise<boolean>): Promise<Delay[]> {
  let kept = all;
  for (
    let size = Math.ceil(kept.length / 2);
    size >= 1;
    size = size === 1 ? 0 : Math.ceil(size / 2)
  ) {
    for (let from = 0; from < kept.length;) {
      const rest = kept.toSpliced(from, size);
      if (await breaks(rest)) kept = rest;
      else from += size;
    }
  }
  return kept;
}

/** A wait for each delayed answer, before each action up to the failure. The latest place comes first. */
function waitsFor(
  delays: Delay[],
  { steps }: Scenario,
  failed: ScenarioRecord,
): { step: Step; index: number }[] {
  const failedAt = steps.findLastIndex(({ at }) => at.line === failed.failure_line);
  const places = [...steps.keys(), steps.length]
    .filter((index) => failedAt < 0 || index <= failedAt)
    .filter(
      (index) =>
        index === (failedAt < 0 ? steps.length : failedAt) ||
        !openStep((steps[index] as LocatedStep).value).definition.isCheck,
    )
    .reverse();
  return delays.flatMap(({ method, path: requested, occurrence }) => {
    const pattern = fixedPathRegex(requested);
    const where = pattern.includes('[^/]+') ? { pathMatches: `^${pattern}$` } : { path: requested };
    const request = asLiteral({
      method,
      ...where,
      ...(occurrence > 0 && { count: occurrence + 1 }),
    });
    return places.map((index) => ({ step: { wait: { until: { request } } }, index }));
  });
}

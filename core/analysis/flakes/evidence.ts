// A scenario's attempts, with everything read that a cause could show in.
import type { Snapshot } from '../../element/element.ts';
import type { ExchangeRecord, FingerprintRecord, ScenarioRecord } from '../../evidence/manifest.ts';
import type { History, Series } from '../../history/history.ts';
import { attemptsOf } from '../../report/outcome.ts';
import {
  type Attempt,
  errorsOf,
  type FailedPart,
  failedPart,
  fingerprintsOf,
  type PageError,
  requestsOf,
  treeOf,
} from '../attempt.ts';

const RESULTS_SEARCHED = 500;
const MOST_OF_A_KIND = 12;

export interface Sample extends Attempt {
  runUuid: string;
  /** The keys of the scenarios that ran before it in its run. For the first, the last of the run before. */
  ranBefore: string[];
  /** Undefined where the run did not keep them. */
  requests: ExchangeRecord[] | undefined;
  errors: PageError[] | undefined;
  fingerprints: FingerprintRecord[];
}

export interface FailedSample extends Sample, FailedPart {
  screen: Snapshot | undefined;
}

export interface Samples {
  passing: Sample[];
  /** Those that failed at the commonest place. */
  failing: FailedSample[];
  /** How many failed at other places. */
  elsewhere: number;
}

/** The newest results of each kind. */
export async function samplesOf(series: Series, history: History): Promise<Samples> {
  const results = await history.results(series.id, RESULTS_SEARCHED);
  const runs = (await history.list(RESULTS_SEARCHED)).filter(
    ({ target }) => target === series.target,
  );
  const loaded = new Map<string, ReturnType<History['get']>>();
  const runOf = (uuid: string): ReturnType<History['get']> =>
    loaded.get(uuid) ??
    (loaded.set(uuid, history.get(uuid)).get(uuid) as ReturnType<History['get']>);
  const recordsOf = async (uuid: string | undefined): Promise<ScenarioRecord[]> =>
    ((uuid === undefined ? undefined : await runOf(uuid))?.manifest.scenarios ?? [])
      .flatMap(attemptsOf)
      .filter(({ status }) => status !== 'skipped')
      .sort((a, b) => a.started_at - b.started_at);

  const load = async (passed: boolean): Promise<Sample[]> => {
    const samples: Sample[] = [];
    for (const { runUuid, runId, sid } of results
      .filter((one) => one.passed === passed)
      .slice(0, MOST_OF_A_KIND)) {
      const [run, records] = [await runOf(runUuid), await recordsOf(runUuid)];
      const record = records.find((one) => one.sid === sid);
      if (!run || !record) continue;
      const earlier = records.slice(0, records.indexOf(record));
      const at = runs.findIndex(({ uuid }) => uuid === runUuid);
      const before =
        earlier.length > 0 || at < 0 ? earlier : (await recordsOf(runs[at + 1]?.uuid)).slice(-1);
      const attempt = { runId, directory: run.directory, record };
      const [requests, errors, fingerprints] = await Promise.all([
        requestsOf(attempt),
        errorsOf(attempt),
        fingerprintsOf(attempt),
      ]);
      samples.push({
        ...attempt,
        runUuid,
        ranBefore: before.map(({ key }) => key),
        requests,
        errors,
        fingerprints,
      });
    }
    return samples;
  };

  const failed = await load(false);
  const byPlace = Map.groupBy(
    failed,
    ({ record }) => `${record.failure_file}:${record.failure_line}`,
  );
  const [commonest = []] = [...byPlace.values()].sort((a, b) => b.length - a.length);
  const failing = commonest.map(async (sample) => {
    const part = failedPart(sample.record);
    return { ...sample, ...part, screen: await treeOf(sample, part.artifacts) };
  });
  return {
    passing: await load(true),
    failing: await Promise.all(failing),
    elsewhere: failed.length - commonest.length,
  };
}

export interface Sign {
  /** Equal for the same sign in another run. */
  name: string;
  text: string;
  /** The index of the step at which it showed. */
  step?: number;
}

/** The step that was running, or had run last, at that epoch second. */
export function stepAt({ record }: Sample, time: number): number {
  return record.steps.findLast(({ started_at }) => started_at <= time)?.index ?? 0;
}

/** The signs that every failing run shows and no passing run does. Runs that lack the evidence abstain. */
export function tracking(
  { passing, failing }: Pick<Samples, 'passing'> & { failing: Sample[] },
  signsOf: (sample: Sample) => Sign[] | undefined,
): Sign[] {
  const [inFailing, inPassing] = [failing, passing].map((samples) =>
    samples.map(signsOf).filter((signs) => signs !== undefined),
  ) as [Sign[][], Sign[][]];
  const isIn = (signs: Sign[], { name }: Sign): boolean => signs.some((sign) => sign.name === name);
  if (inPassing.length === 0) return [];
  return (inFailing[0] ?? [])
    .filter((sign, at, all) => !isIn(all.slice(0, at), sign))
    .filter((sign) => inFailing.every((signs) => isIn(signs, sign)))
    .filter((sign) => !inPassing.some((signs) => isIn(signs, sign)));
}

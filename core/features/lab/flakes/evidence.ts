// A scenario's attempts, with everything read that a cause could show in.
import type { Snapshot } from '../../../language/element/element.ts';
import type { ExchangeRecord, FingerprintRecord } from '../../../engine/evidence/manifest.ts';
import type { History, Series } from '../../../results/history/history.ts';
import {
  type Attempt,
  errorsOf,
  type FailedPart,
  failedPart,
  type PageError,
  requestsOf,
  treeOf,
} from '../../../results/history/attempt.ts';
import { fingerprintsOf } from '../../../results/history/fingerprint-files.ts';

const RESULTS_SEARCHED = 500;
const MOST_OF_A_KIND = 12;

export interface Sample extends Attempt {
  runUuid: string;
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
  const load = async (passed: boolean): Promise<Sample[]> => {
    const samples: Sample[] = [];
    for (const { runUuid, sid } of results
      .filter((one) => one.passed === passed)
      .slice(0, MOST_OF_A_KIND)) {
      const attempt = await history.attempt(runUuid, sid);
      if (!attempt) continue;
      const [requests, errors, fingerprints] = await Promise.all([
        requestsOf(attempt),
        errorsOf(attempt),
        fingerprintsOf(attempt.directory, attempt.record),
      ]);
      samples.push({
        ...attempt,
        runUuid,
        ranBefore: await history.ranBefore(runUuid, sid),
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
  if (inPassing.length === 0) return [];
  const namesIn = (signs: Sign[]): Set<string> => new Set(signs.map(({ name }) => name));
  const [ofFailing, ofPassing] = [inFailing.map(namesIn), inPassing.map(namesIn)];
  return [...Map.groupBy(inFailing[0] ?? [], ({ name }) => name).values()]
    .flatMap((alike) => alike.slice(0, 1))
    .filter(({ name }) => ofFailing.every((names) => names.has(name)))
    .filter(({ name }) => !ofPassing.some((names) => names.has(name)));
}

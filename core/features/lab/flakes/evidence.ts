// A scenario's attempts, with everything read that a cause could show in.
import type { Snapshot } from '../../../language/element/element.ts';
import type {
  ExchangeRecord,
  FingerprintRecord,
  ScenarioRecord,
} from '../../../engine/evidence/manifest.ts';
import { UNANSWERED } from '../../../language/steps/requests.ts';
import type { History, Result, Series } from '../../../results/history/history.ts';
import {
  type Attempt,
  errorsOf,
  type FailedPart,
  failedPart,
  type PageError,
  requestName,
  requestsOf,
  treeOf,
} from '../../../results/history/attempt.ts';
import { fingerprintsOf } from '../../../results/history/fingerprint-files.ts';

const RESULTS_SEARCHED = 500;
const MOST_OF_A_KIND = 12;
/** What comes this soon after an answer may be its work. */
const CAUSED_SECONDS = 0.3;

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
  /** Those that failed at the step where the newest did, newest first. */
  failing: FailedSample[];
}

export interface Comparisons extends Samples {
  /** How many failed at other steps. */
  elsewhere: number;
  /** The failing ones since the scenario was last broken for good, and mended. */
  sinceMend: FailedSample[];
  /** How often it has passed since its last failure. */
  passedSince: number;
  newest: Sample | undefined;
}

/** The newest results of each kind. */
export async function samplesOf(series: Series, history: History): Promise<Comparisons> {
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

  const [failed, passing] = [await load(false), await load(true)];
  const place = failed[0] && placeOf(failed[0].record);
  const alike = failed.filter(({ record }) => placeOf(record) === place);
  const failing = await Promise.all(
    alike.map(async (sample) => {
      const part = failedPart(sample.record);
      const screen = await treeOf(sample, part.artifacts);
      return withoutOvertime({ ...sample, ...part, screen }, passing);
    }),
  );
  const mendedAt = lastMend(results);
  return {
    passing,
    failing,
    elsewhere: failed.length - alike.length,
    sinceMend: failing.filter(({ record }) => record.started_at > mendedAt),
    passedSince: results.findIndex(({ passed }) => !passed),
    newest: results[0]?.passed ? passing[0] : failed[0],
  };
}

/** The step that failed, by what it says and not by its line, which any edit above it moves. */
function placeOf(record: ScenarioRecord): string {
  const { step } = failedPart(record);
  if (!step) return record.expect_results.find(({ ok }) => !ok)?.detail ?? '';
  const before = record.steps.filter(
    ({ index, title }) => index < step.index && title === step.title,
  );
  return `${step.title} ${before.length}`;
}

/** When the last stretch of runs began that only failed, and that a pass has followed. */
function lastMend(results: Result[]): number {
  const withPass = new Set(results.filter(({ passed }) => passed).map(({ runUuid }) => runUuid));
  const isBroken = (at: number): boolean =>
    at < results.length && !withPass.has(results[at]?.runUuid ?? '');
  const mend = results.find(({ passed }, at) => passed && isBroken(at + 1) && isBroken(at + 2));
  return mend?.startedAt ?? -Infinity;
}

export function endOf({ startedAt, durationMs }: ExchangeRecord): number {
  return startedAt + durationMs / 1000;
}

/** When its failing step gave up, in epoch seconds. */
export function failedAt({ record, step }: FailedSample): number {
  return step ? step.started_at + step.duration_s : record.started_at + record.duration_s;
}

/**
 * A failing run sits out a timeout, and so meets what the page does by itself after a while. No
 * passing run lasted long enough to meet that, so it says nothing.
 */
function withoutOvertime(sample: FailedSample, passing: Sample[]): FailedSample {
  const { record, step, requests } = sample;
  const index = step?.index ?? record.steps.findLast(({ phase }) => phase !== 'cleanup')?.index;
  const startIn = (of: ScenarioRecord): number =>
    of.steps.find((one) => one.index === index)?.started_at ?? of.started_at;
  const lasted = passing.map(({ record: one }) => one.started_at + one.duration_s - startIn(one));
  const horizon = startIn(record) + Math.max(0, ...lasted);
  const known = new Set(passing.flatMap((one) => one.requests?.map(requestName) ?? []));
  const isKnown = (request: ExchangeRecord): boolean => known.has(requestName(request));
  const answers =
    requests?.filter((one) => isKnown(one) && one.failure !== UNANSWERED).map(endOf) ?? [];
  const counts = (time: number): boolean =>
    time <= horizon || answers.some((end) => Math.abs(time - end) < CAUSED_SECONDS);
  return {
    ...sample,
    requests: requests?.filter((one) => isKnown(one) || counts(one.startedAt)),
    errors: sample.errors?.filter(({ at }) => counts(at)),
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

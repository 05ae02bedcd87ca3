// Signs in a run's requests and console.
import type { ExchangeRecord } from '../../../engine/evidence/manifest.ts';
import { UNANSWERED } from '../../../language/steps/requests.ts';
import { errorName, hasFailed, requestName } from '../../../results/history/attempt.ts';
import {
  endOf,
  failedAt,
  type FailedSample,
  type Sample,
  type Samples,
  type Sign,
  stepAt,
} from './evidence.ts';

/** Answers closer than this come in either order by chance. */
const CLEAR_GAP = 0.03;
const MOST_PAIRED = 60;
const FEWEST_POLLS = 3;
export const FIGURE = /\d+(?:\.\d+)?/g;

/** Each request with a name that tells it from earlier ones of its kind. */
function numbered(requests: ExchangeRecord[]): [string, ExchangeRecord][] {
  const counts = new Map<string, number>();
  return requests.map((request) => {
    const name = requestName(request);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [counts.get(name) === 1 ? name : `${name} (no. ${counts.get(name)})`, request];
  });
}

export function failedRequests(sample: Sample): Sign[] | undefined {
  return sample.requests?.filter(hasFailed).map((request) => ({
    // One outage answers 502 in one run and drops the connection in the next.
    name: requestName(request),
    text: `${requestName(request)} ${request.status === null ? `failed (${request.failure})` : `answered ${request.status}`}`,
    step: stepAt(sample, request.startedAt),
  }));
}

/** For a status that is no error, such as a redirect or an empty answer. */
export function statuses(sample: Sample): Sign[] | undefined {
  return sample.requests
    ?.filter(({ status }) => status !== null && status !== 200 && status !== 304)
    .map((request) => {
      const text = `${requestName(request)} answered ${request.status}`;
      return { name: text, text, step: stepAt(sample, request.startedAt) };
    });
}

export function unanswered(sample: Sample): Sign[] | undefined {
  return (
    sample.requests
      // A stream is open in a passing run too, only not for as long.
      ?.filter(
        ({ failure, durationMs }) =>
          failure === UNANSWERED && (sample.record.ok || durationMs > 1000),
      )
      .map((request) => ({
        name: requestName(request),
        text: `${requestName(request)} got no answer`,
        step: stepAt(sample, request.startedAt),
      }))
  );
}

export function pageErrors(sample: Sample, uncaught: boolean): Sign[] | undefined {
  const crash = /The page crashed/.test(sample.record.failure ?? '')
    ? [{ name: 'crash', text: 'The page crashed' }]
    : [];
  return sample.errors
    ?.filter(({ isUncaught }) => isUncaught === uncaught)
    .map((error): Sign => ({
      name: errorName(error),
      text: `The page reported "${error.text}"`,
      step: stepAt(sample, error.at),
    }))
    .concat(crash);
}

/** Pairs of data requests that were under way together, in the order of their answers. */
export function answerOrders(sample: Sample): Sign[] | undefined {
  const data =
    sample.requests &&
    numbered(sample.requests)
      .filter(
        ([, one]) =>
          (one.responseBody?.length ?? 0) > 2 &&
          !/html|javascript|css/.test(one.responseHeaders?.['content-type'] ?? ''),
      )
      .slice(0, MOST_PAIRED);
  return data?.flatMap(([lateName, late]) =>
    data
      .filter(
        ([, early]) => endOf(early) + CLEAR_GAP < endOf(late) && late.startedAt < endOf(early),
      )
      .filter(
        ([, early]) =>
          requestName(early) === requestName(late) ||
          stepAt(sample, early.startedAt) === stepAt(sample, late.startedAt),
      )
      .map(([earlyName, early]) => {
        const text = `${lateName} was answered after ${earlyName}`;
        const name = `${requestName(early) === requestName(late) ? 'same' : 'other'} ${text}`;
        return { name, text, step: stepAt(sample, late.startedAt) };
      }),
  );
}

/** Answers that came only after a later step had sent its input. */
export function answersAfterInput(sample: Sample): Sign[] | undefined {
  const inputs = sample.record.steps.filter(({ ok, actuations }) => ok && actuations.length > 0);
  return (
    sample.requests &&
    numbered(sample.requests).flatMap(([name, request]) =>
      inputs
        .filter(
          ({ index, started_at, duration_s }) =>
            // The first step's time includes the page's loading.
            request.startedAt < started_at + (index === 0 ? duration_s : 0) &&
            started_at + duration_s < endOf(request),
        )
        .map(({ index, title, line }) => ({
          name: `${name} ${index}`,
          text: `${title} (line ${line}) sent its input before ${name} was answered`,
          step: index,
        })),
    )
  );
}

/** A request that the page repeats until one answer comes, and was still repeating when the step gave up. */
export function unfinishedPolls({ passing, failing }: Samples): Sign[] {
  const sent = ({ requests = [] }: Sample, name: string): ExchangeRecord[] =>
    requests.filter((one) => requestName(one) === name && !hasFailed(one));
  return [...new Set(failing[0]?.requests?.map(requestName))].flatMap((name) => {
    const [last, ...others] = new Set(passing.map((one) => sent(one, name).at(-1)?.responseBody));
    const onTheWay = new Set(
      passing.flatMap((one) => sent(one, name).map(({ responseBody }) => responseBody)),
    );
    const isUnfinished = (sample: FailedSample): boolean => {
      const polls = sent(sample, name).filter(({ startedAt }) => startedAt < failedAt(sample));
      const [earlier, latest] = polls.slice(-2);
      if (!earlier || !latest || polls.length < FEWEST_POLLS) return false;
      const isByItself = !sample.record.steps.some(
        ({ actuations, started_at, duration_s }) =>
          actuations.length > 0 &&
          started_at + duration_s > earlier.startedAt &&
          started_at < latest.startedAt,
      );
      const pause = latest.startedAt - earlier.startedAt;
      const goesOn = latest.startedAt + pause * 2 > failedAt(sample);
      // A wrong value that is fetched again and again is no work in progress.
      const isOnItsWay = sample.culprit !== undefined || onTheWay.has(latest.responseBody);
      return (
        isByItself &&
        goesOn &&
        isOnItsWay &&
        !polls.some(({ responseBody }) => responseBody === last)
      );
    };
    const text = `The page was still asking ${name} for its final answer when the step timed out`;
    return last && others.length === 0 && failing.every(isUnfinished) ? [{ name, text }] : [];
  });
}

/** Figures that an answer holds, as the failing check's element does. */
export function answersHolding(figures: string[]): (sample: Sample) => Sign[] | undefined {
  return (sample) =>
    sample.requests?.flatMap((request) => {
      const held = new Set(request.responseBody?.match(FIGURE)?.map(Number));
      const figure = figures.find((one) => held.has(Number(one)));
      const name = requestName(request);
      const step = stepAt(sample, request.startedAt);
      return figure ? [{ name, text: `${name} answered with ${figure}`, step }] : [];
    });
}

// Signs that the app or its server failed. What the reference had too is none.
import { duration } from '../../../base/wording.ts';
import { errorName } from '../../../results/history/attempt.ts';
import { cut } from '../../../results/reports/text.ts';
import { contentOf, isCode, told } from './calls.ts';
import {
  actionBefore,
  addressIn,
  pathOf,
  type Reference,
  type Stumble,
  type Call,
  type Trace,
  type Visit,
} from './trace.ts';

const LONGEST_ERROR = 200;
const SLOW = { seconds: 3, times: 5 };
/** Without a reference, another 4xx may be how the app always is. */
const REFUSALS = [401, 403, 408, 429];

export type Cause =
  | 'selector'
  | 'late'
  | 'slow'
  | 'layout'
  | 'request'
  | 'no-answer'
  | 'app-error'
  | 'signed-out'
  | 'effect'
  | 'covered'
  | 'disabled'
  | 'value'
  | 'leftovers'
  | 'missing'
  | 'unknown';

export interface Sign {
  cause: Cause;
  /** The step at which things went wrong. */
  visit: Visit | undefined;
  /** Where that is not the step's own place, as for one of its assertions. */
  at?: Visit['at'];
  text: string;
  evidence?: string[];
  advice?: string;
}

export interface Case {
  trace: Trace;
  reference: Reference | undefined;
  /** Its screens should be those of the reference, as they are not in another size or language. */
  looksAlike: boolean;
}

function isNew(call: Call, { trace, reference }: Case): boolean {
  // That a run passed with a write that broke only shows that the flow does not notice.
  const usual = call.isOrdered && isGrave(call) && !reference?.plain ? [] : reference?.calls;
  const isKnown = usual?.some(
    ({ endpoint, outcome, status }) =>
      endpoint === call.endpoint && outcome === call.outcome && status === call.status,
  );
  const wasMadeGood = trace.calls.some(
    (other) =>
      other.at > call.at &&
      other.step === call.step &&
      other.outcome === 'answered' &&
      contentOf(other) === contentOf(call),
  );
  return !isKnown && !wasMadeGood && !call.exchange.mocked;
}

/** Another site's counts only if the reference got data or a script from it. */
function matters(call: Call, { reference }: Case): boolean {
  return (
    call.isOwn ||
    (reference?.calls ?? []).some(
      (one) => one.endpoint === call.endpoint && (one.isOwn || isCode(one)),
    )
  );
}

function isGrave({ status }: Call): boolean {
  return status === null || status >= 500;
}

function requestSign(call: Call, { trace, reference }: Case): Sign {
  const twin = reference?.calls.find(
    ({ endpoint, outcome }) => endpoint === call.endpoint && outcome === 'answered',
  );
  return {
    cause: 'request',
    visit: actionBefore(trace, call.at),
    text: `A request failed: ${told(call, trace)}.`,
    evidence: twin && [`In ${reference?.name}, it answered ${twin.status}.`],
  };
}

export function failedWrite(seen: Case, until: number): Sign | undefined {
  const { trace, reference } = seen;
  const last = until < Infinity ? actionBefore(trace, until)?.key : undefined;
  const isAsked = ({ isOrdered, endpoint }: Call): boolean =>
    reference
      ? reference.calls.some((one) => one.isOrdered && one.endpoint === endpoint)
      : isOrdered;
  const call = trace.calls.find(
    (one) =>
      one.isWrite &&
      one.outcome === 'failed' &&
      one.endedAt <= until &&
      isAsked(one) &&
      isNew(one, seen) &&
      // A flow may mean to be refused, as with a wrong password.
      (reference !== undefined || isGrave(one) || one.step === last),
  );
  return call && requestSign(call, seen);
}

/** The page on the screen came as an error. */
export function failedPage(seen: Case, until: number): Sign | undefined {
  const load = seen.trace.loads.findLast(({ at }) => at <= until);
  const call = seen.trace.calls.findLast(
    ({ at, exchange }) => at <= until && exchange.url === load?.url,
  );
  return call?.outcome === 'failed' && isNew(call, seen) ? requestSign(call, seen) : undefined;
}

/** Without its script or its styles, a page has other elements, and its controls do something else. */
export function failedCode(seen: Case, until: number): Sign | undefined {
  const from = loadedAt(seen.trace, actionBefore(seen.trace, until)?.inputAt ?? until);
  const call = seen.trace.calls.find(
    (one) =>
      isCode(one) &&
      one.outcome === 'failed' &&
      one.at >= from &&
      one.at <= until &&
      isNew(one, seen) &&
      (seen.reference ? wasAsked(one, seen) : one.isOwn && isGrave(one)),
  );
  return call && requestSign(call, seen);
}

function wasAsked({ endpoint }: Call, { reference }: Case): boolean {
  return reference?.calls.some((one) => one.endpoint === endpoint) ?? false;
}

export function signedOut(
  seen: Case,
  visit: Visit | undefined,
  stumble: Pick<Stumble, 'at' | 'scene' | 'asksPassword' | 'cure'>,
): Sign | undefined {
  const { trace, reference } = seen;
  // Many flows start by being sent to the sign-in.
  const mayHaveSignedIn = trace.calls.some(({ isOrdered, at }) => isOrdered && at < stumble.at);
  if (!reference && (stumble.cure ?? !mayHaveSignedIn)) return undefined;
  const here = addressIn(stumble.scene);
  if (stumble.asksPassword && visit && reference?.addresses.get(visit.key) === here)
    return undefined;
  const last = actionBefore(trace, stumble.at);
  const recent = trace.calls.filter(({ at }) => at >= (last?.inputAt ?? 0) && at <= stumble.at);
  const goalOf = ({ exchange: { responseHeaders, url } }: Call): string | undefined =>
    responseHeaders.location && pathOf(URL.parse(responseHeaders.location, url)?.href ?? '');
  const isSignIn = (path: string | undefined): boolean =>
    (stumble.asksPassword === true && path === here) ||
    recent.some(
      ({ exchange, answer }) => exchange.path === path && /type=["']?password/.test(answer),
    );
  const isUsual = (call: Call): boolean =>
    (reference?.calls ?? []).some(
      (one) =>
        one.endpoint === call.endpoint &&
        one.status === call.status &&
        goalOf(one) === goalOf(call),
    );
  const call = recent.find(
    (one) =>
      !isUsual(one) &&
      (one.status === 401 ? stumble.asksPassword : goalOf(one) && isSignIn(goalOf(one))),
  );
  // A form that fails is also sent back to itself.
  if (!call || goalOf(call) === call.exchange.path) return undefined;
  const how =
    call.status === 401 ? told(call, trace) : `${call.name} was redirected to ${goalOf(call)}`;
  return {
    cause: 'signed-out',
    visit: last,
    text: `The session is not signed in: ${how}, and the app asks for a password.`,
  };
}

export function newErrors(
  { trace, reference }: Case,
  from: number,
  until: number,
): Trace['errors'] {
  const nameOf = (error: Trace['errors'][number]): string =>
    errorName({ ...error, isUncaught: true });
  const known = new Set(reference?.errors.map(nameOf));
  return trace.errors.filter((one) => one.at >= from && one.at <= until && !known.has(nameOf(one)));
}

export function errorText({ masker }: Trace, { text }: Trace['errors'][number]): string {
  return cut(masker.text(text), LONGEST_ERROR);
}

/** When the page that showed at that moment was asked for. */
export function loadedAt({ loads, calls }: Trace, moment: number): number {
  const load = loads.findLast(({ at }) => at <= moment);
  return calls.findLast(({ at, exchange }) => at <= moment && exchange.url === load?.url)?.at ?? 0;
}

/**
 * A failed read or an error that can explain why the page after the step lacks something. If the step's own
 * effect `differs`, so can one of the page that it acted on. `wanted` are the words of what it lacks.
 */
export function faultAround(
  seen: Case,
  step: Visit | undefined,
  until: number,
  { differs = false, wanted = [] }: { differs?: boolean; wanted?: string[] } = {},
): Sign | undefined {
  const { trace, reference } = seen;
  const inputAt = step?.inputAt ?? 0;
  const loaded = loadedAt(trace, until);
  const from = differs ? loadedAt(trace, inputAt) : Math.min(inputAt, loaded);
  // One that earlier pages threw as well did them no harm.
  const harmless = differs ? [] : newErrors(seen, 0, from).map(({ text }) => text);
  const errors = newErrors(seen, from, until).filter(({ text }) => !harmless.includes(text));
  // With nothing to compare with, an error of the page's load may be one that it always has.
  const thrown = errors.find(({ at }) => step && at >= inputAt && (reference ?? loaded < inputAt));
  const error = thrown ?? (reference && errors[0]);
  // A page asks for much as it loads, and most of that has no part in what it lacks.
  const bearsOnIt = (one: Call): boolean =>
    !reference ||
    error !== undefined ||
    isCode(one) ||
    one.exchange.resource === 'document' ||
    (loaded < inputAt && one.at >= inputAt) ||
    reference.calls.some(
      ({ endpoint, answer }) =>
        endpoint === one.endpoint && wanted.some((word) => answer.toLowerCase().includes(word)),
    );
  const call = trace.calls.findLast(
    (one) =>
      one.outcome === 'failed' &&
      !one.isWrite &&
      bearsOnIt(one) &&
      one.at >= (reference || isCode(one) ? from : inputAt) &&
      one.endedAt <= (error?.at ?? until) &&
      matters(one, seen) &&
      isNew(one, seen) &&
      (reference
        ? wasAsked(one, seen) || (isGrave(one) && loaded < inputAt && one.at >= inputAt)
        : isGrave(one) || isCode(one) || REFUSALS.includes(one.status ?? 0)),
  );
  // A request that failed long before a handler threw is not why it threw.
  if (call && (!thrown || isCode(call) || call.at >= inputAt)) {
    const sign = requestSign(call, seen);
    const then = error ? [`The page then threw: ${errorText(trace, error)}`] : [];
    return { ...sign, evidence: [...(sign.evidence ?? []), ...then] };
  }
  return (
    error && {
      cause: 'app-error',
      visit: actionBefore(trace, error.at),
      text: `The app failed: ${errorText(trace, error)}`,
      evidence: reference && [`There was no such error in ${reference.name}.`],
    }
  );
}

/** The app's own reads that failed on the page of that moment, and not in the reference. */
export function failedReads(seen: Case, until: number): Call[] {
  const from = loadedAt(seen.trace, until);
  return seen.trace.calls.filter(
    (one) =>
      one.outcome === 'failed' &&
      one.isOwn &&
      !one.isWrite &&
      one.at >= from &&
      one.at <= until &&
      isNew(one, seen),
  );
}

/** The request that the last action set off, and that was still open when the step timed out. */
export function openAt(seen: Case, visit: Visit, { at: moment }: Stumble): Call | undefined {
  const { trace, reference } = seen;
  const from = actionBefore(trace, moment)?.inputAt ?? 0;
  const isAlwaysSlow = (call: Call): boolean =>
    (reference?.calls ?? []).some(
      ({ endpoint, at, endedAt }) =>
        endpoint === call.endpoint && endedAt - at > visit.timeoutSeconds * 1000,
    );
  const open = trace.calls.filter(
    (one) =>
      one.at >= from &&
      one.at < moment &&
      one.endedAt > moment &&
      matters(one, seen) &&
      !/poll|event-stream/i.test(one.exchange.url + one.exchange.requestHeaders.accept) &&
      !isAlwaysSlow(one),
  );
  return open.find(({ isOrdered }) => isOrdered) ?? open[0];
}

/** The slowest request that took long, and far longer than in the reference. */
export function slowRequest({ trace, reference }: Case): Sign | undefined {
  const secondsOf = ({ at, endedAt }: Call): number => (endedAt - at) / 1000;
  const usualOf = ({ endpoint }: Call): number[] =>
    (reference?.calls ?? []).filter((one) => one.endpoint === endpoint).map(secondsOf);
  const [call] = trace.calls
    .filter((one) => one.isOwn && one.outcome === 'answered' && secondsOf(one) > SLOW.seconds)
    .filter(
      (one) => usualOf(one).length > 0 && secondsOf(one) > Math.max(...usualOf(one)) * SLOW.times,
    )
    .sort((a, b) => secondsOf(b) - secondsOf(a));
  return (
    call && {
      cause: 'slow',
      visit: actionBefore(trace, call.at),
      text: `${call.name} took ${duration(secondsOf(call))}, and ${duration(Math.max(...usualOf(call)))} in ${reference?.name}. The flow went on.`,
    }
  );
}

// A replay's requests, each with the step that set it off.
import { skeletonOf, steady } from '../../../engine/effect/likeness.ts';
import { isWrite, type Sent, sentIn } from '../../../engine/effect/requests.ts';
import { type Exchange, UNANSWERED } from '../../../language/steps/requests.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import { hasFailed } from '../../../results/history/attempt.ts';
import { cut } from '../../../results/reports/text.ts';
import { actionBefore, type Call, type Trace } from './trace.ts';

const DECOR = /\.(ico|png|jpe?g|gif|svg|webp|avif|woff2?|ttf|otf|map|webmanifest)$/i;
const DECOR_RESOURCES = ['image', 'font', 'media', 'manifest', 'texttrack'];
const LONGEST_COMPLAINT = 120;
export const LOADING_STEPS = ['navigate', 'reload', 'back', 'forward', 'relaunch'];
const REPEATS_OF_A_POLL = 3;

interface Input {
  key: string;
  action: string;
  inputAt?: number;
}

/** The path is taken as it is, and so is any file or other site. */
export function sentOf(exchange: Exchange, variables: string[]): Sent {
  const { method, path } = exchange;
  const [sent] = sentIn([{ ...exchange, path: '/' }], '', variables) as [Sent];
  const name = steady(`${method} ${path}`, variables);
  // GraphQL reads with POST too.
  const isQuery = sent.fields.some((field) => /^query=\s*(query\b[^]*)?\{/.test(field));
  return { ...sent, name, endpoint: skeletonOf(name), isWrite: sent.isWrite && !isQuery };
}

export function callsIn(
  log: Exchange[],
  inputs: Input[],
  appUrl: string,
  variables: string[],
): Call[] {
  const calls = log
    .filter(({ method, path }) => isWrite(method) || !DECOR.test(path))
    .filter(({ resource = '' }) => !DECOR_RESOURCES.includes(resource))
    .map((exchange): Call => {
      const sent = sentOf(exchange, variables);
      const input = actionBefore({ visits: inputs }, sent.at);
      const isOwn = sentIn([{ ...exchange, path: '/' }], appUrl, []).length > 0;
      const outcome = outcomeOf(exchange);
      return {
        ...sent,
        exchange,
        step: input?.key,
        isOwn,
        isOrdered: sent.isWrite && isOwn && !!input && !LOADING_STEPS.includes(input.action),
        outcome,
        endedAt: outcome === 'unanswered' ? Infinity : sent.at + exchange.durationMs,
      };
    })
    .sort((a, b) => a.at - b.at);

  const writes = calls.filter((call) => call.isWrite && call.isOwn);
  const answered = writes.filter(({ outcome }) => outcome === 'answered');
  const polls = [...Map.groupBy(answered, contentOf).values()].filter(
    (all) =>
      all.length >= REPEATS_OF_A_POLL && new Set(all.map(({ step }) => step)).size < all.length,
  );
  const unasked = new Set([...writes.filter((one) => !one.isOrdered), ...polls.flat()].map(kindOf));
  return calls.map((call) => ({
    ...call,
    isOrdered: call.isOrdered && !unasked.has(kindOf(call)),
  }));
}

function outcomeOf(exchange: Exchange): Call['outcome'] {
  if (hasFailed(exchange) || complaintIn(exchange) !== undefined) return 'failed';
  if (exchange.status !== null) return 'answered';
  return exchange.failure === UNANSWERED ? 'unanswered' : 'cut off';
}

/** Many APIs refuse with status 200, and say so in the body. */
function complaintIn({ responseBody }: Exchange): string | undefined {
  const body = responseBody?.startsWith('{') ? parseJson(responseBody) : undefined;
  if (!isMap(body)) return undefined;
  const { ok, success, error, errors, data } = body;
  const hasError = [error, errors]
    .flat()
    .some((one) => one && (isMap(one) ? Object.keys(one).length > 0 : typeof one === 'string'));
  const isRefusal = ok === false || success === false || (hasError && !data);
  return isRefusal ? JSON.stringify(body) : undefined;
}

/** One address may serve many purposes, which the names of the fields tell apart. */
function kindOf({ endpoint, fields }: Sent): string {
  return [
    endpoint,
    ...new Set(fields.map((field) => skeletonOf(field.replace(/=.*/s, '')))),
  ].join();
}

export function contentOf({ endpoint, fields }: Sent): string {
  return JSON.stringify([endpoint, fields]);
}

export function carries({ fields }: Sent, text: string): boolean {
  return fields.some((field) => field.includes(text));
}

/** A script or a style sheet. */
export function isCode({ exchange: { path, resource } }: Call): boolean {
  return resource === 'script' || resource === 'stylesheet' || /\.(m?js|css)$/i.test(path);
}

/** For example `POST /orders answered 500`. */
export function told({ name, status, outcome, exchange }: Call, { masker }: Trace): string {
  const complaint = complaintIn(exchange);
  if (status !== null)
    return `${name} answered ${status}${complaint ? ` with ${cut(masker.text(complaint), LONGEST_COMPLAINT)}` : ''}`;
  return outcome === 'unanswered' ? `${name} had no answer` : `${name} failed: ${exchange.failure}`;
}

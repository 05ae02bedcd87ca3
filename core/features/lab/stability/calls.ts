// A replay's requests, each with the step that set it off.
import { skeletonOf, steady } from '../../../engine/effect/likeness.ts';
import { isWrite, type Sent, sentIn } from '../../../engine/effect/requests.ts';
import { type Exchange, UNANSWERED } from '../../../language/steps/requests.ts';
import { hasFailed } from '../../../results/history/attempt.ts';
import { actionBefore, type Call } from './trace.ts';

const DECOR = /\.(ico|png|jpe?g|gif|svg|webp|avif|woff2?|ttf|otf|map|webmanifest)$/i;
const LOADING_STEPS = ['navigate', 'reload', 'back', 'forward', 'relaunch'];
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
    .filter(({ requestHeaders: { accept = '' } }) => !accept.startsWith('image/'))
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
  if (hasFailed(exchange)) return 'failed';
  if (exchange.status !== null) return 'answered';
  return exchange.failure === UNANSWERED ? 'unanswered' : 'cut off';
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
export function isCode({ exchange }: Call): boolean {
  return /\.(m?js|css)$/i.test(exchange.path);
}

/** For example `POST /orders answered 500`. */
export function told({ name, status, outcome, exchange }: Call): string {
  if (status !== null) return `${name} answered ${status}`;
  return outcome === 'unanswered' ? `${name} had no answer` : `${name} failed: ${exchange.failure}`;
}

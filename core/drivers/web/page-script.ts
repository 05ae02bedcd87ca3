// Runs a user's script in the page's own world.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, UserError } from '../../base/errors.ts';
import { functionOf } from '../../base/script-function.ts';
import type { PageScript } from '../../language/steps/app.ts';
import type { Tab } from './tab.ts';

const LEAST_SECONDS = 1;
const STUCK_MS = 500;

type Outcome = { result?: string; fault?: string };

/** It runs in the page. */
async function outcomeOf(
  run: (args: unknown) => unknown,
  [json, wantsResult]: readonly [string, boolean],
): Promise<Outcome> {
  const args: unknown = JSON.parse(json);
  let value: unknown;
  try {
    value = await run(args);
    if (typeof value === 'function') value = await (value as typeof run)(args);
  } catch (error) {
    const said = error instanceof Error ? String(error) : JSON.stringify(error);
    return { fault: `The script threw ${said}` };
  }
  if (!wantsResult || value === undefined || value === null) return {};
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint')
    return { result: String(value) };
  try {
    const result = JSON.stringify(value, (_key, part: unknown) => {
      const kind = Object.prototype.toString.call(part).slice('[object '.length, -1);
      // JSON would give `{}` for an element, a Map or a Response.
      if (typeof part === 'object' && !/^(Object|Array|Null|Storage|DOMStringMap)$/.test(kind))
        throw new Error(`it holds an object of the kind ${kind}`);
      return part;
    });
    return { result };
  } catch (error) {
    return { fault: `The script's result is no plain data: ${(error as Error).message}` };
  }
}

async function start(
  { page, firefox }: Tab,
  { script, args, wantsResult }: PageScript,
): Promise<Outcome> {
  const given = [JSON.stringify(args), wantsResult] as const;
  if (firefox)
    return firefox.evaluate(
      `(${outcomeOf.toString()})(${functionOf(script)}, ${JSON.stringify(given)})`,
    );
  const run = await page.evaluateHandle<(args: unknown) => unknown>(functionOf(script));
  return run.evaluate(outcomeOf, given).finally(() => void run.dispose().catch(() => undefined));
}

/** A script that only waits leaves the page free, and what would be ended then is the app's own. */
async function endIfStuck({ page, session }: Tab): Promise<void> {
  const isFree = page.evaluate('true').catch(() => true);
  if (!(await Promise.race([isFree, delay(STUCK_MS, false)])))
    await session?.send('Runtime.terminateExecution').catch(() => undefined);
}

export async function runScript(tab: Tab, script: PageScript): Promise<string | undefined> {
  const seconds = Math.max(script.timeout, LEAST_SECONDS);
  const over = new AbortController();
  const givenUp = [
    delay(seconds * 1000, undefined, over),
    once(script.signal, 'abort', over).then(() => undefined),
  ];
  const outcome = await Promise.race([start(tab, script), ...givenUp])
    .catch((error: unknown) => {
      if (!/context was destroyed|Cannot find context/.test(messageOf(error))) throw error;
      throw new UserError(
        'The page was left before the script had ended.',
        'leave the page last in the script, or with a `navigate` step',
      );
    })
    .finally(() => over.abort());
  if (!outcome) {
    await endIfStuck(tab);
    throw new UserError(
      `The script did not end within ${seconds} s.`,
      'look for an endless loop or a promise that never settles, or give the step a longer `timeout`',
    );
  }
  if (outcome.fault) throw new UserError(outcome.fault.replace(/\.?$/, '.'));
  return outcome.result;
}

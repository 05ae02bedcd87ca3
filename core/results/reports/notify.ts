import type { NotifySettings } from '../../project/config/notify.ts';
import { messageOf } from '../../base/errors.ts';
import type { RunListener } from '../../engine/evidence/events.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { runPasses } from '../../engine/evidence/verdict.ts';
import { isNameOf } from '../../language/scenario/names.ts';
import { startMessage, verdictMessage } from './slack.ts';

const TIMEOUT_MS = 10_000;
const RETRIED = [408, 429, 500, 502, 503, 504];

type Entry = NotifySettings[number];

export interface NotifierOptions {
  settings: NotifySettings;
  sourceName: string;
  backend: string;
  /** Fills `${secrets.*}`, or throws. */
  bind: (text: string) => string;
  /** Of the same `sourceName`. It is asked when the run starts, before the history holds this one. */
  lastVerdict: () => Promise<boolean | undefined>;
  warn: (message: string) => void;
}

const occasionsOf = ({ on = 'failure' }: Entry): string[] => [on].flat();

/** Posts to Slack webhooks. Whatever goes wrong costs a warning only. */
export function notifier(options: NotifierOptions): RunListener {
  const { settings, sourceName, backend, bind, lastVerdict, warn } = options;
  let previous: boolean | undefined;
  let starting: Promise<unknown> | undefined;

  const postAll = (messageFor: (entry: Entry) => object | undefined): Promise<unknown> =>
    Promise.all(
      settings.map(async (entry, position) => {
        try {
          const message = messageFor(entry);
          if (message) await post(bind(entry.url), message);
        } catch (error) {
          warn(`Notification ${position + 1} was not sent. ${messageOf(error)}`);
        }
      }),
    );

  return async (event) => {
    if (event.type === 'runStarted') {
      // A slow webhook must not hold the scenarios up.
      starting = postAll((entry) => {
        if (!isSlack(entry))
          throw new Error(`There is no format "${entry.format}"; the only one is slack.`);
        if (!occasionsOf(entry).includes('start')) return undefined;
        return startMessage(sourceName, backend, event.scenarios);
      });
      if (settings.flatMap(occasionsOf).some((on) => on === 'change' || on === 'recovery'))
        previous = await lastVerdict();
    }
    if (event.type === 'runFinished') {
      await starting;
      await postAll((entry) => {
        const manifest = narrowed(event.manifest, entry);
        if (!isSlack(entry) || manifest.scenarios.length === 0) return undefined;
        const fires: Record<string, boolean> = {
          always: true,
          failure: !manifest.ok,
          // The history holds the verdicts of whole runs.
          change: event.manifest.ok !== previous,
          recovery: event.manifest.ok && previous === false,
        };
        return occasionsOf(entry).some((on) => fires[on]) ? verdictMessage(manifest) : undefined;
      });
    }
  };
}

function isSlack({ format = 'slack' }: Entry): boolean {
  return format.toLowerCase() === 'slack';
}

function narrowed(manifest: Manifest, { targets }: Entry): Manifest {
  if (targets === undefined) return manifest;
  const names = [targets].flat();
  // A name stands for each of its data rows too.
  const scenarios = manifest.scenarios.filter(({ scenario }) =>
    names.some((name) => isNameOf(scenario, name)),
  );
  return { ...manifest, scenarios, ok: runPasses(scenarios, !manifest.ok) };
}

/** A webhook's address is its password, so no error from here quotes it. */
async function post(url: string, json: object): Promise<void> {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new Error('Its url is not a web address.');
  const { isTimeout, postJson } = await import('../../base/post-json.ts');
  // Following a redirect would turn the post into a GET, whose success proves nothing.
  const posting = { retried: RETRIED, limitMs: TIMEOUT_MS, maxRedirections: 0 };
  const { statusCode, body } = await postJson(url, json, posting).catch((error: unknown) => {
    const late = `did not answer within ${TIMEOUT_MS / 1000} s`;
    throw new Error(`The webhook ${isTimeout(error) ? late : 'could not be reached'}.`, {
      cause: error,
    });
  });
  if (statusCode < 300) return void body.on('error', () => undefined).destroy();
  // Slack names the fault in one word, such as `channel_is_archived`.
  const word = /^[a-z_]{1,60}$/.exec(await body.text().catch(() => ''));
  throw new Error(`The webhook answered ${statusCode}${word ? ` ${word[0]}` : ''}.`);
}

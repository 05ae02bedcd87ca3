import { parse, stringify } from 'yaml';
import { z } from 'zod';
import type { Frame, Snapshot } from '../../language/element/element.ts';
import { resolveOne } from '../../language/element/match.ts';
import { ElementTree } from '../../language/element/tree.ts';
import { type Assertion, assertionSelectors } from '../../language/steps/assertion.ts';
import type { ExchangeRecord, ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { readRunFile, SCENARIOS_NAME } from '../../engine/evidence/run-folder.ts';
import { artifactName } from './outcome.ts';
import { cut } from './text.ts';
import { type AppActivity, BODY_SHOWN, type Message } from './viewer-data.ts';

// A file that is absent, damaged or outside the run gives undefined, which shows as "not captured".

const exchangesOutline = z.array(
  z.looseObject({ method: z.string(), url: z.string(), startedAt: z.number() }),
);

const snapshotOutline = z.looseObject({
  viewport: z.object({ width: z.number(), height: z.number() }),
  elements: z.array(
    z.looseObject({
      traits: z.array(z.string()),
      frame: z.array(z.number()),
      attributes: z.looseObject({}),
    }),
  ),
});

const snapshotIn = (text: string): Snapshot =>
  snapshotOutline.parse(JSON.parse(text)) as unknown as Snapshot;

export async function readAs<Value>(
  directory: string,
  name: string | undefined,
  interpret: (text: string) => Value,
): Promise<Value | undefined> {
  if (name === undefined) return undefined;
  return readRunFile(directory, name)
    .then((bytes) => interpret(bytes.toString()))
    .catch(() => undefined);
}

function readLog(directory: string, scenario: ScenarioRecord): Promise<string | undefined> {
  return readAs(directory, artifactName(scenario.artifacts, 'deviceLog'), String);
}

export async function readMessages(
  directory: string,
  scenario: ScenarioRecord,
): Promise<Message[] | undefined> {
  return (await readLog(directory, scenario))
    ?.split(/^(?=\d{4}-\S+Z \[\w+\] )/m)
    .flatMap((entry) => {
      const [, time, tag = '', text = ''] = /^(\S+) \[(\w+)\] (.*)$/s.exec(entry.trimEnd()) ?? [];
      return time
        ? {
            at: Date.parse(time) / 1000,
            level: tag === 'error' || tag === 'warning' ? tag : 'info',
            tag,
            text,
          }
        : [];
    });
}

/** In the order in which they started. */
export function readExchanges(
  directory: string,
  scenario: ScenarioRecord,
): Promise<ExchangeRecord[] | undefined> {
  return readAs(directory, artifactName(scenario.artifacts, 'network'), (text) =>
    (exchangesOutline.parse(JSON.parse(text)) as unknown as ExchangeRecord[]).sort(
      (a, b) => a.startedAt - b.startedAt,
    ),
  );
}

const traceOutline = z.array(
  z.object({ name: z.string(), begin: z.string(), durationMs: z.number() }),
);

/** The record of an expectation names no element, so its selector is tried on the stored screen. */
async function readUnmet(
  directory: string,
  { expect_results: checks, artifacts }: ScenarioRecord,
): Promise<(Frame | null)[] | undefined> {
  if (checks.every(({ ok }) => ok)) return undefined;
  return readAs(directory, artifactName(artifacts, 'elements'), (text) => {
    const tree = new ElementTree(snapshotIn(text));
    return checks.map(({ ok, kind, detail }) => {
      try {
        const sites = assertionSelectors(parse(detail.replace(kind, '$&:')) as Assertion);
        const first = sites.find(({ path }) => !path.includes('exclude'));
        const found = !ok && first && resolveOne(tree, first.selector);
        return found && found.outcome === 'found' ? found.element.frame : null;
      } catch {
        // Masking may leave no YAML, and a plugin's assertion may be unknown here.
        return null;
      }
    });
  });
}

export async function readActivity(
  directory: string,
  scenario: ScenarioRecord,
): Promise<AppActivity> {
  const [exchanges, messages, unmet, trace] = await Promise.all([
    readExchanges(directory, scenario),
    readMessages(directory, scenario),
    readUnmet(directory, scenario),
    readAs(directory, artifactName(scenario.artifacts, 'appTrace'), (text) =>
      traceOutline.parse(JSON.parse(text)),
    ),
  ]);
  const requests = exchanges?.map(({ requestBody, responseBody, ...rest }) => ({
    ...rest,
    requestBody: requestBody && cut(requestBody, BODY_SHOWN),
    responseBody: responseBody && cut(responseBody, BODY_SHOWN),
  }));
  return { requests, messages, trace, unmet };
}

export function readTree(directory: string, name: string): Promise<Snapshot | undefined> {
  return readAs(directory, name, snapshotIn);
}

/** Each entry of `scenario.yaml` as a list of one, so that entries can be joined as text. */
export function readYamlEntries(directory: string): Promise<string[] | undefined> {
  return readAs(directory, SCENARIOS_NAME, (text) =>
    z
      .array(z.unknown())
      .parse(parse(text))
      .map((entry) => stringify([entry], { lineWidth: 0 })),
  );
}

// One stored attempt at a scenario, with its evidence read as the analyses need it.
import type { Snapshot } from '../../language/element/element.ts';
import { fixedPathRegex } from '../../language/element/ranking/volatility.ts';
import type {
  Artifact,
  Culprit,
  ExchangeRecord,
  ScenarioRecord,
  StepRecord,
} from '../../engine/evidence/manifest.ts';
import { artifactName } from '../reports/outcome.ts';
import { readExchanges, readMessages, readTree } from '../reports/stored-evidence.ts';

const ASSET = /\.(ico|png|jpe?g|gif|svg|webp|avif|woff2?|ttf|map)$/i;

export interface Attempt {
  runId: string;
  directory: string;
  record: ScenarioRecord;
}

export interface PageError {
  /** Epoch seconds. */
  at: number;
  text: string;
  isUncaught: boolean;
}

/** Where an attempt failed: in a step, or else in `expect` or before any step. */
export interface FailedPart {
  step: StepRecord | undefined;
  culprit: Culprit | undefined;
  artifacts: Artifact[];
}

export function failedPart(record: ScenarioRecord): FailedPart {
  // An interrupt's step that fails makes the step around it fail too, and is the one to blame.
  const step = record.steps.find(
    ({ ok, file, line }) => !ok && file === record.failure_file && line === record.failure_line,
  );
  return step
    ? { step, culprit: step.culprit, artifacts: step.artifacts }
    : { step, culprit: record.expect_culprit, artifacts: record.artifacts };
}

export async function treeOf(
  { directory }: Attempt,
  artifacts: Artifact[],
): Promise<Snapshot | undefined> {
  const name = artifactName(artifacts, 'elements');
  return name === undefined ? undefined : readTree(directory, name);
}

/** Without pictures and fonts, which decide no test. */
export async function requestsOf({
  directory,
  record,
}: Attempt): Promise<ExchangeRecord[] | undefined> {
  const exchanges = await readExchanges(directory, record);
  return exchanges?.filter((one) => !isAsset(one));
}

export function isAsset({ url }: ExchangeRecord): boolean {
  return ASSET.test(URL.parse(url)?.pathname ?? '');
}

/** The same for a request in every run. */
export function requestName({ method, url }: Pick<ExchangeRecord, 'method' | 'url'>): string {
  const path = fixedPathRegex(URL.parse(url)?.pathname ?? url);
  return `${method} ${path.replaceAll('[^/]+', '*').replace(/\\(.)/g, '$1')}`;
}

/** A request that the page itself gave up, as on leaving, did not fail. */
export function hasFailed({ status, failure = '' }: ExchangeRecord): boolean {
  return status === null ? !/ABORTED|cancel|no answer yet/i.test(failure) : status >= 400;
}

export async function errorsOf({ directory, record }: Attempt): Promise<PageError[] | undefined> {
  return (
    (await readMessages(directory, record))
      // The browser's note on a request says no more than the request does.
      ?.filter(
        ({ level, text }) => level === 'error' && !text.startsWith('Failed to load resource'),
      )
      .map(({ at, text }) => ({
        at,
        text: text.replace(/\n[^]*/, ''),
        isUncaught: text.startsWith('Uncaught '),
      }))
  );
}

/** The same for an error in every run. */
export function errorName({ text }: PageError): string {
  return text.replace(/https?:\S+|\w*\d\w*/g, '…');
}

import type { RunEvent } from '../../engine/evidence/events.ts';
import {
  failureOf,
  hasFailed,
  type ScenarioRecord,
  wasCancelled,
} from '../../engine/evidence/manifest.ts';
import { failuresIn } from '../../engine/evidence/verdict.ts';
import { cleanupFailuresOf, statusReason, titleOf } from '../../results/reports/outcome.ts';
import { gist } from '../../results/reports/text.ts';
import type { SuiteView } from './calls/suite.ts';

/** Each change sends the whole view to the window. */
const RESULTS_LISTED = 200;
const UNCLEANED_LISTED = 20;
const LONGEST_REASON = 400;

/** What the event changes in the view. */
export function suiteAfter(view: SuiteView, event: RunEvent): Partial<SuiteView> | undefined {
  const { running } = view;
  switch (event.type) {
    case 'runStarted':
      return { status: 'running', total: event.scenarios };
    case 'scenarioStarted':
      return { running: [...running, { sid: event.sid, name: event.name, step: '' }] };
    case 'stepStarted':
      return {
        running: running.map((one) =>
          one.sid === event.sid ? { ...one, step: event.title } : one,
        ),
      };
    case 'scenarioFinished':
      return {
        running: running.filter(({ sid }) => sid !== event.scenario.sid),
        uncleaned: withCleanup(view, event.scenario),
        ...(!wasCancelled(event.scenario) && withResult(view, event.scenario)),
      };
    default:
      return undefined;
  }
}

function withCleanup({ uncleaned }: SuiteView, record: ScenarioRecord): SuiteView['uncleaned'] {
  const [failure] = cleanupFailuresOf(record);
  if (!failure) return uncleaned;
  const entry = { sid: record.sid, name: titleOf(record), reason: gist(failure) };
  const listed = [...uncleaned.listed, entry].slice(0, UNCLEANED_LISTED);
  return { count: uncleaned.count + 1, listed };
}

function withResult({ tally, results }: SuiteView, record: ScenarioRecord): Partial<SuiteView> {
  const { sid, file, status, duration_s: seconds } = record;
  const reason = reasonIn(record).slice(0, LONGEST_REASON);
  const result = { sid, name: titleOf(record), file, status, seconds, reason };
  const at = hasFailed(record) ? failuresIn(tally) : results.length;
  return {
    tally: { ...tally, [status]: tally[status] + 1 },
    results: results.toSpliced(at, 0, result).slice(0, RESULTS_LISTED),
  };
}

/** A failure names its step, as the list has no other place for that. */
function reasonIn(record: ScenarioRecord): string {
  if (record.status !== 'failed') return statusReason(record);
  const { title, reason } = failureOf(record);
  return title ? `${title}\n${reason}` : reason;
}

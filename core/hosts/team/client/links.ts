import { failureOf, hasFailed, type Manifest } from '../../../engine/evidence/manifest.ts';
import { titleOf } from '../../../results/reports/outcome.ts';
import { oneLine, printable } from '../../../results/reports/text.ts';
import { pageAddress, wordsOnMain } from '../addresses.ts';
import type { RunPlace } from '../page-calls.ts';
import type { Connection } from './connection.ts';

const FAILURES_LISTED = 20;

/** Where the server shows the run, and the step of each failure. */
export async function linksTo(
  connection: Connection,
  place: RunPlace,
  { uuid, scenarios }: Manifest,
): Promise<string> {
  const failed = scenarios.filter(hasFailed);
  // The run may be in the trash.
  const standing =
    failed[0] && (await connection.api.runs.standing({ uuid }).catch(() => undefined));
  const lines = failed.slice(0, FAILURES_LISTED).flatMap((scenario) => {
    const { sid, steps, unreachable } = scenario;
    const { line, file } = failureOf(scenario);
    // A page lists the cleanup's steps after others that have no number.
    const step = steps.find(
      (one) => !one.ok && one.line === line && one.file === file && one.phase !== 'cleanup',
    );
    const onMain = standing?.onMain[sid];
    const remark = unreachable ? 'The app could not be reached.' : onMain && wordsOnMain(onMain);
    return [
      `  ${oneLine(titleOf(scenario))}${remark ? `: ${remark}` : ''}`,
      `    ${pageAddress(place, { page: 'runs', run: uuid, scenario: sid, step: step && step.index + 1 })}`,
    ];
  });
  const more =
    failed.length > FAILURES_LISTED ? [`  and ${failed.length - FAILURES_LISTED} more`] : [];
  const run = `On the server: ${pageAddress(place, { page: 'runs', run: uuid })}`;
  return printable([run, ...lines, ...more].join('\n'));
}

import { duration } from '../../base/wording.ts';
import {
  type AssertionRecord,
  attemptsOf,
  type ExchangeRecord,
  type ScenarioRecord,
  type StepRecord,
} from '../../engine/evidence/manifest.ts';
import { distinctArtifacts, reasonOf, titleOf } from './outcome.ts';
import { readExchanges } from './stored-evidence.ts';
import { MARKS } from './terminal.ts';
import { gist, oneLine } from './text.ts';
import { describeActuation, type Stretch, timelineOf } from './timeline.ts';

const TIME_WIDTH = 9;

/** A scenario's timeline as text, which is yet to be made printable. */
export async function traceOf(directory: string, scenario: ScenarioRecord): Promise<string> {
  const { status, file, line, sid } = scenario;
  const lines = [
    `${MARKS[status][1]} ${oneLine(titleOf(scenario))}  ${status}  ${file}:${line}  ${sid}`,
    ...(status === 'passed' ? [] : [`  ${gist(reasonOf(scenario))}`]),
  ];
  const attempts = attemptsOf(scenario);
  for (const [position, attempt] of attempts.entries()) {
    if (attempts.length > 1) lines.push(`  Attempt ${position + 1}`);
    lines.push(attemptLines(attempt, await readExchanges(directory, attempt)).join('\n'));
  }
  return lines.filter(Boolean).join('\n');
}

function attemptLines(attempt: ScenarioRecord, exchanges: ExchangeRecord[] | undefined): string[] {
  const at = (instant: number): string =>
    `${(instant - attempt.started_at).toFixed(2)} s`.padStart(TIME_WIDTH);
  const request = ({
    startedAt,
    method,
    url,
    status,
    failure,
    durationMs,
    mocked,
  }: ExchangeRecord): string =>
    `${at(startedAt)}  →    ${method} ${url}  ${status ?? failure ?? 'failed'}  ${duration(durationMs / 1000)}${mocked ? '  mocked' : ''}`;
  const { atLaunch, stretches } = timelineOf(attempt, exchanges);
  const stretchLines = ({ step, requests }: Stretch): string[] => [
    ...stepLines(step, at(step.started_at)),
    ...requests.map(request),
  ];
  const cleanup = stretches.findIndex(({ step }) => step.phase === 'cleanup');
  const body = cleanup < 0 ? stretches : stretches.slice(0, cleanup);
  return [
    ...atLaunch.map(request),
    ...body.flatMap(stretchLines),
    ...attempt.unreached.map(({ title }) => `${''.padStart(TIME_WIDTH)}  skip ${oneLine(title)}`),
    ...stretches.slice(body.length).flatMap(stretchLines),
    ...section('Expectations', [
      ...attempt.expect_results.flatMap(expectationLines),
      ...dialogLines(attempt.expect_alerts),
    ]),
    ...section('Evidence', [
      ...distinctArtifacts(attempt).map(({ name }) => name),
      ...(attempt.skipped_captures ?? []).map(
        ({ kind, reason }) => `${kind} not captured: ${reason}`,
      ),
    ]),
  ];
}

function dialogLines(alerts: StepRecord['alerts'] = []): string[] {
  return alerts.map(({ label }) => `dialog: ${label}`);
}

function stepLines(step: StepRecord, time: string): string[] {
  const { ok, phase = 'steps', groups = [], title, from, reason, alerts } = step;
  const place = [...(phase === 'steps' ? [] : [phase]), ...groups, title].join(' › ');
  const notes = [
    ...(from ? [`from: ${from}`] : []),
    ...step.actuations.map(describeActuation),
    ...dialogLines(alerts),
    ...step.warnings.map((warning) => `warning: ${warning}`),
    ...(reason ? [reason] : []),
  ];
  return [
    `${time}  ${mark(ok)} ${oneLine(place)}  ${duration(step.duration_s)}  ${step.file}:${step.line}`,
    ...notes.map((note) => indent(note, TIME_WIDTH + 9)),
  ];
}

function expectationLines({ ok, detail, from, reason }: AssertionRecord): string[] {
  const notes = [...(from ? [`from: ${from}`] : []), ...(reason ? [reason] : [])];
  return [`${mark(ok)} ${oneLine(detail)}`, ...notes.map((note) => indent(note, 7))];
}

function section(heading: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [`  ${heading}`, ...lines.map((line) => indent(line, 4))];
}

const mark = (ok: boolean): string => (ok ? 'ok  ' : 'FAIL');
const indent = (text: string, width: number): string => text.replace(/^/gm, ' '.repeat(width));

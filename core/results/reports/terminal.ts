import { existsSync } from 'node:fs';
import path from 'node:path';
import { styleText } from 'node:util';
import { displayPath } from '../../base/files.ts';
import { duration } from '../../base/wording.ts';
import type { RunListener } from '../../engine/evidence/events.ts';
import {
  attemptsOf,
  failureOf,
  type ScenarioRecord,
  type ScenarioStatus,
  wasCancelled,
} from '../../engine/evidence/manifest.ts';
import { tallyOf, totalsOf } from '../../engine/evidence/verdict.ts';
import { HTML_NAME } from './names.ts';
import {
  CLEANUP_FAILED,
  cleanupFailuresOf,
  cleanupNote,
  furtherCleanupFailures,
  failureScreen,
  reuseNote,
  runFault,
  tellingAttempt,
  titleOf,
} from './outcome.ts';
import { oneLine, printable } from './text.ts';

type Style = Parameters<typeof styleText>[0];

const CLEAR_LINE = '\r\x1b[K';

export const MARKS: Record<ScenarioStatus, [colour: Style, mark: string]> = {
  passed: ['green', '✓'],
  failed: ['red', '✗'],
  flaky: ['yellow', '~'],
  skipped: ['yellow', '-'],
  quarantined: ['magenta', '!'],
};

export interface TerminalOptions {
  stream: NodeJS.WriteStream;
  /** The project's folder and the run's. */
  root: string;
  directory: string;
  /** Prints a line for each finished step to stderr. */
  progress?: boolean;
}

/** A line for each scenario with any failure explained under it, then the totals. */
export function terminalReporter(options: TerminalOptions): RunListener {
  const { stream, root, directory, progress } = options;
  const isLive = stream.isTTY && !process.env.NO_COLOR;
  const paint = (style: Style, text: string): string =>
    isLive ? styleText(style, printable(text), { validateStream: false }) : printable(text);
  const print = (line: string): void => void stream.write(`${isLive ? CLEAR_LINE : ''}${line}\n`);
  const indented = (text: string): string => text.replace(/^/gm, '    ');

  const explain = (attempt: ScenarioRecord): void => {
    const { file, line, title, reason } = failureOf(attempt);
    const where = `${displayPath(path.resolve(root, file))}:${line}`;
    print(paint('bold', indented(`${where}  ${title}`.trimEnd())));
    print(printable(indented(reason)));
    const picture = failureScreen(attempt);
    const step = attempt.steps.find(({ ok }) => !ok);
    const screen = step ? `Screen of step ${step.index + 1}` : 'Screen';
    if (picture)
      print(paint('dim', indented(`${screen}: ${displayPath(path.join(directory, picture))}`)));
  };

  const conclude = (scenario: ScenarioRecord): void => {
    const name = printable(oneLine(titleOf(scenario)));
    if (wasCancelled(scenario) && scenario.steps.length === 0)
      return print(
        `${paint(...MARKS.skipped)} ${name} ${paint('dim', '(cancelled, and did not run)')}`,
      );
    print(`${paint(...MARKS[scenario.status])} ${name} ${paint('dim', `(${noteOf(scenario)})`)}`);
    for (const warning of warningsOf(scenario)) print(paint('yellow', indented(warning)));
    const attempt = tellingAttempt(scenario);
    if (attempt.failure) explain(attempt);
    if (cleanupFailuresOf(scenario).length > 0) print(paint('red', indented(CLEANUP_FAILED)));
    for (const text of furtherCleanupFailures(scenario)) print(printable(indented(text)));
  };

  // Workers interleave their events, so each is matched to its scenario by sid.
  const running = new Map<string, string>();
  const tally = { finished: 0, total: 0 };
  return (event) => {
    if (event.type === 'runStarted') tally.total = event.scenarios;
    if (event.type === 'scenarioStarted') running.set(event.sid, event.name);
    if (event.type === 'stepStarted' && isLive) {
      const status = `[${tally.finished}/${tally.total}] ${running.get(event.sid)}: ${event.title}`;
      // Without wrapping, the line stays one row however wide its characters are.
      stream.write(`${CLEAR_LINE}\x1b[?7l  ${paint('dim', oneLine(status))}\x1b[?7h`);
    }
    if (event.type === 'stepFinished' && progress) {
      const { ok, title, decision, duration_s } = event.step;
      const line = `${running.get(event.sid)}: ${title}${decision ? `: ${decision}` : ''} (${duration(duration_s)})`;
      if (isLive) stream.write(CLEAR_LINE);
      process.stderr.write(`  ${ok ? 'ok  ' : 'FAIL'} ${printable(oneLine(line))}\n`);
    }
    if (event.type === 'scenarioFinished') {
      tally.finished++;
      conclude(event.scenario);
    }
    if (event.type === 'runFinished') {
      const report = path.join(directory, HTML_NAME);
      const fault = runFault(event.manifest);
      if (fault) print(paint('red', fault));
      print('');
      const { reused_server } = event.manifest;
      if (reused_server) print(paint('yellow', reuseNote(reused_server)));
      if (existsSync(report)) print(printable(`Report: ${displayPath(report)}`));
      if (event.manifest.scenarios.some(lostElement))
        print('If an element was renamed or moved, `reins repair` proposes its new selector.');
      const { cancelled = 0 } = tallyOf(event.manifest);
      if (cancelled > 0)
        print(`The run was interrupted, which cancelled ${cancelled} of its scenarios.`);
      const leftBehind = cleanupNote(event.manifest);
      if (leftBehind) print(paint('red', leftBehind));
      print(`${totalsOf(event.manifest)} in ${event.manifest.duration_s.toFixed(1)} s`);
    }
  };
}

function lostElement({ ok, steps, expect_culprit }: ScenarioRecord): boolean {
  // A check in a sign-in mostly fails because the app refused the sign-in.
  const own = steps.filter(
    ({ phase, action }) => phase !== 'signIn' || !/^(wait|assert)$/.test(action),
  );
  const culprits = [...own.map(({ culprit }) => culprit), expect_culprit];
  return !ok && culprits.some((one) => one?.problem === 'missing');
}

function noteOf(scenario: ScenarioRecord): string {
  const { status, skip_reason, duration_s } = scenario;
  const attempts = attemptsOf(scenario).length;
  const time = `${duration_s.toFixed(1)} s`;
  if (status === 'flaky') return `flaky: passed on attempt ${attempts}, ${time}`;
  if (status === 'skipped' || status === 'quarantined')
    return skip_reason ? `${status}: ${oneLine(skip_reason)}` : status;
  return attempts > 1 ? `${attempts} attempts, ${time}` : time;
}

function warningsOf({ file, steps, warnings = [] }: ScenarioRecord): string[] {
  return [
    ...steps.flatMap((step) => {
      const where = step.file === file ? `line ${step.line}` : `${step.file}:${step.line}`;
      return step.warnings.map((warning) => `Warning, ${where}: ${warning}`);
    }),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
}

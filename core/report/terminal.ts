import path from 'node:path';
import { styleText } from 'node:util';
import { displayPath } from '../config/files.ts';
import type { RunListener } from '../evidence/events.ts';
import { countByStatus, failureOf, type ScenarioRecord } from '../evidence/manifest.ts';

type Style = Parameters<typeof styleText>[0];

const MARKS = { passed: ['green', '✓'], failed: ['red', '✗'], skipped: ['yellow', '-'] } as const;

/** A page's text could otherwise move the cursor or retitle the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

export interface TerminalOptions {
  stream: NodeJS.WriteStream;
  /** The project's folder and the run's. */
  root: string;
  directory: string;
}

/** A line for each scenario with any failure explained under it, then the totals. */
export function terminalReporter({ stream, root, directory }: TerminalOptions): RunListener {
  const isLive = stream.isTTY && !process.env.NO_COLOR;
  const paint = (style: Style, text: string): string => (isLive ? styleText(style, text) : text);
  const print = (line: string): void => void stream.write(`${isLive ? '\r\x1b[K' : ''}${line}\n`);
  const indented = (text: string): string => printable(text).replace(/^/gm, '    ');

  const explain = (scenario: ScenarioRecord): void => {
    const { line, title, reason } = failureOf(scenario);
    const where = `${displayPath(path.resolve(root, scenario.file))}:${line}`;
    print(paint('bold', indented(`${where}  ${title}`.trimEnd())));
    print(indented(reason));
    const artifacts = [...scenario.steps.flatMap((step) => step.artifacts), ...scenario.artifacts];
    const picture = artifacts.findLast(({ kind }) => kind === 'screenshot.after');
    if (picture)
      print(paint('dim', indented(`Screen: ${displayPath(path.join(directory, picture.name))}`)));
  };

  let running = { name: '', steps: 0 };
  return (event) => {
    if (event.type === 'scenarioStarted') running = event;
    if (event.type === 'stepStarted' && isLive) {
      const status = `  ${running.name} ${event.index + 1}/${running.steps} ${event.title}`;
      stream.write(
        `\r\x1b[K${paint(
          'dim',
          printable(status)
            .replaceAll('\n', ' ')
            .slice(0, stream.columns - 1),
        )}`,
      );
    }
    if (event.type === 'scenarioFinished') {
      const { scenario } = event;
      const [colour, mark] = MARKS[scenario.status];
      const note = scenario.skip_reason
        ? `skipped: ${scenario.skip_reason}`
        : `${scenario.duration_s.toFixed(1)} s`;
      print(
        `${paint(colour, mark)} ${printable(scenario.scenario)} ${paint('dim', printable(`(${note})`))}`,
      );
      for (const { line, warnings } of scenario.steps) {
        for (const warning of warnings)
          print(paint('yellow', indented(`Warning, line ${line}: ${warning}`)));
      }
      if (!scenario.ok) explain(scenario);
    }
    if (event.type === 'runFinished') {
      const counts = Object.entries(countByStatus(event.manifest)).filter(([, count]) => count > 0);
      const totals = counts.map(([status, count]) => `${count} ${status}`).join(', ');
      print(`\n${totals} in ${event.manifest.duration_s.toFixed(1)} s`);
    }
  };
}

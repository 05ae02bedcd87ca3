// A stability check in the terminal.
import { styleText } from 'node:util';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { oneLine, printable } from '../../../results/reports/text.ts';
import type { Cell, CheckedSelector, CheckedWrite, Finding, StabilityCheck } from './result.ts';

const CELL_WIDTH = 13;
const LEGEND =
  "✓ found, and waited/timeout   ✗ the selector broke   ! only advice   ? not the selector's fault   · not reached";

export function legendFor(checks: StabilityCheck[]): string {
  return checks.some(({ selectors }) => selectors.length > 0)
    ? styleText('dim', `\n${LEGEND}`)
    : '';
}

export function describeCheck(check: StabilityCheck): string {
  const { scenario, file, ok, conditions, selectors, writes, untried } = check;
  const head = conditions.map(({ name }) => name.padEnd(CELL_WIDTH)).join('');
  const findings = conditions.flatMap(({ name, findings: all }) =>
    all
      .filter(({ cause, advisory }) => cause !== 'selector' || !advisory)
      .flatMap((finding) => describeFinding(name, finding, file)),
  );
  const sections = [
    [
      `${ok ? styleText('green', '✓') : styleText('red', '✗')} ${printable(oneLine(scenario))}  ${styleText('dim', printable(file))}`,
      ...(selectors.length > 0 ? [styleText('dim', `  ${head}`.trimEnd())] : []),
      ...selectors.flatMap((row) => describeRow(row, check)),
    ],
    findings,
    writes?.length === 0 ? ['  The flow sends no write that could be refused.'] : [],
    writes?.length
      ? [
          '  With an error in place of each write:',
          ...writes.flatMap((one) => describeWrite(one, file)),
        ]
      : [],
    untried.map((line) => `  ${line}`),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}

function placeOf({ file, line }: Pick<Finding, 'file' | 'line'>, flow: string): string {
  return `${file === flow ? 'line ' : `${file}:`}${line}`;
}

function describeFinding(condition: string, finding: Finding, flow: string): string[] {
  const { line, text, evidence, advice, advisory } = finding;
  const place = line === null ? '' : `, ${placeOf(finding, flow)}`;
  return [
    `  ${condition}${place}${advisory ? ' (advice only)' : ''}: ${text}`,
    ...[...evidence, ...(advice ? [advice] : [])].map((one) => `    ${one}`),
  ].map((one) => printable(one));
}

function describeWrite(write: CheckedWrite, flow: string): string[] {
  const { request, outcome, failedAt, check } = write;
  const subject = printable(`${placeOf(write, flow)}  ${request}`);
  if (outcome === 'noticed')
    return [`  ${styleText('green', '✓')} ${subject}: the flow fails, at line ${failedAt}.`];
  if (outcome === 'not tried') {
    const why = failedAt === null ? '' : `, as line ${failedAt} fails without the error too`;
    return [`  ${styleText('dim', '·')} ${subject}: not tried${why}.`];
  }
  return [
    `  ${styleText('yellow', '!')} ${subject}: the flow still passes.`,
    printable(
      `    ${check ? `Add after it: ${inlineYaml(check).replace(/^\{ (.*) \}$/s, '$1')}` : 'No check was found that holds without the error and fails with it.'}`,
    ),
  ];
}

function describeRow(row: CheckedSelector, { file, conditions }: StabilityCheck): string[] {
  const { action, selector, cells, verdict, best, advice } = row;
  const subject = printable(`${placeOf(row, file)}  ${action} ${inlineYaml(selector)}`);
  const margin = ' '.repeat(2 + cells.length * CELL_WIDTH);
  const remedy = best
    ? `${verdict === 'advice' ? 'In any locale' : 'Use'}: ${inlineYaml(best.selector)}`
    : advice;
  return [
    `  ${cells.map((cell, at) => describeCell(cell, conditions[at]?.advisory)).join('')}${subject}`,
    ...(remedy ? [margin + printable(remedy)] : []),
  ];
}

function describeCell(cell: Cell, isAdvice = false): string {
  const { outcome, waitedSeconds, timeoutSeconds, lateSeconds } = cell;
  const styled = (colour: 'dim' | 'green' | 'yellow' | 'red', text: string): string =>
    styleText(colour, `${text} `.padEnd(CELL_WIDTH));
  switch (outcome) {
    case 'found': {
      const waited = waitedSeconds > 0 ? ` ${waitedSeconds}/${timeoutSeconds} s` : '';
      return styled(waitedSeconds * 2 > timeoutSeconds ? 'yellow' : 'green', `✓${waited}`);
    }
    case 'not reached':
      return styled('dim', '·');
    case 'not judged':
      return styled('dim', '? not judged');
    case 'late':
      return styled('yellow', `? ${lateSeconds} s late`);
    case 'not shown':
    case 'failed':
      return styled('yellow', `? ${outcome}`);
    default:
      return styled(
        isAdvice ? 'yellow' : 'red',
        `${isAdvice ? '!' : '✗'} ${outcome.split(' ')[0]}`,
      );
  }
}

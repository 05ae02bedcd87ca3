import { styleText } from 'node:util';
import { ProjectSelectors } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import {
  type Cell,
  type CheckedSelector,
  checkStability,
  type StabilityCheck,
  swapEdit,
} from '../stability/check.ts';
import { conditionsFor, type Variation, VARIATIONS } from '../stability/conditions.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { isSameSelector } from '../../../language/element/selector.ts';
import { counted } from '../../../base/wording.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { SqliteHistory } from '../../../results/history/sqlite-history.ts';
import { oneLine, printable, printableJson } from '../../../results/reports/text.ts';
import { unknownName } from '../../../language/steps/schema/fields.ts';
import { withRuntime } from '../../../services/runtime/runtime.ts';
import { type RunOptions, select, withFlags } from '../../../engine/run/run-options.ts';
import { warn } from '../../../services/terminal/output.ts';
import { findTarget, requireSuite } from '../../../services/terminal/target-options.ts';

interface CheckOptions extends RunOptions {
  vary?: string[];
  write?: boolean;
}

const CELL_WIDTH = 12;
const LEGEND =
  '✓ found, and waited/timeout   ✗ missing, ambiguous, or another element   ! only advice';

export async function check(files: string[], options: CheckOptions): Promise<number> {
  const named = options.vary?.map(variationOf);
  const target = withFlags((await findTarget(files, options)).target, options);
  const sources = files.length > 0 ? files : [target.scenariosDirectory];
  const suite = await requireSuite(sources, target);
  // The rows of one scenario share its selectors.
  const scenarios = [
    ...Map.groupBy(
      select(suite.scenarios, options, {
        sources,
        target,
        masker: new Masker(),
        failedKeys: undefined,
      }).filter(({ skip }) => !skip),
      ({ at }) => JSON.stringify(at),
    ).values(),
  ].flatMap((rows) => rows.slice(0, 1));
  if (scenarios.length === 0) throw new UserError('Each of these scenarios is skipped.');
  const history = new SqliteHistory(target.root, warn);
  const selectors = new ProjectSelectors(target);
  const print = (text: string): void => (options.json ? console.error : console.log)(text);

  const checks: StabilityCheck[] = [];
  await withRuntime(target, scenarios, async (runtime) => {
    for (const scenario of scenarios) {
      const conditions = conditionsFor(scenario, target, runtime.backend, named);
      if (checks.length === 0)
        console.error(
          `Each flow runs ${counted(conditions.length, 'time')}. What it changes on the server, it changes each time.`,
        );
      const onCondition = ({ name }: { name: string }): void =>
        void (
          process.stderr.isTTY &&
          process.stderr.write(
            `\r\x1b[K${oneLine(printable(runtime.masker.text(scenario.name))).slice(0, 50)}: ${name}…`,
          )
        );
      const result = await checkStability(scenario, conditions, {
        runtime,
        history,
        selectors,
        onCondition,
      });
      if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
      checks.push(result);
      if (!options.json) print(`\n${describe(result)}`);
    }
  }).finally(() => history.close());

  const broken = checks
    .flatMap((one) => one.selectors)
    .filter(({ verdict }) => verdict === 'broke');
  const places = Map.groupBy(broken, ({ file, line, selector }) =>
    JSON.stringify([file, line, selector]),
  );
  const written = options.write ? await write([...places.values()], selectors, target.root) : [];
  const ok = checks.every((one) => one.ok);
  const mendable = [...places.values()].filter(([row]) => row?.best).length;
  const outcome =
    places.size > 0
      ? `${counted(places.size, 'selector')} broke.`
      : ok
        ? 'Every selector held.'
        : 'A flow failed for another reason than a selector.';
  const next = options.write
    ? ` Replaced ${written.length}.`
    : mendable > 0
      ? ` --write replaces ${mendable}.`
      : '';
  if (!options.json) print(styleText('dim', `\n${LEGEND}`));
  print(`\n${outcome}${places.size > 0 ? next : ''}`);
  if (options.json)
    console.log(printableJson({ schema: 'reins.check.v1', ok, scenarios: checks, written }));
  return ok ? 0 : 1;
}

function variationOf(typed: string): Variation {
  const variation = VARIATIONS.find((name) => name === typed.toLowerCase());
  if (variation) return variation;
  throw new UserError(unknownName('condition', typed, [...VARIATIONS]));
}

/** A selector in a component stands for several uses, which must agree on its replacement. */
async function write(
  places: CheckedSelector[][],
  selectors: ProjectSelectors,
  root: string,
): Promise<object[]> {
  const written = [];
  // From the end, so that no edit moves the line of the next.
  for (const [row, ...others] of places.toSorted(([a], [b]) => (b?.line ?? 0) - (a?.line ?? 0))) {
    if (!row?.best) continue;
    const { file, line, selector: from, best } = row;
    try {
      if (
        others.some((other) => !other.best || !isSameSelector(other.best.selector, best.selector))
      )
        throw new UserError('Its uses need different selectors.');
      await saveEdit(root, await swapEdit(row, selectors));
      written.push({ file, line, from, to: best.selector });
    } catch (error) {
      warn(`${file}:${line} stays as it is. ${explainError(error)}`);
    }
  }
  return written.reverse();
}

function describe(check: StabilityCheck): string {
  const { scenario, file, ok, conditions, selectors } = check;
  const head = conditions.map(({ name }) => name.padEnd(CELL_WIDTH)).join('');
  const mayRepair = selectors.some(({ verdict }) => verdict === 'broke');
  const failures = conditions.flatMap(({ name, failure, advisory }) =>
    failure === null ? [] : [printable(`  ${name}${advisory ? ' (advice only)' : ''}: ${failure}`)],
  );
  return [
    `${ok ? styleText('green', '✓') : styleText('red', '✗')} ${printable(oneLine(scenario))}  ${styleText('dim', printable(file))}`,
    ...(selectors.length > 0 ? [styleText('dim', `  ${head}`.trimEnd())] : []),
    ...selectors.flatMap((row) => describeRow(row, check)),
    ...(!ok && conditions.length === 1
      ? [
          `  It fails as it is, so no other condition was tried.${mayRepair ? ' After a run, `reins repair` says why.' : ''}`,
        ]
      : []),
    ...failures,
  ].join('\n');
}

function describeRow(
  { file, line, action, selector, cells, verdict, best }: CheckedSelector,
  { file: flow, conditions }: StabilityCheck,
): string[] {
  const subject = printable(
    `${file === flow ? 'line ' : `${file}:`}${line}  ${action} ${inlineYaml(selector)}`,
  );
  const margin = ' '.repeat(2 + cells.length * CELL_WIDTH);
  const remedy = best
    ? `${verdict === 'advice' ? 'In any locale' : 'Use'}: ${inlineYaml(best.selector)}`
    : 'No other selector held everywhere. A test id would.';
  return [
    `  ${cells.map((cell, at) => describeCell(cell, conditions[at]?.advisory)).join('')}${subject}`,
    ...(verdict === 'held' || (!best && conditions.length === 1)
      ? []
      : [margin + printable(remedy)]),
  ];
}

function describeCell({ outcome, waitedSeconds, timeoutSeconds }: Cell, isAdvice = false): string {
  if (outcome === 'not reached') return styleText('dim', '·'.padEnd(CELL_WIDTH));
  if (outcome !== 'found')
    return styleText(
      isAdvice ? 'yellow' : 'red',
      `${isAdvice ? '!' : '✗'} ${outcome.split(' ')[0]}`.padEnd(CELL_WIDTH),
    );
  const waited = waitedSeconds > 0 ? ` ${waitedSeconds}/${timeoutSeconds} s` : '';
  return styleText(
    waitedSeconds * 2 > timeoutSeconds ? 'yellow' : 'green',
    `✓${waited}`.padEnd(CELL_WIDTH),
  );
}

import { ProjectSelectors } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import { checkStability } from '../stability/check.ts';
import { planCheck, type Variation, VARIATIONS } from '../stability/conditions.ts';
import { checkEdit, swapEdit } from '../stability/edits.ts';
import { describeCheck, legendFor } from '../stability/printing.ts';
import type { CheckedSelector, StabilityCheck } from '../stability/result.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { isSameSelector } from '../../../language/element/selector.ts';
import { counted } from '../../../base/wording.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { SqliteHistory } from '../../../results/history/sqlite-history.ts';
import { oneLine, printable, printableJson } from '../../../results/reports/text.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { unknownName } from '../../../language/steps/schema/fields.ts';
import { withRuntime } from '../../../services/runtime/runtime.ts';
import { type RunOptions, select, withFlags } from '../../../engine/run/run-options.ts';
import { warn } from '../../../services/terminal/output.ts';
import { findTarget, requireSuite } from '../../../services/terminal/target-options.ts';

interface CheckOptions extends RunOptions {
  vary?: string[];
  write?: boolean;
  addChecks?: boolean;
}

export async function check(files: string[], options: CheckOptions): Promise<number> {
  const named = options.vary?.map(variationOf);
  const target = withFlags((await findTarget(files, options)).target, options);
  const sources = files.length > 0 ? files : [target.scenariosDirectory];
  const suite = await requireSuite(sources, target);
  // The rows of one scenario share its selectors.
  const flows = [
    ...Map.groupBy(
      select(suite.scenarios, options, {
        sources,
        target,
        masker: new Masker(),
      }).filter(({ skip }) => !skip),
      ({ at }) => JSON.stringify(at),
    ).values(),
  ] as [Scenario, ...Scenario[]][];
  const scenarios = flows.map(([first]) => first);
  if (scenarios.length === 0) throw new UserError('Each of these scenarios is skipped.');
  const history = new SqliteHistory(target.root, warn);
  const selectors = new ProjectSelectors(target);
  const print = (text: string): void => (options.json ? console.error : console.log)(text);

  const checks: StabilityCheck[] = [];
  await withRuntime(target, scenarios, async (runtime) => {
    for (const rows of flows) {
      const plan = planCheck(rows[0], target, runtime.backend, named);
      const more = plan.writes === 'off' ? '' : ', and again for each of its writes';
      if (checks.length === 0)
        console.error(
          `Each flow runs ${counted(plan.conditions.length, 'time')}${more}. What it changes on the server, it changes each time.`,
        );
      const name = oneLine(printable(runtime.masker.text(rows[0].name))).slice(0, 50);
      const onProgress = (activity: string): void =>
        void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${name}: ${activity}…`));
      const result = await checkStability(rows, plan, { runtime, history, selectors, onProgress });
      if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
      checks.push(result);
      if (!options.json) print(`\n${describeCheck(result)}`);
    }
  }).finally(() => history.close());

  const broken = checks
    .flatMap((one) => one.selectors)
    .filter(({ verdict }) => verdict === 'broke');
  const places = Map.groupBy(broken, ({ file, line, selector }) =>
    JSON.stringify([file, line, selector]),
  );
  const offers = checks.flatMap(({ writes }) => writes ?? []).filter(({ anchor }) => anchor);
  const written = options.write ? await write([...places.values()], selectors, target.root) : [];
  const added = options.addChecks ? await addChecks(checks, selectors, target.root) : [];
  const ok = checks.every((one) => one.ok);
  const mendable = [...places.values()].filter(([row]) => row?.best).length;
  const failed = checks.filter((one) => !one.ok).length;
  const outcome = [
    ...(checks.length > 1
      ? [`${failed} of ${checks.length} flows failed the check.`]
      : checks.map(({ summary }) => summary)),
    options.write
      ? `Replaced ${counted(written.length, 'selector')}.`
      : mendable > 0 && `--write replaces ${counted(mendable, 'selector')}.`,
    options.addChecks
      ? `Added ${counted(added.length, 'check')}.`
      : offers.length > 0 && `--add-checks adds ${counted(offers.length, 'check')}.`,
  ];
  if (!options.json) print(legendFor(checks));
  print(`\n${outcome.filter(Boolean).join(' ')}`);
  if (options.json)
    console.log(printableJson({ schema: 'reins.check.v1', ok, scenarios: checks, written, added }));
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

async function addChecks(
  checks: StabilityCheck[],
  files: ProjectSelectors,
  root: string,
): Promise<object[]> {
  const added = [];
  for (const { file, writes } of checks)
    for (const write of (writes ?? []).filter(({ anchor }) => anchor)) {
      try {
        const edit = await checkEdit(file, write, files);
        await saveEdit(root, edit);
        if (edit.after !== edit.before)
          added.push({ file, request: write.request, step: write.check });
      } catch (error) {
        warn(`${write.file}:${write.line} gets no check. ${explainError(error)}`);
      }
    }
  return added;
}

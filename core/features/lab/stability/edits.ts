// The edits that a check offers.
import { UserError } from '../../../base/errors.ts';
import { orderlessKey } from '../../../language/element/selector.ts';
import { editScenario } from '../../../language/scenario/editing/edit.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import {
  openStep,
  type Step,
  stepSelectors,
  withSelectorAt,
} from '../../../language/steps/step.ts';
import type { FileEdit, ProjectSelectors } from '../../../project/project-selectors.ts';
import { type Anchor, type CheckedSelector, type CheckedWrite, digest } from './result.ts';

/** The edit that puts the best selector in. */
export async function swapEdit(
  row: CheckedSelector,
  selectors: ProjectSelectors,
): Promise<FileEdit> {
  if (!row.best) throw new UserError('No other selector held under every condition.');
  return selectors.replace(
    await selectors.find(row.file, row.line, row.selector),
    row.best.selector,
  );
}

/** Without its selectors, which the same check may have replaced. */
function outlineOf(step: Step): string {
  return digest(
    stepSelectors(step).reduce((rest, { path }) => withSelectorAt(rest, path, {}), step),
  );
}

/** It stays the same while checks are added and selectors replaced. */
function actionsOf(scenario: Scenario | undefined): string {
  const actions = scenario?.steps.filter(({ value }) => !openStep(value).definition.isCheck);
  return digest(actions?.map(({ value }) => outlineOf(value)) ?? []);
}

/** Of the step at that position, in the scenario that starts on that line. */
export function anchorIn(text: string, line: number, position: number): Anchor | null {
  const scenario = loadScenarios(text, 'flow').scenarios.find(({ at }) => at.line === line);
  const steps = scenario?.steps.map(({ value }) => outlineOf(value)) ?? [];
  const step = steps[position];
  if (!scenario || step === undefined) return null;
  const earlier = steps.slice(0, position).filter((one) => one === step).length;
  return { scenario: digest(scenario.name), actions: actionsOf(scenario), step, earlier };
}

/** The edit that adds the check after its step, which other edits may have moved. */
export async function checkEdit(
  file: string,
  { check, anchor }: CheckedWrite,
  files: ProjectSelectors,
): Promise<FileEdit> {
  if (!check || !anchor) throw new UserError('No check was found for that write.');
  const before = await files.read(file);
  const { scenarios } = loadScenarios(before, file);
  const position = scenarios.findIndex(({ name }) => digest(name) === anchor.scenario);
  const steps = scenarios[position]?.steps ?? [];
  const own = steps.filter(({ value }) => outlineOf(value) === anchor.step)[anchor.earlier];
  if (!own || actionsOf(scenarios[position]) !== anchor.actions)
    throw new UserError('The flow has changed since the check.', 'check again');
  const index = steps.indexOf(own) + 1;
  const isThere = orderlessKey(steps[index]?.value ?? {}) === orderlessKey(check);
  const after = isThere
    ? before
    : editScenario(before, position, { op: 'insert', index, step: check });
  return { file, before, after };
}

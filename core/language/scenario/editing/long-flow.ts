// Recording changes the end of a flow. With the steps before it left out, each change costs the same.
import { editScenario, isOwnSteps, type ScenarioEdit } from './edit.ts';
import { type LoadedFile, loadScenarios } from '../load.ts';
import type { LocatedStep } from '../scenario.ts';

/** Fewer are parsed in no time. */
const FEWEST_LEFT_OUT = 20;

export interface LoadedText {
  text: string;
  loaded: LoadedFile;
}

/** The lines, from 0, of the scenario's first `count` steps, if the rest means the same without them. */
function linesOfFirst(
  count: number,
  { text, loaded }: LoadedText,
  position: number,
): [from: number, to: number] | undefined {
  const steps = loaded.scenarios[position]?.steps ?? [];
  const [first, next] = [steps[0], steps[count]];
  if (count < FEWEST_LEFT_OUT || loaded.problems.length > 0 || !first || !next) return undefined;
  const [from, to, lines] = [first.at.line - 1, next.at.line - 1, text.split('\n')];
  const [dash, nextDash] = [from, to].map((at) => /^ *- /.exec(lines[at] ?? '')?.[0]);
  const hasAnchors = /[\s[{,][&*]\S/.test(text);
  return dash !== undefined && dash === nextDash && !hasAnchors ? [from, to] : undefined;
}

/** As `editScenario` does. */
export function editLoaded(before: LoadedText, position: number, edit: ScenarioEdit): string {
  if (
    (edit.op !== 'insert' && edit.op !== 'replace' && edit.op !== 'remove') ||
    !isOwnSteps(edit.list)
  )
    return editScenario(before.text, position, edit);
  const count = edit.index - 1;
  const span = linesOfFirst(count, before, position);
  if (!span) return editScenario(before.text, position, edit);
  const lines = before.text.split('\n');
  const leftOut = lines.splice(span[0], span[1] - span[0]);
  const edited = editScenario(lines.join('\n'), position, { ...edit, index: edit.index - count });
  return edited
    .split('\n')
    .toSpliced(span[0], 0, ...leftOut)
    .join('\n');
}

/** As `loadScenarios` does. Steps before the first changed line are the same objects as before. */
export function loadChanged(
  before: LoadedText | undefined,
  position: number,
  text: string,
  file: string,
): LoadedFile {
  const steps = before?.loaded.scenarios[position]?.steps ?? [];
  const lines = text.split('\n');
  const unchanged = (before?.text.split('\n') ?? []).findIndex((line, at) => line !== lines[at]);
  const count = steps.findLastIndex(({ at }) => at.file === file && at.line <= unchanged);
  const span = before && linesOfFirst(count, before, position);
  if (!span) return loadScenarios(text, file);
  const loaded = loadScenarios(lines.fill('', ...span).join('\n'), file);
  const scenario = loaded.scenarios[position];
  if (!scenario || loaded.problems.length > 0) return loadScenarios(text, file);
  const depth = (steps[0]?.path?.length ?? 0) - 1;
  const later = scenario.steps.map((step) => shifted(step, depth, count));
  const whole = { ...scenario, steps: [...steps.slice(0, count), ...later] };
  return { ...loaded, scenarios: loaded.scenarios.with(position, whole) };
}

function shifted(step: LocatedStep, depth: number, by: number): LocatedStep {
  const nested = Object.entries(step.nested ?? {}).map(
    ([key, inner]) => [key, inner.map((one) => shifted(one, depth, by))] as const,
  );
  return {
    ...step,
    path: step.path?.with(depth, Number(step.path[depth]) + by),
    ...(step.nested && { nested: Object.fromEntries(nested) }),
  };
}

import { escapeRegex } from '../../../language/element/patterns.ts';
import { editScenario } from '../../../language/scenario/editing/edit.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { goalOf } from '../../../language/steps/actions/control.ts';
import type { Step } from '../../../language/steps/step.ts';
import { mapStrings, tokensIn } from '../../../language/steps/schema/tokens.ts';
import type { Pursuit } from './goals.ts';

/** A shorter value would also be found inside other words. */
const SHORTEST_PART = 4;

export interface Pinning {
  text: string;
  pinned: number;
  /** The goals that stay as they are, and why. */
  fluid: string[];
}

/** The file with each goal that was met, and checked, replaced by its steps. */
export function pinGoals(text: string, file: string, pursuits: Pursuit[]): Pinning {
  const result: Pinning = { text, pinned: 0, fluid: [] };
  const byPlace = Map.groupBy(
    pursuits,
    ({ goalStep: { step } }) => `${step.at.file}:${step.at.line}:${step.at.column}`,
  );
  for (const [position, { steps }] of loadScenarios(text, file).scenarios.entries()) {
    // From the end, so that the places of the others hold.
    for (const [index, { value, at }] of [...steps.entries()].reverse()) {
      if (!value.explore) continue;
      const place = `${at.file}:${at.line}:${at.column}`;
      const [first, ...others] = byPlace.get(place) ?? [];
      byPlace.delete(place);
      const fault = !first
        ? 'it was not reached'
        : [first, ...others].some(({ outcome }) => outcome !== 'met')
          ? 'it was not met'
          : !first.author.checked && 'no check bears it out';
      if (fault || !first) {
        result.fluid.unshift(`${at.file}:${at.line} stays an explore step: ${fault}.`);
        continue;
      }
      const from = goalOf(value.explore);
      for (const [offset, step] of withTokens(first, from).entries()) {
        const op = offset === 0 ? 'replace' : 'insert';
        result.text = editScenario(result.text, position, {
          op,
          index: index + offset,
          step: offset === 0 ? { ...step, from } : step,
        });
      }
      result.pinned++;
    }
  }
  for (const place of byPlace.keys())
    result.fluid.push(`${place} stays an explore step: only a scenario's own steps are pinned.`);
  return result;
}

/** The model saw the values of the goal's tokens, and so its steps hold those. */
function withTokens({ goalStep: { scenario, session }, author }: Pursuit, goal: string): Step[] {
  const values = new Map<string, string>();
  for (const token of tokensIn(goal)) {
    const { namespace, name } = token;
    const value =
      namespace === 'vars'
        ? session.bindings.valueOf(token, session.vars)
        : namespace === 'row' && scenario.row?.[name];
    if (value) values.set(value, `\${${namespace}.${name}}`);
  }
  const parts = [...values.keys()]
    .filter(({ length }) => length >= SHORTEST_PART)
    .sort((a, b) => b.length - a.length);
  const pattern = new RegExp(['\\$\\{[^{}]*\\}', ...parts.map(escapeRegex)].join('|'), 'g');
  return mapStrings(
    author.pilot.steps,
    (text) => values.get(text) ?? text.replace(pattern, (found) => values.get(found) ?? found),
  );
}

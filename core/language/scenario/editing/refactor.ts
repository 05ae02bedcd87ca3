// Edits that touch several steps, or a scenario's other keys. Each keeps the rest of the text.
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { isMap } from '../../steps/schema/fields.ts';
import { type Step, stepSelectors, stepVariables } from '../../steps/step.ts';
import { substitute, tokensIn, tokensOf } from '../../steps/schema/tokens.ts';
import { dataOf, editScenario, pathInFile, valueAt } from './edit.ts';
import { listItem, stepLines } from './format.ts';
import { loadScenarios } from '../load.ts';
import { variableName } from '../names.ts';
import { errorsIn } from '../problem.ts';
import { allSteps, type Scenario } from '../scenario.ts';
import { setValue } from './set-value.ts';

/** The keys that hold what a user sees or types, as opposed to names from the app's code. */
const SHOWN_KEYS = ['text', 'name', 'label', 'value', 'equals', 'contains'];
/** A shorter value would also be found inside other words. */
const SHORTEST_FOLLOWED = 4;

function scenarioIn(text: string, position: number): Scenario {
  const { scenarios, problems } = loadScenarios(text, 'flow');
  const [error] = errorsIn(problems);
  const scenario = scenarios[position];
  if (error || !scenario)
    throw new UserError(
      `That would not load. ${error?.message ?? ''}`,
      'make the change in the YAML editor',
    );
  return scenario;
}

/** Sets a value under the scenario. A key that is new goes above the steps. */
export function setScenarioValue(
  text: string,
  position: number,
  keys: (string | number)[],
  value: unknown,
): string {
  const loaded = loadScenarios(text, 'flow');
  const own = pathInFile(loaded, position, []);
  const named = keys.findLastIndex((key) => typeof key === 'number') + 1;
  const edited = setValue(text, keys.slice(named).map(String), value, {
    under: [...own, ...keys.slice(0, named)],
    above: 'steps',
    current: valueAt(dataOf(loaded), [...own, ...keys]),
  });
  scenarioIn(edited, position);
  return edited;
}

/** The text that the step enters or picks, if it is written out. */
export function literalOf(step: Step | undefined): string | undefined {
  const text = (step?.fill ?? step?.type)?.text ?? step?.selectOption?.label;
  return typeof text === 'string' && text.trim() !== '' && tokensIn(text).length === 0
    ? text
    : undefined;
}

export function nameForValueOf(step: Step): string {
  const { name, label = name, id } = stepSelectors(step)[0]?.selector ?? {};
  return variableName(label ?? [id ?? []].flat()[0]?.split('.').at(-1), 'value');
}

function requireLiteral({ steps }: Scenario, index: number): [Step, string] {
  const step = steps[index]?.value;
  const literal = literalOf(step);
  if (!step || literal === undefined)
    throw new UserError('That step enters no text that is written out.');
  return [step, literal];
}

/** Not inside a longer word: "tea" is not what "steam" shows. Chinese and the like have no spaces. */
function replaceWhole(text: string, literal: string, spelled: string): string {
  const areJoined = (left = '', right = ''): boolean => /^[\p{LC}\d]{2}$/u.test(left + right);
  return text.replaceAll(literal, (_found, at: number) =>
    areJoined(text[at - 1], literal[0]) || areJoined(literal.at(-1), text[at + literal.length])
      ? literal
      : spelled,
  );
}

/** Respells the value in its step, and wherever later steps and expectations look for it. */
function respell(text: string, position: number, index: number, spelled: string): string {
  const scenario = scenarioIn(text, position);
  const [step, literal] = requireLiteral(scenario, index);
  const follow = <Value>(value: Value, key = ''): Value => {
    if (Array.isArray(value)) return value.map((item: unknown) => follow(item)) as Value;
    if (isMap(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, follow(item, name)]),
      ) as Value;
    if (
      typeof value !== 'string' ||
      !SHOWN_KEYS.includes(key) ||
      literal.length < SHORTEST_FOLLOWED
    )
      return value;
    return value.replace(/\$\{[^{}]*\}|(?:(?!\$\{)[^])+/g, (part) =>
      part.startsWith('${') ? part : replaceWhole(part, literal, spelled),
    ) as Value;
  };
  const own: Step = step.selectOption
    ? { ...step, selectOption: { ...step.selectOption, label: spelled } }
    : { ...step, [step.fill ? 'fill' : 'type']: { ...(step.fill ?? step.type), text: spelled } };

  let edited = editScenario(text, position, { op: 'replace', index, step: own });
  for (const [at, { value }] of scenario.steps.entries()) {
    if (at > index && JSON.stringify(follow(value)) !== JSON.stringify(value)) {
      edited = editScenario(edited, position, { op: 'replace', index: at, step: follow(value) });
    }
  }
  const expect = scenario.expect.map(({ value }) => value);
  const isExpected = JSON.stringify(follow(expect)) !== JSON.stringify(expect);
  return isExpected ? setScenarioValue(edited, position, ['expect'], follow(expect)) : edited;
}

/** Gives the step's text a part that differs in each run. `spelled` is how the flow now writes it. */
export function makeUnique(
  text: string,
  position: number,
  index: number,
): { text: string; literal: string; spelled: string } {
  const scenario = scenarioIn(text, position);
  const [, literal] = requireLiteral(scenario, index);
  const taken = allSteps(scenario).flatMap(({ value }) => stepVariables(value));
  let name = 'unique';
  for (let count = 2; taken.includes(name); count++) name = `unique${count}`;
  // An address keeps its domain, and a number stays a number.
  const spelled = literal.replace(/(?=@[^@\s]+$)|$/, () => `\${vars.${name}}`);
  const charset = /^[\d\s+()-]+$/.test(literal) ? 'numeric' : 'hex';
  const step: Step = {
    generate: { random: { string: { length: 8, charset } }, into: { var: name } },
  };
  return {
    text: editScenario(respell(text, position, index, spelled), position, {
      op: 'insert',
      index,
      step,
    }),
    literal,
    spelled,
  };
}

/** Moves the step's text into a column of the scenario's rows. */
export function toDataColumn(
  text: string,
  position: number,
  index: number,
  column: string,
): string {
  const scenario = scenarioIn(text, position);
  const [, literal] = requireLiteral(scenario, index);
  const { data, dataFile } = scenario;
  if (!/^[\p{L}_][\p{L}\d_-]*$/u.test(column))
    throw new UserError("A column's name is one word, such as email.");
  if (dataFile)
    throw new UserError(
      `The rows are in ${dataFile}.`,
      `add the column there, and write \${row.${column}} in the step`,
    );
  if (data?.some((row) => Object.hasOwn(row, column)))
    throw new UserError(`The rows have a column ${column} already.`);
  const respelled = respell(text, position, index, `\${row.${column}}`);
  if (!data?.length)
    return setScenarioValue(respelled, position, ['data'], [{ [column]: literal }]);
  return data.reduce(
    (edited, _row, at) => setScenarioValue(edited, position, ['data', at, column], literal),
    respelled,
  );
}

/**
 * Cuts the steps from `first` to `last` out, comments and all, into the component of that name.
 * The row's values that they use become its params.
 */
export function extractComponent(
  text: string,
  position: number,
  [first, last]: [number, number],
  name: string,
): { text: string; component: string; call: NonNullable<Step['use']> } {
  const { steps } = scenarioIn(text, position);
  const [moved, start, end] = [steps.slice(first, last + 1), steps[first], steps[last]];
  if (!start || !end || first > last)
    throw new UserError(`Choose steps from 1 to ${steps.length}, the first before the last.`);
  const params = [
    ...new Set(
      tokensOf(moved.map(({ value }) => value)).flatMap((token) =>
        token.namespace === 'row' ? [token.name] : [],
      ),
    ),
  ];
  const given = Object.fromEntries(params.map((param) => [param, `\${row.${param}}`]));
  const call = { component: name, ...(params.length > 0 && { with: given }) };
  const asParams = (source: string): string =>
    substitute(source, (token) =>
      token.namespace === 'row' ? `\${params.${token.name}}` : undefined,
    );

  const lines = text.split(/(?<=\n)/);
  const cut = lines.slice(start.at.line - 1, end.lastLine);
  const indent = /^ */.exec(cut[0] ?? '')?.[0] ?? '';
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const body = cut.map((line) =>
    line.startsWith(indent) ? `  ${line.slice(indent.length)}` : line,
  );
  const head = params.length > 0 ? [`params: ${inlineYaml(params)}`] : [];
  const component = [...head, 'steps:', asParams(body.join('').trimEnd()), ''].join(lineBreak);
  const edited = lines
    .toSpliced(
      start.at.line - 1,
      cut.length,
      ...listItem(stepLines({ use: call }), indent).map((line) => line + lineBreak),
    )
    .join('');

  const meaning = (list: Scenario['steps'] = []): string =>
    JSON.stringify(list.map(({ value }) => value));
  const [taken, left] = [loadScenarios(component, 'component'), loadScenarios(edited, 'flow')];
  const isSound =
    errorsIn([...taken.problems, ...left.problems]).length === 0 &&
    meaning(taken.component?.steps) === asParams(meaning(moved)) &&
    meaning(left.scenarios[position]?.steps) ===
      meaning(steps.toSpliced(first, moved.length, { ...start, value: { use: call } }));
  if (!isSound)
    throw new UserError(
      'These steps share text with others, through an anchor or one line.',
      'move them in the YAML editor',
    );
  return { text: edited, component, call };
}

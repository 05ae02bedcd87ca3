// Edits that touch several steps, or a scenario's other keys. Each keeps the rest of the text.
import { UserError } from '../../../base/errors.ts';
import type { Path } from '../../steps/schema/fields.ts';
import { substitute } from '../../steps/schema/tokens.ts';
import { type Step, stepSelectors, stepVariables } from '../../steps/step.ts';
import type { Row } from '../csv.ts';
import { type LoadedFile, loadScenarios } from '../load.ts';
import { variableName } from '../names.ts';
import { errorsIn } from '../problem.ts';
import { allSteps } from '../scenario.ts';
import { editScenario } from './edit.ts';
import { dataOf, pathInFile } from './file-data.ts';
import { valueAt } from '../../steps/schema/json.ts';
import { literalOf, type Mention, mentionsOf, ownPartOf, respelled } from './mentions.ts';
import { type Place, stepsAt } from './places.ts';
import { setValue } from './set-value.ts';

function requireSound(text: string): LoadedFile {
  const loaded = loadScenarios(text, 'flow');
  const [error] = errorsIn(loaded.problems);
  if (error)
    throw new UserError(
      `That would not load. ${error.message}`,
      'make the change in the YAML editor',
    );
  return loaded;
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
  requireSound(edited);
  return edited;
}

export function nameForValueOf(step: Step): string {
  const { name, label = name, id } = stepSelectors(step)[0]?.selector ?? {};
  return variableName(label ?? [id ?? []].flat()[0]?.split('.').at(-1), 'value');
}

/** A step that enters text, and the paths of the other mentions of that text that are to follow it. */
export interface ValueChoice extends Place {
  also: Path[];
}

function chosenIn(
  loaded: LoadedFile,
  position: number,
  choice: ValueChoice,
): [literal: string, chosen: Mention[]] {
  const literal = literalOf(stepsAt(loaded, position, choice.list)[choice.index]?.value);
  const also = new Set(choice.also.map((path) => JSON.stringify(path)));
  const chosen = mentionsOf(loaded, position, choice).filter(
    ({ path, isOwn }) => isOwn || also.has(JSON.stringify(path)),
  );
  if (literal === undefined || chosen.length === 0)
    throw new UserError('That step enters no text that is written out.');
  return [literal, chosen];
}

function respell(
  text: string,
  position: number,
  chosen: Mention[],
  literal: string,
  spelled: string,
): string {
  const loaded = loadScenarios(text, 'flow');
  const data = valueAt(dataOf(loaded), pathInFile(loaded, position, []));
  for (const mention of chosen) {
    const owner = valueAt(data, mention.path.slice(0, -1)) as Record<string, unknown>;
    owner[String(mention.path.at(-1))] = respelled(mention, literal, spelled);
  }
  return [...new Set(chosen.map(({ path }) => String(path[0])))].reduce(
    (edited, key) =>
      editScenario(edited, position, { op: 'set', path: [key], value: valueAt(data, [key]) }),
    text,
  );
}

/** The text as each row makes it. */
function valuesOf(loaded: LoadedFile, position: number, literal: string): string[] {
  const rows = loaded.scenarios[position]?.data ?? [];
  return (rows.length > 0 ? rows : [{}]).map((row: Row) =>
    substitute(literal, ({ namespace, name }) => (namespace === 'row' ? row[name] : undefined)),
  );
}

const DOMAIN = /(?=@[^@\s]+$)/;

/** The text with a part that differs in each run. An address keeps its domain. */
export function uniqueForm(
  loaded: LoadedFile,
  position: number,
  literal: string,
): { name: string; spelled: string } {
  const scenario = loaded.scenarios[position];
  const steps = scenario ? allSteps(scenario) : (loaded.component?.steps ?? []);
  const taken = steps.flatMap(({ value }) => stepVariables(value));
  // A component shares its variables with the scenarios that use it.
  const stem = scenario ? 'unique' : 'componentUnique';
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}${count}`;
  // A domain that is inside a cell can only be kept by going before it.
  const isAddress = valuesOf(loaded, position, literal).some((value) => DOMAIN.test(value));
  const at = DOMAIN.exec(literal)?.index ?? (isAddress ? 0 : literal.length);
  return { name, spelled: `${literal.slice(0, at)}\${vars.${name}}${literal.slice(at)}` };
}

/** Adds the step that makes the part, before its first use. `spelled` is how the flow now writes `literal`, the first row's text. */
export function makeUnique(
  text: string,
  position: number,
  choice: ValueChoice,
): { text: string; literal: string; spelled: string } {
  const loaded = requireSound(text);
  const [literal, chosen] = chosenIn(loaded, position, choice);
  const { name, spelled } = uniqueForm(loaded, position, literal);
  // A number stays a number.
  const values = valuesOf(loaded, position, literal);
  const charset = values.every((value) => /^[\d\s+()-]+$/.test(value)) ? 'numeric' : 'hex';
  const step: Step = {
    generate: { random: { string: { length: 8, charset } }, into: { var: name } },
  };
  const [section = '', at] = chosen[0]?.path ?? [];
  const place =
    section === 'setup' || section === 'steps'
      ? { list: [section], index: Number(at) }
      : { list: ['setup'], index: 0 };
  const edited = respell(text, position, chosen, literal, spelled);
  return {
    text: editScenario(edited, position, { op: 'insert', ...place, step }),
    literal: values[0] ?? literal,
    spelled,
  };
}

/** A unique part stays in the steps, so that it holds for every row. */
export function columnForm(literal: string, name: string): { value: string; spelled: string } {
  const value = ownPartOf(literal);
  return { value, spelled: `\${row.${name}}${literal.slice(value.length)}` };
}

/** Moves the step's text into a column of the scenario's rows. */
export function toDataColumn(
  text: string,
  position: number,
  choice: ValueChoice,
  name: string,
): { text: string; literal: string; spelled: string } {
  const [literal, chosen] = chosenIn(requireSound(text), position, choice);
  const { value, spelled } = columnForm(literal, name);
  const widened = editScenario(text, position, { op: 'addColumn', name, value });
  return { text: respell(widened, position, chosen, literal, spelled), literal, spelled };
}

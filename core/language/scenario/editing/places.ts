// The lists of a scenario, and the steps in them, as an editor addresses them.
import type { Assertion } from '../../steps/assertion.ts';
import type { Path } from '../../steps/schema/fields.ts';
import { loadScenarios, type LoadedFile } from '../load.ts';
import type { Located, LocatedStep } from '../scenario.ts';
import { withBlockList } from './block-list.ts';
import { pathInFile } from './file-data.ts';
import { valueAt } from '../../steps/schema/json.ts';
import { reindent, withPlainLines } from './splice.ts';

/** `list` is a path as `ScenarioEdit` takes it. */
export interface Place {
  list: Path;
  index: number;
}

export function asStep(entry: Located<Assertion>): LocatedStep {
  return { ...entry, value: { assert: [entry.value] } };
}

/** Each entry of `expect` comes as an `assert` step. A list that is not there is empty. */
export function stepsAt(loaded: LoadedFile, position: number, list: Path): LocatedStep[] {
  const scenario = loaded.scenarios[position];
  if (list[0] === 'expect') return scenario?.expect.map(asStep) ?? [];
  const isNamed = list[0] === 'components';
  const root = isNamed ? loaded.components?.get(String(list[1])) : (loaded.component ?? scenario);
  const own = list.slice(isNamed ? 2 : 0);
  const top = own[0] === 'cleanup' || own[0] === 'interrupts' ? 3 : 1;
  // Below the top, a list is named by an index, an action and a key.
  const path = own.map((part, at) => (at >= top && (at - top) % 3 === 1 ? 'nested' : part));
  return (valueAt(root, path) as LocatedStep[] | undefined) ?? [];
}

/** The entry's own text with its comments, without the dash. */
export function writtenAt(text: string, position: number, { list, index }: Place): string {
  const path = pathInFile(loadScenarios(text, 'flow'), position, list);
  const [opened, { blocks, indent }] = withBlockList(withPlainLines(text), path);
  const { commentStart = 0, start = 0, end = 0 } = blocks[index] ?? {};
  const own = opened.slice(start, end);
  const dash = /^ *- */.exec(own)?.[0] ?? '';
  const margin = dash.endsWith(' ') ? ' '.repeat(dash.length) : `${indent}  `;
  return (
    reindent(opened.slice(commentStart, start), indent, '') +
    reindent(own.slice(dash.length), margin, '').trim()
  );
}

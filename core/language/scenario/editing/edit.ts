import { isMap as isMapNode } from 'yaml';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { orderlessKey } from '../../element/selector.ts';
import { isMap, type Path } from '../../steps/schema/fields.ts';
import type { Step } from '../../steps/step.ts';
import { type BlockList, cannotEdit, emptying, insertion, withBlockList } from './block-list.ts';
import { withColumn, withoutColumn } from './columns.ts';
import { dataOf, pathInFile } from './file-data.ts';
import { valueAt } from '../../steps/schema/json.ts';
import { listItem, pairLines, stepLines } from './format.ts';
import { type LoadedFile, loadScenarios } from '../load.ts';
import { errorsIn } from '../problem.ts';
import { rewriteNode } from './rewrite.ts';
import { setValue } from './set-value.ts';
import {
  applyKeepingComments,
  applySplices,
  columnAt,
  reindent,
  withLinesOf,
  withPlainLines,
} from './splice.ts';

/**
 * `list` is a path from the scenario, by default `['steps']`: `['setup']`, `['cleanup', 0, 'steps']`,
 * `['steps', 2, 'if', 'then']`. A list that is missing is made. In a component's file paths start
 * at the component, and `['components', name, 'steps']` is a component beside the scenario.
 */
export type ScenarioEdit =
  /** In `expect`, an `assert` step stands for its assertions. `typed` is the entry's own spelling. */
  | { op: 'insert'; list?: Path; index: number; step: Step; typed?: string }
  | { op: 'replace'; list?: Path; index: number; step: Step; typed?: string }
  /** Adds what is no step, such as a row of `data`, at the list's end. */
  | { op: 'append'; list: Path; entry: Record<string, unknown> }
  | { op: 'remove'; list?: Path; index: number }
  | { op: 'duplicate'; list?: Path; index: number }
  /** `to` is the step's position afterwards. */
  | { op: 'move'; list?: Path; index: number; to: number }
  /** Moves the steps from `index` to `last`. Those from `setup` go first in `steps`, and others last. */
  | { op: 'moveTo'; list?: Path; index: number; last: number; into: Section }
  /** The path ends in a key. With no value, the key is removed. */
  | { op: 'set'; path: Path; value?: unknown }
  /** Each row of `data` gets the value. */
  | { op: 'addColumn'; name: string; value: string }
  | { op: 'removeColumn'; name: string }
  | { op: 'rename'; name: string };

export type Section = 'setup' | 'steps' | 'cleanup';
type ListEdit = Exclude<ScenarioEdit, { op: 'set' | 'rename' | 'addColumn' | 'removeColumn' }>;

const OWN_STEPS: Path = ['steps'];

export function isOwnSteps(list: Path = OWN_STEPS): boolean {
  return list.length === 1 && list[0] === 'steps';
}

/** The list of a section. For `cleanup` it is that of the first entry that always runs, or of a new one. */
export function listOf(section: Section, cleanup: { on: string }[] = []): Path {
  if (section !== 'cleanup') return [section];
  const at = cleanup.findIndex(({ on }) => on === 'always');
  return ['cleanup', at < 0 ? cleanup.length : at, 'steps'];
}

/** Applies one edit to the scenario at that position, changing only the lines that it must. */
export function editScenario(text: string, position: number, edit: ScenarioEdit): string {
  const before = loadScenarios(text, 'flow');
  const [error] = errorsIn(before.problems);
  if (error) throw new UserError(`Mend line ${error.line} of the YAML first. ${error.message}`);
  const scenario = before.scenarios[position];
  if (!before.component && !scenario)
    throw new UserError('That scenario is no longer in the file.');

  const draft = new Draft(withPlainLines(text), before, position);
  if (edit.op === 'rename') draft.set(['name'], edit.name);
  else if (edit.op === 'set') draft.set(edit.path, edit.value);
  else if (edit.op === 'addColumn')
    draft.set(['data'], withColumn(scenario, edit.name, edit.value));
  else if (edit.op === 'removeColumn') draft.set(['data'], withoutColumn(scenario, edit.name));
  else draft.editList(edit);
  const edited = withLinesOf(text, draft.text);

  const after = loadScenarios(edited, 'flow');
  const [fault] = errorsIn(after.problems);
  if (fault) throw new UserError(`That would not load. ${fault.message}`);
  if (meaningOf(dataOf(after)) !== meaningOf(draft.data)) throw cannotEdit();
  return edited;
}

/** A list that is empty means what one that is missing does. */
function meaningOf(data: unknown): string {
  const lean = JSON.stringify(data, (_key, value: unknown) =>
    Array.isArray(value) && value.length === 0 ? undefined : value,
  );
  return orderlessKey(JSON.parse(lean) as object);
}

const gone = (): UserError => new UserError('That step is no longer in the flow.');

/** Makes each change twice, to the text and to its data, so that the one can be checked by the other. */
class Draft {
  text: string;
  readonly data: unknown;
  readonly #inFile: (path: Path) => Path;

  constructor(text: string, loaded: LoadedFile, position: number) {
    this.text = text;
    this.data = dataOf(loaded);
    this.#inFile = (path) => pathInFile(loaded, position, path);
  }

  set(path: Path, value: unknown): void {
    const whole = this.#inFile(path);
    const named = whole.findLastIndex((part) => typeof part === 'number') + 1;
    const [under, keys] = [whole.slice(0, named), whole.slice(named).map(String)];
    const current = valueAt(this.data, whole);
    let owner = valueAt(this.data, under);
    for (const [at, key] of keys.entries()) {
      if (!isMap(owner) || key === '__proto__') throw gone();
      if (at === keys.length - 1) owner[key] = value;
      else owner = valueAt(owner, [key]) ?? (owner[key] = {});
    }
    this.text = setValue(this.text, keys, value, { under, above: 'steps', current });
  }

  editList(edit: ListEdit): void {
    const { list: path = OWN_STEPS } = edit;
    if (edit.op === 'moveTo') return this.#moveTo(path, edit);
    const [items, list] = this.#open(path);
    const { text } = this;
    const lines = (entries: string[][]): string =>
      entries
        .map((own) => `${listItem(own, list.indent).join('\n').replace(/^ +$/gm, '')}\n`)
        .join('');
    if (edit.op === 'append') {
      const last = list.blocks.at(-1)?.node;
      const isInline = path[0] === 'data' && !(isMapNode(last) && !last.flow);
      const own = isInline ? [inlineYaml(edit.entry)] : pairLines(edit.entry);
      this.text = applySplices(text, [insertion(text, list, items.length, lines([own]))]);
      return void items.push(structuredClone(edit.entry));
    }

    const { index } = edit;
    const block = list.blocks[index];
    if (edit.op === 'insert' || edit.op === 'replace') {
      if (edit.op === 'insert' ? index < 0 || index > items.length : !block) throw gone();
      const isExpect = path[0] === 'expect';
      const entries = isExpect ? edit.step.assert : [edit.step];
      if (!entries) throw new UserError('Only a check can be expected at the end.');
      const spelled =
        edit.typed === undefined
          ? entries.map((entry) => (isExpect ? pairLines(entry) : stepLines(entry)))
          : [edit.typed.trimEnd().split('\n')];
      const [current] = items.splice(index, edit.op === 'replace' ? 1 : 0, ...entries);
      if (edit.op === 'insert' || !block) {
        this.text = applySplices(text, [insertion(text, list, index, lines(spelled))]);
      } else if (edit.typed !== undefined) {
        this.text = applySplices(text, [
          { from: block.commentStart, to: block.end, insert: lines(spelled) },
        ]);
      } else {
        const { node, start, end } = block;
        const spell = (): string =>
          isMapNode(node) && node.flow
            ? inlineYaml(entries[0])
            : (spelled[0] ?? []).join(`\n${columnAt(text, node.range[0])}`);
        const more = { from: end, to: end, insert: lines(spelled.slice(1)) };
        this.text = applyKeepingComments(
          text,
          [more, ...rewriteNode(text, node, current, entries[0], spell)],
          start,
        );
      }
      return;
    }

    if (!block) throw gone();
    const { commentStart, start, end } = block;
    switch (edit.op) {
      case 'remove':
        // The comment above stays, as it often heads the steps that follow too.
        items.splice(index, 1);
        this.text = applySplices(text, [
          { from: start, to: end, insert: '' },
          ...(items.length === 0 ? [emptying(text, list, isOptional(path))] : []),
        ]);
        return;
      case 'duplicate':
        items.splice(index, 0, items[index]);
        this.text = applySplices(text, [{ from: end, to: end, insert: text.slice(start, end) }]);
        return;
      case 'move':
        if (!list.blocks[edit.to]) throw gone();
        if (edit.to === index) return;
        items.splice(edit.to, 0, ...items.splice(index, 1));
        this.text = applySplices(text, [
          { from: commentStart, to: end, insert: '' },
          insertion(text, list, edit.to + (edit.to > index ? 1 : 0), text.slice(commentStart, end)),
        ]);
    }
  }

  #moveTo(path: Path, { index, last, into }: Extract<ListEdit, { op: 'moveTo' }>): void {
    const cleanup = valueAt(this.data, this.#inFile(['cleanup'])) as { on: string }[] | undefined;
    const goal = listOf(into, cleanup);
    if (goal.join() === path.join()) throw new UserError(`These steps are in ${into} already.`);
    // Opening one list moves the text of the other.
    this.#open(goal);
    const [items, source] = this.#open(path);
    const [goalItems, target] = this.#open(goal);
    const [first, final] = [source.blocks[index], source.blocks[last]];
    if (!first || !final || index > last) throw gone();
    const at = into === 'steps' && path[0] === 'setup' ? 0 : goalItems.length;
    goalItems.splice(at, 0, ...items.splice(index, last - index + 1));

    const { text } = this;
    const moved = reindent(text.slice(first.commentStart, final.end), source.indent, target.indent);
    const isEntryEmptied = items.length === 0 && path[0] === 'cleanup' && path.length === 3;
    this.text = applySplices(text, [
      { from: first.commentStart, to: final.end, insert: '' },
      insertion(text, target, at, moved),
      ...(items.length === 0 ? [emptying(text, source, isOptional(path))] : []),
    ]);
    if (isEntryEmptied) this.editList({ op: 'remove', list: ['cleanup'], index: Number(path[1]) });
  }

  #open(path: Path): [items: unknown[], list: BlockList] {
    const whole = this.#inFile(path);
    const isNewCleanup =
      path[0] === 'cleanup' &&
      path.length === 3 &&
      path[1] === ((valueAt(this.data, whole.slice(0, -2)) as unknown[] | undefined)?.length ?? 0);
    if (isNewCleanup)
      this.editList({ op: 'append', list: ['cleanup'], entry: { on: 'always', steps: [] } });
    const [owner, name] = [valueAt(this.data, whole.slice(0, -1)), String(whole.at(-1))];
    if (!isMap(owner)) throw gone();
    const items = (owner[name] ??= []);
    if (!Array.isArray(items)) throw gone();
    const [text, list] = withBlockList(this.text, whole);
    if (list.blocks.length !== items.length) throw cannotEdit();
    this.text = text;
    return [items, list];
  }
}

function isOptional(path: Path): boolean {
  return path.at(-1) !== 'steps';
}

import { isMap, isScalar, isSeq, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { orderlessKey } from '../../element/selector.ts';
import type { Step } from '../../steps/step.ts';
import { listItem, stepLines } from './format.ts';
import { loadScenarios, scenariosPath } from '../load.ts';
import { errorsIn } from '../problem.ts';
import { type Scenario, scenarioData } from '../scenario.ts';
import {
  applySplices,
  commentsIn,
  contentEnd,
  lineEnd,
  lineStart,
  rewriteNode,
  type Splice,
} from './splice.ts';
import { YamlSource } from '../yaml-source.ts';

export type ScenarioEdit =
  | { op: 'insert'; index: number; step: Step }
  | { op: 'replace'; index: number; step: Step }
  | { op: 'remove'; index: number }
  | { op: 'duplicate'; index: number }
  /** `to` is the step's position afterwards. */
  | { op: 'move'; index: number; to: number }
  | { op: 'rename'; name: string };

type StepEdit = Exclude<ScenarioEdit, { op: 'rename' }>;

/** Applies one edit to the scenario at that position, changing only the lines that it must. */
export function editScenario(text: string, position: number, edit: ScenarioEdit): string {
  const before = loadScenarios(text, 'flow');
  const [error] = errorsIn(before.problems);
  if (error) throw new UserError(`Mend line ${error.line} of the YAML first. ${error.message}`);
  const scenario = before.scenarios[position];
  if (!scenario) throw new UserError('That scenario is no longer in the file.');
  const wanted = editedModel(scenario, edit);

  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const plain = `${text.replaceAll('\r\n', '\n').replace(/\n$/, '')}\n`;
  const spliced =
    edit.op === 'rename'
      ? rename(plain, position, edit.name)
      : editSteps(withBlockSteps(plain, position), position, scenario, edit);
  const edited = spliced.replaceAll('\n', lineBreak);

  const after = loadScenarios(edited, 'flow');
  const expected = before.scenarios.with(position, wanted);
  if (errorsIn(after.problems).length > 0 || meaningOf(after.scenarios) !== meaningOf(expected)) {
    throw cannotEdit();
  }
  return edited;
}

function editedModel(scenario: Scenario, edit: ScenarioEdit): Scenario {
  if (edit.op === 'rename') return { ...scenario, name: edit.name };
  const steps = [...scenario.steps];
  const last = steps.length - (edit.op === 'insert' ? 0 : 1);
  if ([edit.index, edit.op === 'move' ? edit.to : 0].some((index) => index < 0 || index > last)) {
    throw new UserError('That step is no longer in the flow.');
  }
  const { index } = edit;
  const located = (value: Step): (typeof steps)[number] => ({
    value,
    at: scenario.at,
    lastLine: 0,
  });
  if (edit.op === 'insert') steps.splice(index, 0, located(edit.step));
  if (edit.op === 'replace') steps.splice(index, 1, located(edit.step));
  if (edit.op === 'remove') steps.splice(index, 1);
  if (edit.op === 'duplicate') steps.splice(index, 0, ...steps.slice(index, index + 1));
  if (edit.op === 'move') steps.splice(edit.to, 0, ...steps.splice(index, 1));
  return { ...scenario, steps };
}

function meaningOf(scenarios: Scenario[]): string {
  return orderlessKey(scenarios.map(scenarioData));
}

function cannotEdit(): UserError {
  return new UserError(
    'This edit would change other steps too, as they share text through an anchor or one line.',
    'make it in the YAML editor',
  );
}

function pairOf(text: string, position: number, name: string): YAMLMap.Parsed['items'][number] {
  const { document, value } = new YamlSource(text, 'flow');
  const scenario = document.getIn([...scenariosPath(value), position]);
  const pairs = isMap(scenario) ? (scenario as YAMLMap.Parsed).items : [];
  const pair = pairs.find(({ key }) => isScalar(key) && key.source === name);
  if (!pair) throw cannotEdit();
  return pair;
}

function rename(text: string, position: number, name: string): string {
  const { value } = pairOf(text, position, 'name');
  if (!value) throw cannotEdit();
  return applySplices(text, rewriteNode(text, value, undefined, name));
}

/** Turns `steps: [a, b]` into one item a line, which is the form that the edits work on. */
function withBlockSteps(text: string, position: number): string {
  const { key, value } = pairOf(text, position, 'steps');
  if (!isSeq(value) || !value.flow) return text;
  const indent = indentUnder(text, key);
  const items = value.items.map(({ range }) => `${indent}- ${text.slice(range[0], range[1])}\n`);
  const next = lineEnd(text, value.range[1]);
  return applySplices(text, [
    { from: text.slice(0, value.range[0]).trimEnd().length, to: value.range[1], insert: '' },
    { from: next, to: next, insert: items.join('') },
  ]);
}

function indentUnder(text: string, key: ParsedNode): string {
  return ' '.repeat(key.range[0] - lineStart(text, key.range[0]) + 2);
}

/** A step's whole lines. The comments just above a step belong to it. */
interface Block {
  node: ParsedNode;
  commentStart: number;
  start: number;
  end: number;
}

function blocksOf(text: string, steps: YAMLSeq.Parsed, listStart: number): Block[] {
  let floor = listStart;
  return steps.items.map((node) => {
    const start = floor + text.slice(floor).search(/^ *-(\s|$)/m);
    const comments = /(?:^ *#.*\n)*(?![^])/m.exec(text.slice(floor, start))?.[0] ?? '';
    floor = lineEnd(text, contentEnd(text, node));
    return { node, commentStart: start - comments.length, start, end: floor };
  });
}

function editSteps(text: string, position: number, scenario: Scenario, edit: StepEdit): string {
  const { key, value } = pairOf(text, position, 'steps');
  const listStart = lineEnd(text, key.range[1]);
  const blocks = isSeq(value) ? blocksOf(text, value, listStart) : [];
  const [first] = blocks;
  const indent = first ? (/^ */.exec(text.slice(first.start))?.[0] ?? '') : indentUnder(text, key);
  const insertAt = (index: number, insert: string): Splice => {
    const at = blocks[index]?.commentStart ?? blocks.at(-1)?.end ?? listStart;
    return { from: at, to: at, insert };
  };
  if (edit.op === 'insert') {
    const lines = listItem(stepLines(edit.step), indent);
    return applySplices(text, [insertAt(edit.index, `${lines.join('\n')}\n`)]);
  }

  const block = blocks[edit.index];
  if (!block) throw cannotEdit();
  const { node, commentStart, start, end } = block;
  switch (edit.op) {
    case 'remove':
      // The comment above stays, as it often heads the steps that follow too.
      return applySplices(text, [{ from: start, to: end, insert: '' }]);
    case 'duplicate':
      return applySplices(text, [{ from: end, to: end, insert: text.slice(start, end) }]);
    case 'move':
      if (edit.to === edit.index) return text;
      return applySplices(text, [
        { from: commentStart, to: end, insert: '' },
        insertAt(edit.to + (edit.to > edit.index ? 1 : 0), text.slice(commentStart, end)),
      ]);
    case 'replace': {
      const margin = ' '.repeat(node.range[0] - lineStart(text, node.range[0]));
      const spell = (): string =>
        isMap(node) && node.flow ? inlineYaml(edit.step) : stepLines(edit.step).join(`\n${margin}`);
      const splices = rewriteNode(text, node, scenario.steps[edit.index]?.value, edit.step, spell);
      const rescued = splices
        .flatMap(({ from, to }) => commentsIn(text.slice(from, to)))
        .map((comment) => `${indent}${comment}\n`);
      return applySplices(text, [...splices, { from: start, to: start, insert: rescued.join('') }]);
    }
  }
}

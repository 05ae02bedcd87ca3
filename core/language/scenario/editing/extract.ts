import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import type { Path } from '../../steps/schema/fields.ts';
import { substitute, tokensOf } from '../../steps/schema/tokens.ts';
import type { Step } from '../../steps/step.ts';
import { loadScenarios } from '../load.ts';
import { errorsIn } from '../problem.ts';
import type { LocatedStep } from '../scenario.ts';
import { withBlockList } from './block-list.ts';
import { pathInFile } from './file-data.ts';
import { listItem, stepLines } from './format.ts';
import { stepsAt } from './places.ts';
import { applySplices, reindent, withLinesOf, withPlainLines } from './splice.ts';

/**
 * Cuts the steps from `first` to `last` out, comments and all, into the component of that name.
 * The row's values that they use become its params.
 */
export function extractComponent(
  text: string,
  position: number,
  [first, last]: [number, number],
  name: string,
  list: Path = ['steps'],
): { text: string; component: string; call: NonNullable<Step['use']> } {
  const loaded = loadScenarios(text, 'flow');
  const steps = stepsAt(loaded, position, list);
  const [opened, { blocks, indent }] = withBlockList(
    withPlainLines(text),
    pathInFile(loaded, position, list),
  );
  const [moved, start, end] = [steps.slice(first, last + 1), blocks[first], blocks[last]];
  if (!start || !end || first > last)
    throw new UserError(`Choose steps from 1 to ${steps.length}, the first before the last.`);
  const values = (entries: LocatedStep[] = []): Step[] => entries.map(({ value }) => value);
  const params = [
    ...new Set(
      tokensOf(values(moved)).flatMap((token) => (token.namespace === 'row' ? [token.name] : [])),
    ),
  ];
  const given = Object.fromEntries(params.map((param) => [param, `\${row.${param}}`]));
  const call = { component: name, ...(params.length > 0 && { with: given }) };
  const asParams = (source: string): string =>
    substitute(source, (token) =>
      token.namespace === 'row' ? `\${params.${token.name}}` : undefined,
    );

  const [from, to] = [start.commentStart, end.end];
  const head = params.length > 0 ? `params: ${inlineYaml(params)}\n` : '';
  const component = `${head}steps:\n${asParams(reindent(opened.slice(from, to), indent, '  '))}`;
  const insert = `${listItem(stepLines({ use: call }), indent).join('\n')}\n`;
  const edited = applySplices(opened, [{ from, to, insert }]);

  const [taken, left] = [loadScenarios(component, 'component'), loadScenarios(edited, 'flow')];
  const isSound =
    errorsIn([...taken.problems, ...left.problems]).length === 0 &&
    JSON.stringify(values(taken.component?.steps)) === asParams(JSON.stringify(values(moved))) &&
    JSON.stringify(values(stepsAt(left, position, list))) ===
      JSON.stringify(values(steps).toSpliced(first, moved.length, { use: call }));
  if (!isSound)
    throw new UserError(
      'These steps share text with others, through an anchor.',
      'move them in the YAML editor',
    );
  return { text: withLinesOf(text, edited), component: withLinesOf(text, component), call };
}

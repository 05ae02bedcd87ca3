import { UserError } from '../../../base/errors.ts';
import { listItem, stepLines } from '../../../language/scenario/editing/format.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { errorsIn } from '../../../language/scenario/problem.ts';
import type { FileEdit, ProjectSelectors } from '../../../project/project-selectors.ts';
import type { Hunt } from './hunt.ts';

/** Adds the wait on a line of its own, above the comments of the step that it goes before. */
export async function cureEdit(
  { step, file, line, place }: NonNullable<Hunt['cure']>,
  files: ProjectSelectors,
): Promise<FileEdit> {
  const before = await files.read(file);
  const lineBreak = before.includes('\r\n') ? '\r\n' : '\n';
  const lines = before.split(lineBreak);
  const { scenarios, components, component } = loadScenarios(before, file);
  const beside = [...scenarios, ...(components?.values() ?? []), ...(component ? [component] : [])]
    .flatMap(({ steps }) => steps)
    .find(({ at }) => at.line === line);
  const indent = /^ *(?=- )/.exec(lines[line - 1] ?? '')?.[0];
  const at =
    place === 'after'
      ? beside?.lastLine
      : lines.slice(0, line - 1).findLastIndex((text) => !/^\s*#/.test(text)) + 1;
  const after = lines
    .toSpliced(at ?? 0, 0, ...listItem(stepLines(step), indent ?? ''))
    .join(lineBreak);
  if (
    indent === undefined ||
    at === undefined ||
    errorsIn(loadScenarios(after, file).problems).length > 0
  )
    throw new UserError(`Reins cannot add a step at ${file}:${line} safely.`, 'add it by hand');
  return { file, before, after };
}

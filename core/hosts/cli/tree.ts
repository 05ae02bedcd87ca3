import { displayPath, readUserFile } from '../../base/files.ts';
import { readDump } from '../../drivers/read-dump.ts';
import { printableJson } from '../../results/reports/text.ts';
import { say } from '../../services/terminal/output.ts';
import { treeText } from '../../services/terminal/tree-text.ts';

export async function tree(file: string, { json }: { json?: boolean }): Promise<void> {
  const { elements, viewport } = readDump(await readUserFile(file), displayPath(file));
  if (json)
    return console.log(printableJson({ schema: 'reins.tree.v1', ok: true, viewport, elements }));
  say(treeText(elements));
}

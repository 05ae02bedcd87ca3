// Other tools' tests as flows.
import path from 'node:path';
import { portablePath, readUserFileSync } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import { byReason, keptIn, tally } from '../import/summary.ts';
import type { Imported } from './calls.ts';
import type { Workspace } from '../../../services/studio/workspace.ts';

export interface ConvertParts {
  workspace: Workspace;
  leaveFlow(): Promise<void>;
  folderFor(app: { url: string }): string;
}

/** Null for one JSON file that holds no test, which may be a saved hierarchy. */
export async function importTests(
  studio: ConvertParts,
  dropped: { content: File; path?: string }[],
): Promise<Imported[] | null> {
  const { convert, ForeignFile, saveConversion } = await import('../import/convert.ts');
  const { keepSecrets, takenNames } = await import('../import/keep-secrets.ts');
  const sources = await Promise.all(
    dropped.map(async ({ content, path: file }) => ({
      file: file ?? content.name,
      text: file ? readUserFileSync(file) : await content.text(),
    })),
  );
  // A browser hides where files lie, so a sub-flow must be among those that were dropped.
  const read = (file: string): string => {
    if (dropped[0]?.path) return readUserFileSync(file);
    const found = sources.find((one) => one.file === path.basename(file));
    if (!found)
      throw new UserError(`Import ${path.basename(file)} together with the flow that runs it.`);
    return found.text;
  };
  const { workspace } = studio;
  const taken = await takenNames(workspace.project?.target);
  let conversions;
  try {
    conversions = sources.map((source) =>
      convert(source, { target: workspace.project?.target, read, taken }),
    );
  } catch (error) {
    if (
      error instanceof ForeignFile &&
      sources.length === 1 &&
      /\.json$/i.test(sources[0]?.file ?? '')
    )
      return null;
    throw error;
  }
  await studio.leaveFlow();
  if (!workspace.project?.target) {
    const url = URL.parse(conversions[0]?.url ?? '')?.origin;
    if (!url)
      throw new UserError(
        'These tests need a project that names their app.',
        'open one, or record a first flow',
      );
    const created = await workspace.load(studio.folderFor({ url }));
    created.useAddress(url);
    await created.writeConfig();
    workspace.show(created);
    return importTests(studio, dropped);
  }
  const { root, target } = workspace.project;
  // The secrets are declared in the file, so it must hold the target.
  await workspace.project.writeConfig();
  const dotenv = await keepSecrets(conversions, target);
  const imported = [];
  for (const conversion of conversions) {
    const file = portablePath(root, await saveConversion(conversion, target.scenariosDirectory));
    const { commands, unconverted, losses, passwords } = conversion;
    const report = [
      `Imported ${tally(commands, unconverted.length, losses.length)} as ${file}.`,
      ...byReason(losses).map(({ line, more, reason }) => `Lost at line ${line}${more}: ${reason}`),
      ...(passwords.size > 0 ? [keptIn(portablePath(root, dotenv), passwords)] : []),
    ];
    imported.push({ file, report, unconverted: unconverted.length, losses: losses.length });
  }
  await workspace.sync();
  await workspace.openFlow(imported[0]?.file ?? '');
  return imported;
}

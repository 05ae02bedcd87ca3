import path from 'node:path';
import { displayPath, readUserFileSync } from '../../../base/files.ts';
import { convert, saveConversion } from '../import/convert.ts';
import { cut } from '../../../results/reports/text.ts';
import { say } from '../../../services/terminal/output.ts';
import {
  findProject,
  findTarget,
  type TargetOptions,
} from '../../../services/terminal/target-options.ts';

interface ImportOptions extends TargetOptions {
  output?: string;
  json?: boolean;
}

export async function importFiles(files: string[], options: ImportOptions): Promise<number> {
  const target =
    (options.target ?? (await findProject([], options)))
      ? (await findTarget([], options)).target
      : undefined;
  // All are read before any is written.
  const conversions = files.map((file) =>
    convert(
      { file: displayPath(file), text: readUserFileSync(file) },
      { target, read: readUserFileSync },
    ),
  );
  const results = [];
  for (const conversion of conversions) {
    const file = displayPath(
      await saveConversion(
        conversion,
        path.resolve(options.output ?? target?.scenariosDirectory ?? '.'),
      ),
    );
    const { source, format, commands, url, appId } = conversion;
    const unconverted = conversion.unconverted.map((one) => ({
      ...one,
      file: displayPath(one.file),
    }));
    results.push({ source, file, commands, unconverted });
    if (options.json) continue;
    say(
      `${file}: ${commands - unconverted.length} of ${commands} commands of ${source}, ${format}.`,
    );
    for (const one of unconverted)
      say(`  ${one.file}:${one.line}: ${cut(one.command, 100)}\n    ${one.reason}`);
    if (!target && url) say(`  Run it: reins run ${file} --url ${URL.parse(url)?.origin ?? url}`);
    else if (!target && appId) say(`  It needs a target: reins init --android ${appId}, or --ios.`);
  }
  const ok = results.every(({ unconverted }) => unconverted.length === 0);
  if (options.json)
    console.log(JSON.stringify({ schema: 'reins.import.v1', ok, files: results }, null, 2));
  else if (!ok)
    say('Each command that is listed is a `manual` step, which fails until you replace it.');
  return ok ? 0 : 1;
}

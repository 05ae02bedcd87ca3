import path from 'node:path';
import { displayPath, readUserFileSync } from '../../../base/files.ts';
import { convert, saveConversion } from '../import/convert.ts';
import type { Remark } from '../import/conversion.ts';
import { keepSecrets, takenNames } from '../import/keep-secrets.ts';
import { byReason, keptIn, tally } from '../import/summary.ts';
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

const shown = (remarks: Remark[]): Remark[] =>
  remarks.map((one) => ({ ...one, file: displayPath(one.file) }));

export async function importFiles(files: string[], options: ImportOptions): Promise<number> {
  const target =
    (options.target ?? (await findProject([], options)))
      ? (await findTarget([], options)).target
      : undefined;
  const taken = await takenNames(target);
  // All are read before any is written.
  const conversions = files.map((file) =>
    convert(
      { file: displayPath(file), text: readUserFileSync(file) },
      { target, read: readUserFileSync, taken },
    ),
  );
  const dotenv = displayPath(await keepSecrets(conversions, target));
  const results = [];
  for (const conversion of conversions) {
    const file = displayPath(
      await saveConversion(
        conversion,
        path.resolve(options.output ?? target?.scenariosDirectory ?? '.'),
      ),
    );
    const { source, format, commands, url, appId, secrets, passwords } = conversion;
    const [unconverted, losses] = [shown(conversion.unconverted), shown(conversion.losses)];
    results.push({ source, file, commands, unconverted, losses, secrets });
    if (options.json) continue;
    say(
      `${file}: ${tally(commands, unconverted.length, losses.length)}, from ${source}, ${format}.`,
    );
    for (const one of unconverted)
      say(`  ${one.file}:${one.line}: ${cut(one.command, 100)}\n    ${one.reason}`);
    for (const one of byReason(losses))
      say(
        `  ${one.file}:${one.line}: ${cut(one.command, 100)}${one.more}\n    Lost: ${one.reason}`,
      );
    if (passwords.size > 0) say(`  ${keptIn(dotenv, passwords)}`);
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

import path from 'node:path';
import { fetchConfig } from '../../project/git-config.ts';
import { UserError } from '../../base/errors.ts';
import { printableJson } from '../../results/reports/text.ts';
import { type RunOptions } from '../../engine/run/run-options.ts';
import { findTarget } from '../../services/terminal/target-options.ts';
import { runSuite } from '../../services/terminal/run-suite.ts';

export async function run(named: string[], flags: RunOptions): Promise<number> {
  const stray = (['org', 'project'] as const).find((flag) => flags[flag] && !flags.server);
  if (stray) throw new UserError(`--${stray} needs --server.`);
  const fetched = await fetchConfig(flags);
  const options = fetched ? { runsDir: 'runs', ...flags, ...fetched } : flags;
  const files = named.map((file) => (fetched ? path.resolve(fetched.config, '..', file) : file));
  const manifest = options.server
    ? await (await import('../team/commands/share.ts')).runOnServer(files, options)
    : await runSuite(files, options, await findTarget(files, options));
  if (options.json) console.log(printableJson({ schema: 'reins.run.v1', ...manifest }));
  return manifest.ok ? 0 : 1;
}

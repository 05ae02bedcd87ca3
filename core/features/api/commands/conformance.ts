import path from 'node:path';
import { examine } from '../conformance/conformance.ts';
import { loadPlugin } from '../../../services/plugins/plugins.ts';
import { BUILT_IN } from '../run/tool.ts';
import { conclude } from '../../../services/terminal/output.ts';

const MARKS = { passed: '✓', failed: '✗', skipped: '-' };

export async function conformance(
  module: string | undefined,
  options: { json?: boolean },
): Promise<number> {
  const plugin =
    module === undefined ? BUILT_IN : await loadPlugin(module, path.resolve('conformance'));
  const findings = await examine(plugin, process.cwd());
  const statuses = findings.map(({ status }) => status);
  const ok = statuses.includes('passed') && !statuses.includes('failed');
  conclude('conformance', options, { ok, plugin: plugin.name, findings }, [
    ...findings.map(
      ({ hook, rule, status, reason }) =>
        `${MARKS[status]} ${hook}: ${rule}${reason ? `\n${reason.replace(/^/gm, '  ')}` : ''}`,
    ),
    !statuses.includes('passed') && 'No hook could be tried.',
  ]);
  // A hook that ignored its stop may still be at work.
  if (!ok) process.stdout.write('', () => process.exit(1));
  return ok ? 0 : 1;
}

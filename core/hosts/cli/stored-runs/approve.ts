import path from 'node:path';
import { displayPath, portablePath, writeWhole } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import type { Manifest, ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import { planApproval } from '../../../results/reports/approval.ts';
import { printable } from '../../../results/reports/text.ts';
import { say, warn } from '../../../services/terminal/output.ts';
import {
  findRunsPlace,
  folderOfRun,
  openRun,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';

export interface ApproveOptions extends RunsOptions {
  all?: boolean;
  force?: boolean;
  scenario?: string;
  baselines?: string;
  goldens?: string | true;
}

export async function approve(run: string | undefined, options: ApproveOptions): Promise<number> {
  const { all = false, baselines, goldens } = options;
  if (baselines && goldens) throw new UserError('Pass --baselines or --goldens, not both.');
  const place = await findRunsPlace(options);
  // In `approve --goldens <run>`, the flag has taken the run for its folder.
  if (run === undefined && typeof goldens === 'string' && folderOfRun(goldens, place))
    return approve(goldens, { ...options, goldens: true });

  const { directory, manifest } = await openRun(run, place);
  const kind = goldens ? 'golden' : 'visual';
  const { copies, disputed } = await planApproval({
    kind,
    all,
    directory,
    root: place.root,
    scenarios: select(manifest, options.scenario, place.root),
    destination: typeof goldens === 'string' ? goldens : baselines,
  });
  const outdated = copies.filter(({ newer }) => newer && !options.force);
  if (outdated.length > 0) {
    throw new UserError(
      `Nothing was approved: ${outdated.map(({ file }) => displayPath(file)).join(', ')} changed after run ${manifest.runId}.`,
      'run again and approve that run, or pass --force to go back to what this one saw',
    );
  }
  for (const { file, content, sid } of copies) {
    await writeWhole(file, content);
    say(`Approved ${displayPath(file)} from ${sid}`);
  }
  for (const { file, sids } of disputed) {
    warn(
      `${displayPath(file)} was left as it is: its checks saw different screens, in ${sids.join(' and ')}.\nTry: ${sids.length > 1 ? `--scenario ${sids[0]}` : 'a file of its own for each check'}`,
    );
  }
  if (copies.length > 0) return 0;
  if (disputed.length === 0) {
    const which = all ? kind : `failed ${kind}`;
    console.error(
      printable(`Nothing to approve: no ${which} check of run ${manifest.runId} fits.`),
    );
  }
  return 1;
}

function select(manifest: Manifest, typed: string | undefined, root: string): ScenarioRecord[] {
  if (typed === undefined) return manifest.scenarios;
  const files = [path.resolve(typed), path.resolve(root, typed)].map((one) =>
    portablePath(root, one),
  );
  const sid = typed.replaceAll('\\', '/').replace(/\/$/, '');
  const selected = manifest.scenarios.filter((one) => one.sid === sid || files.includes(one.file));
  if (selected.length > 0) return selected;
  throw new UserError(
    `${typed} is neither a sid nor a scenario file of run ${manifest.runId}.`,
    '`reins trace` to see both',
  );
}

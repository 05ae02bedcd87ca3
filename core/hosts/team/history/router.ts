// The calls on finished runs and on flakes. One that names a run or a series goes to that one's project.
import type { Router } from '@orpc/server';
import { UserError } from '../../../base/errors.ts';
import { portablePath } from '../../../base/files.ts';
import { explainFlake } from '../../../features/lab/flakes/cause.ts';
import { quarantineReason, withQuarantine } from '../../../features/lab/quarantine.ts';
import {
  detailOf,
  quarantinesOf,
  rankingOf,
  requireSeries,
  type SavedText,
} from '../../../features/lab/studio/flaky.ts';
import type { StoredAttempt } from '../../../results/history/history.ts';
import { approvalOf, approvedFile } from '../../../services/studio/approve.ts';
import type { AttemptName } from '../../../services/studio/calls/runs.ts';
import { activityOf, artifactIn, otherResults } from '../../../services/studio/stored-runs.ts';
import { type Admitted, admitting, type CallContext, type Services } from '../calling.ts';
import type { pageCalls } from '../page-calls.ts';
import { inFolder } from '../projects/guest.ts';
import type { FlowReader } from '../projects/projects.ts';
import { failuresOnMain } from './main-branch.ts';
import { noSuchRun, type SharedRuns } from './shared-runs.ts';

const RUNS_LISTED = 500;

async function attemptOf(
  { histories }: Admitted,
  { uuid, sid }: AttemptName,
): Promise<[StoredAttempt, SharedRuns]> {
  const runs = await histories.ofRun(uuid);
  return [(await runs.attempt(uuid, sid)) ?? noSuchRun(), runs];
}

function savedIn({ projects }: Admitted, { home }: SharedRuns): SavedText {
  let reader: Promise<FlowReader> | undefined;
  return async ({ file }) =>
    (await (await (reader ??= projects.flowReader(home.project)))(file)).text;
}

export function historyRouter(
  services: Services,
): Router<Pick<typeof pageCalls, 'runs' | 'lab' | 'trash'>, CallContext> {
  const os = admitting(services);
  return {
    runs: {
      list: os.runs.list.handler(async ({ context, input }) =>
        (await context.histories.chosen()).list(RUNS_LISTED, input),
      ),
      withScenario: os.runs.withScenario.handler(async ({ context, input }) =>
        (await context.histories.chosen()).withScenario(input.text, RUNS_LISTED),
      ),
      get: os.runs.get.handler(
        async ({ context, input: { uuid } }) =>
          (await (await context.histories.ofRun(uuid)).get(uuid)) ?? noSuchRun(),
      ),
      standing: os.runs.standing.handler(async ({ context, input: { uuid } }) => {
        const runs = await context.histories.ofRun(uuid);
        const { manifest } = (await runs.get(uuid)) ?? noSuchRun();
        const onMain = await failuresOnMain(services.stores.sql, runs.home, manifest);
        return { project: runs.home.project, onMain };
      }),
      artifact: os.runs.artifact.handler(async ({ context, input: { uuid, name } }) =>
        artifactIn(await (await context.histories.ofRun(uuid)).folderWith(uuid, name), name),
      ),
      activity: os.runs.activity.handler(async ({ context, input }) =>
        activityOf((await attemptOf(context, input))[0]),
      ),
      others: os.runs.others.handler(async ({ context, input }) =>
        otherResults((await attemptOf(context, input))[1], input),
      ),
      approved: os.runs.approved.handler(async ({ context, input }) => {
        const [attempt, { home }] = await attemptOf(context, input);
        const { files } = await context.projects.require(home.project);
        const root = await context.projects.folderOf(files);
        return inFolder(root, () => approvedFile(root, attempt, input));
      }),
      approve: os.runs.approve.handler(async ({ context, input }) => {
        const [attempt, { home }] = await attemptOf(context, input);
        const { name, files } = await context.projects.require(home.project);
        const root = await context.projects.folderOf(files);
        const approval = await inFolder(root, () => approvalOf(root, attempt, input));
        const file = portablePath(root, approval.file);
        // A pushed manifest could name any file of the project.
        if (!/\.(png|json)$/i.test(file)) throw new UserError(`${file} is no baseline or golden.`);
        if (approval.newer) return { file, newer: approval.newer };
        await context.projects.write(name, file, approval.content, files[file]?.hash);
        await context.note('approved', `${name}/${file}`);
        return { file };
      }),
    },
    lab: {
      ranking: os.lab.ranking.handler(async ({ context }) =>
        rankingOf(await context.histories.chosen()),
      ),
      series: os.lab.series.handler(async ({ context, input: { id } }) => {
        const runs = await context.histories.ofSeries(id);
        return detailOf(runs, id, savedIn(context, runs));
      }),
      quarantines: os.lab.quarantines.handler(async ({ context }) => {
        const runs = await context.histories.chosen();
        return quarantinesOf(runs, savedIn(context, runs));
      }),
      explain: os.lab.explain.handler(async ({ context, input: { id } }) => {
        const runs = await context.histories.ofSeries(id);
        return explainFlake(await requireSeries(runs, id), runs);
      }),
      quarantine: os.lab.quarantine.handler(async ({ context, input: { id, on } }) => {
        const runs = await context.histories.ofSeries(id);
        const [series, { project }] = [await requireSeries(runs, id), runs.home];
        const { text, hash } = await context.projects.readFlow(project, series.file);
        const changed = withQuarantine(
          text,
          series.scenario,
          on ? quarantineReason(series) : undefined,
        );
        await context.projects.write(project, series.file, Buffer.from(changed), hash);
        await context.note(
          on ? 'quarantined' : 'ended the quarantine of',
          `${project}/${series.key}`,
        );
      }),
    },
    trash: {
      list: os.trash.list.handler(async ({ context }) =>
        (await context.histories.chosen()).trash(),
      ),
      put: os.trash.put.handler(async ({ context, input: { uuid } }) => {
        await (await context.histories.ofRun(uuid)).setTrashed(uuid, true);
        await context.noteRun('trashed', uuid);
      }),
      restore: os.trash.restore.handler(async ({ context, input: { uuid } }) => {
        await (await context.histories.ofRun(uuid)).setTrashed(uuid, false);
        await context.noteRun('restored', uuid);
      }),
      purge: os.trash.purge.handler(async ({ context, input: { uuid } }) => {
        await (await context.histories.ofRun(uuid)).purge(uuid);
        await context.noteRun('purged', uuid);
      }),
    },
  };
}

import { randomUUID } from 'node:crypto';
import { implement, ORPCError, type Router } from '@orpc/server';
import { explainFlake } from '../../features/lab/flakes/cause.ts';
import { quarantineReason, withQuarantine } from '../../features/lab/quarantine.ts';
import { portablePath } from '../../base/files.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import type { Series, StoredAttempt } from '../../results/history/history.ts';
import { loadScenarios } from '../../language/scenario/load.ts';
import { errorsIn, LoadError } from '../../language/scenario/problem.ts';
import type { AttemptName } from '../../services/studio/calls/runs.ts';
import type { Org, Role } from './page-calls.ts';
import {
  detailOf,
  quarantinesOf,
  rankingOf,
  type SavedText,
} from '../../features/lab/studio/flaky.ts';
import { approvalOf, approvedFile } from '../../services/studio/approve.ts';
import { activityOf, artifactIn, otherResults } from '../../services/studio/stored-runs.ts';
import type { Accounts, Caller } from './access/accounts.ts';
import { admit, type Admission } from './access/rules.ts';
import { removeSecret, secretNames, setSecret } from './access/secrets.ts';
import { serverCalls } from './worker-calls.ts';
import { noSuchRun, SharedRuns } from './history/shared-runs.ts';
import type { Board } from './jobs/board.ts';
import type { Dispatcher, Report } from './jobs/dispatcher.ts';
import { planRun } from './jobs/planning.ts';
import { inFolder } from './projects/guest.ts';
import { archiveKey, blobKey, type FlowReader, Projects } from './projects/projects.ts';
import { audit, auditRun, type Stores } from './stores.ts';

const RUNS_LISTED = 500;

export interface CallContext {
  token: string | undefined;
  wantedOrg: string | undefined;
  /** With no token, it ends the browser's session. */
  keepSession(token: string | undefined): void;
}

export interface Services {
  stores: Stores;
  accounts: Accounts;
  dispatcher: Dispatcher;
  board: Board;
}

export function createTeamRouter({
  stores,
  accounts,
  dispatcher,
  board,
}: Services): Router<typeof serverCalls, CallContext> {
  const { sql, storage } = stores;
  const os = implement(serverCalls)
    .$context<CallContext>()
    .use(async ({ context, path, next }) => {
      try {
        const admission = await admit(
          path,
          await accounts.callerOf(context.token),
          context.wantedOrg,
          accounts,
        );
        return await next({
          context: {
            ...admission,
            runs: new SharedRuns(stores, admission.org),
            projects: new Projects(stores, admission.org),
          },
        });
      } catch (error) {
        if (error instanceof ORPCError) throw error;
        if (error instanceof UserError)
          throw new ORPCError('REFUSED', {
            status: 400,
            message: error.message,
            data: { remedy: error.remedy },
          });
        stores.warn(`${path.join('.')} failed: ${messageOf(error)}`);
        throw new ORPCError('SERVICE_UNAVAILABLE', {
          message: 'The server could not answer. Its log says why.',
        });
      }
    });
  const note = (
    { org, caller }: { org: string; caller: Caller },
    action: string,
    subject: string,
  ): Promise<void> => audit(stores, org, caller.login, action, subject);
  type Own = Admission & { runs: SharedRuns; projects: Projects };
  const noteRun = ({ org, caller }: Own, action: string, uuid: string): Promise<void> =>
    auditRun(stores, org, caller.login, action, uuid);
  const attemptOf = async ({ runs }: Own, { uuid, sid }: AttemptName): Promise<StoredAttempt> =>
    (await runs.attempt(uuid, sid)) ?? noSuchRun();
  const seriesOf = async ({ runs }: Own, id: number): Promise<Series> =>
    (await runs.series(0, { id }))[0] ?? noSuchRun();
  const homeOf = ({ runs }: Own, { newestFailing, newestPassing }: Series): Promise<string> =>
    runs.projectOf((newestFailing ?? newestPassing)?.runUuid ?? '');
  const savedIn = (own: Own): SavedText => {
    const readers = new Map<string, FlowReader>();
    return async (series) => {
      const project = await homeOf(own, series);
      const read = readers.get(project) ?? (await own.projects.flowReader(project));
      readers.set(project, read);
      return (await read(series.file)).text;
    };
  };

  return os.router({
    runs: {
      list: os.runs.list.handler(({ context }) => context.runs.list(RUNS_LISTED)),
      withScenario: os.runs.withScenario.handler(({ context, input }) =>
        context.runs.withScenario(input.text, RUNS_LISTED),
      ),
      get: os.runs.get.handler(
        async ({ context, input }) => (await context.runs.get(input.uuid)) ?? noSuchRun(),
      ),
      artifact: os.runs.artifact.handler(async ({ context, input }) =>
        artifactIn(await context.runs.folderWith(input.uuid, input.name), input.name),
      ),
      activity: os.runs.activity.handler(async ({ context, input }) =>
        activityOf(await attemptOf(context, input)),
      ),
      others: os.runs.others.handler(({ context, input }) =>
        attemptOf(context, input).then(() => otherResults(context.runs, input)),
      ),
      approved: os.runs.approved.handler(async ({ context, input }) => {
        const { files } = await context.projects.require(await context.runs.projectOf(input.uuid));
        const root = await context.projects.folderOf(files);
        const attempt = await attemptOf(context, input);
        return inFolder(root, () => approvedFile(root, attempt, input));
      }),
      approve: os.runs.approve.handler(async ({ context, input }) => {
        const { name, files } = await context.projects.require(
          await context.runs.projectOf(input.uuid),
        );
        const [root, attempt] = [
          await context.projects.folderOf(files),
          await attemptOf(context, input),
        ];
        const approval = await inFolder(root, () => approvalOf(root, attempt, input));
        const file = portablePath(root, approval.file);
        // A pushed manifest could name any file of the project.
        if (!/\.(png|json)$/i.test(file)) throw new UserError(`${file} is no baseline or golden.`);
        if (approval.newer) return { file, newer: approval.newer };
        await context.projects.write(name, file, approval.content, files[file]?.hash);
        await note(context, 'approved', `${name}/${file}`);
        return { file };
      }),
    },
    lab: {
      ranking: os.lab.ranking.handler(({ context }) => rankingOf(context.runs)),
      series: os.lab.series.handler(async ({ context, input }) => {
        await seriesOf(context, input.id);
        return detailOf(context.runs, input.id, savedIn(context));
      }),
      quarantines: os.lab.quarantines.handler(({ context }) =>
        quarantinesOf(context.runs, savedIn(context)),
      ),
      explain: os.lab.explain.handler(async ({ context, input }) =>
        explainFlake(await seriesOf(context, input.id), context.runs),
      ),
      quarantine: os.lab.quarantine.handler(async ({ context, input }) => {
        const series = await seriesOf(context, input.id);
        const project = await homeOf(context, series);
        const { text, hash } = await context.projects.readFlow(project, series.file);
        const reason = input.on ? quarantineReason(series) : undefined;
        await context.projects.write(
          project,
          series.file,
          Buffer.from(withQuarantine(text, series.scenario, reason)),
          hash,
        );
        await note(context, input.on ? 'quarantined' : 'ended the quarantine of', series.key);
      }),
    },
    session: {
      me: os.session.me.handler(async ({ context: { caller } }) => ({
        login: caller.login || null,
        signIn: accounts.signIn,
        isAdmin: caller.isAdmin,
        orgs: await accounts.orgsOf(caller),
      })),
      signIn: os.session.signIn.handler(async ({ context, input }) =>
        context.keepSession(await accounts.signInByToken(input.token)),
      ),
      signOut: os.session.signOut.handler(({ context }) =>
        accounts.signOut(context.caller).then(() => context.keepSession(undefined)),
      ),
      token: os.session.token.handler(async ({ context }) => ({
        token: await accounts.tokenFor(context.caller),
      })),
    },
    uploads: {
      files: os.uploads.files.handler(async ({ context: { org, projects }, input }) => {
        const links = (await projects.missing(input.hashes)).map(
          async (hash) => [hash, await storage.link(blobKey(org, hash), 'write')] as const,
        );
        return Object.fromEntries(await Promise.all(links));
      }),
      archive: os.uploads.archive.handler(async ({ context }) => {
        const id = randomUUID();
        return { id, url: await storage.link(archiveKey(context.org, id), 'write') };
      }),
    },
    projects: {
      list: os.projects.list.handler(({ context }) => context.projects.list()),
      put: os.projects.put.handler(async ({ context, input }) => {
        const { files, git } = await context.projects.bind(input.project, input.from);
        await note(context, 'bound', input.project);
        return { files: Object.keys(files).length, commit: git?.commit };
      }),
      remove: os.projects.remove.handler(({ context, input }) =>
        context.projects.unbind(input.project).then(() => note(context, 'unbound', input.project)),
      ),
      read: os.projects.read.handler(({ context, input }) =>
        context.projects.readFlow(input.project, input.file),
      ),
      write: os.projects.write.handler(
        async ({ context, input: { project, file, text, over } }) => {
          await context.projects.readFlow(project, file);
          const { problems } = loadScenarios(text, file);
          if (errorsIn(problems).length > 0) throw new LoadError(problems);
          const hash = await context.projects.write(project, file, Buffer.from(text), over);
          await note(context, 'edited', `${project}/${file}`);
          return { hash };
        },
      ),
    },
    jobs: {
      submit: os.jobs.submit.handler(async ({ context, input }) =>
        dispatcher.submit(context, await planRun(stores, context, input)),
      ),
      list: os.jobs.list.handler(({ context }) => board.list(context.org)),
      of: os.jobs.of.handler(({ context, input }) => board.jobsOf(context.org, input.uuid)),
      watch: os.jobs.watch.handler(({ context, input }) =>
        board.watch(context.org, input.uuid, input.after),
      ),
      cancel: os.jobs.cancel.handler(async ({ context, input }) => {
        await dispatcher.cancel((await board.require(context.org, input.uuid)).id);
        await noteRun(context, 'cancelled', input.uuid);
      }),
      push: os.jobs.push.handler(async ({ context, input }) => {
        const pushed = await context.runs.push(input.archive, input.project, context.caller.login);
        if (pushed.isNew) await noteRun(context, 'pushed', pushed.uuid);
        return pushed;
      }),
      workers: os.jobs.workers.handler(() => board.workers()),
    },
    trash: {
      list: os.trash.list.handler(({ context }) => context.runs.trash()),
      put: os.trash.put.handler(({ context, input }) =>
        context.runs
          .setTrashed(input.uuid, true)
          .then(() => noteRun(context, 'trashed', input.uuid)),
      ),
      restore: os.trash.restore.handler(({ context, input }) =>
        context.runs
          .setTrashed(input.uuid, false)
          .then(() => noteRun(context, 'restored', input.uuid)),
      ),
      purge: os.trash.purge.handler(({ context, input }) =>
        context.runs.purge(input.uuid).then(() => noteRun(context, 'purged', input.uuid)),
      ),
    },
    members: {
      list: os.members.list.handler(async ({ context }) => ({
        org: (
          await sql<{ rules: Org }>('SELECT rules FROM reins.orgs WHERE name = $1', context.org)
        )[0]?.rules as Org,
        signedIn: await sql<{ login: string; role: Role; seenAt: number }>(
          'SELECT login, role, seen_at AS "seenAt" FROM reins.members WHERE org = $1 ORDER BY login',
          context.org,
        ),
      })),
      saveOrg: os.members.saveOrg.handler(({ context, input }) =>
        accounts
          .saveOrg(input)
          .then(() => note({ ...context, org: input.name }, 'set the members of', input.name)),
      ),
      retireOrg: os.members.retireOrg.handler(({ context, input }) =>
        accounts
          .retireOrg(input.name)
          .then(() => note({ ...context, org: input.name }, 'retired', input.name)),
      ),
      audit: os.members.audit.handler(({ context }) =>
        sql(
          `SELECT at, login, action, subject FROM reins.audit WHERE org = $1 ORDER BY id DESC LIMIT ${RUNS_LISTED}`,
          context.org,
        ),
      ),
    },
    secrets: {
      list: os.secrets.list.handler(({ context }) => secretNames(stores, context.org)),
      set: os.secrets.set.handler(({ context, input }) =>
        setSecret(stores, context.org, input.name, input.value).then(() =>
          note(context, 'set the secret', input.name),
        ),
      ),
      remove: os.secrets.remove.handler(({ context, input }) =>
        removeSecret(stores, context.org, input.name).then(() =>
          note(context, 'removed the secret', input.name),
        ),
      ),
    },
    work: {
      lease: os.work.lease.handler(({ input }) => dispatcher.lease(input)),
      brief: os.work.brief.handler(({ input }) => dispatcher.brief(input)),
      heartbeat: os.work.heartbeat.handler(({ input }) => dispatcher.heartbeat(input, input.log)),
      finish: os.work.finish.handler(async ({ input }) => ({
        isAccepted: await dispatcher.finish(input as unknown as Report),
        next: input.offer && (await dispatcher.lease(input.offer)),
      })),
    },
  });
}

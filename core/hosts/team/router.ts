import { randomUUID } from 'node:crypto';
import type { Router } from '@orpc/server';
import { loadScenarios } from '../../language/scenario/load.ts';
import { errorsIn, LoadError } from '../../language/scenario/problem.ts';
import { membersOf, saveOrg, setRetired } from './access/orgs.ts';
import { removeSecret, secretNames, setSecret } from './access/secrets.ts';
import { admitting, type CallContext, type Services } from './calling.ts';
import { pushRun } from './history/push.ts';
import { historyRouter } from './history/router.ts';
import type { Report } from './jobs/dispatcher.ts';
import { planRun } from './jobs/planning.ts';
import { archiveKey, blobKey } from './projects/projects.ts';
import type { serverCalls } from './worker-calls.ts';

const AUDIT_LISTED = 500;

const secretTitle = ({ project, name }: { project?: string; name: string }): string =>
  `${name} of ${project ?? 'all projects'}`;

export function createTeamRouter(services: Services): Router<typeof serverCalls, CallContext> {
  const { stores, accounts, dispatcher, board, origins } = services;
  const { sql, database, storage } = stores;
  const os = admitting(services);
  return {
    ...historyRouter(services),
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
      names: os.projects.names.handler(({ context }) => context.histories.names()),
      list: os.projects.list.handler(({ context }) => context.projects.list()),
      changes: os.projects.changes.handler(({ context, input }) =>
        context.projects.changesOf(input.project),
      ),
      put: os.projects.put.handler(async ({ context, input }) => {
        const { project, from } = input;
        const { files, git, changes, dropped, kept, removed } = await context.projects.bind(
          project,
          from,
          input,
        );
        await context.histories.noteRepository(input, true);
        await context.note('bound', project);
        for (const file of dropped)
          await context.note('dropped the changes of', `${project}/${file}`);
        return {
          files: Object.keys(files).length,
          commit: git?.commit,
          kept,
          removed,
          bound: Object.entries(changes).flatMap(([file, { id }]) =>
            kept.includes(file) ? [] : id,
          ),
        };
      }),
      remove: os.projects.remove.handler(({ context, input }) =>
        context.projects.unbind(input.project).then(() => context.note('unbound', input.project)),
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
          await context.note('edited', `${project}/${file}`);
          return { hash };
        },
      ),
    },
    jobs: {
      submit: os.jobs.submit.handler(async ({ context, input }) => {
        await dispatcher.submit(context, await planRun(stores, context, input));
        await context.histories.noteRepository(input);
      }),
      list: os.jobs.list.handler(({ context }) => board.list(context.org)),
      of: os.jobs.of.handler(({ context, input }) => board.jobsOf(context.org, input.uuid)),
      watch: os.jobs.watch.handler(async ({ context: { org }, input }) => ({
        ...(await board.watch(org, input.uuid, input.after)),
        origin: origins[0] ?? '',
        org,
      })),
      cancel: os.jobs.cancel.handler(async ({ context, input }) => {
        await dispatcher.cancel((await board.require(context.org, input.uuid)).id);
        await context.noteRun('cancelled', input.uuid);
      }),
      push: os.jobs.push.handler(async ({ context, input }) => {
        const { project, archive } = input;
        const { org, caller, histories } = context;
        const known = (await histories.names()).map(({ name }) => name);
        const { uuid, isNew } = await pushRun(stores, { org, project }, archive, caller.login);
        if (isNew) await context.noteRun('pushed', uuid);
        if (isNew) await histories.noteRepository(input);
        const startsBeside = isNew && !known.includes(project) ? known : undefined;
        const { home } = await histories.ofRun(uuid);
        return { ...home, origin: origins[0] ?? '', uuid, isNew, startsBeside };
      }),
      workers: os.jobs.workers.handler(() => board.workers()),
    },
    members: {
      list: os.members.list.handler(({ context }) => membersOf(sql, context.org)),
      saveOrg: os.members.saveOrg.handler(async ({ context, input }) => {
        await saveOrg(database, input);
        await context.note('set the members of', input.name, input.name);
      }),
      retireOrg: os.members.retireOrg.handler(async ({ context, input: { name } }) => {
        await setRetired(database, name, true);
        await context.note('retired', name, name);
      }),
      restoreOrg: os.members.restoreOrg.handler(async ({ context, input: { name } }) => {
        await setRetired(database, name, false);
        await context.note('restored', name, name);
      }),
      endSessions: os.members.endSessions.handler(async ({ context, input: { login } }) => {
        await accounts.endSessions(login);
        for (const { name } of await accounts.orgsOf(context.caller))
          await context.note('ended the sessions of', login, name);
      }),
      audit: os.members.audit.handler(({ context }) =>
        sql(
          `SELECT at, login, action, subject FROM reins.audit WHERE org = $1 ORDER BY id DESC LIMIT ${AUDIT_LISTED}`,
          context.org,
        ),
      ),
    },
    secrets: {
      list: os.secrets.list.handler(({ context: { org }, input }) =>
        secretNames(stores, { org, ...input }),
      ),
      set: os.secrets.set.handler(async ({ context, input }) => {
        await setSecret(
          stores,
          { org: context.org, project: input.project },
          input.name,
          input.value,
        );
        await context.note('set the secret', secretTitle(input));
      }),
      remove: os.secrets.remove.handler(async ({ context, input }) => {
        await removeSecret(stores, { org: context.org, project: input.project }, input.name);
        await context.note('removed the secret', secretTitle(input));
      }),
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
  };
}

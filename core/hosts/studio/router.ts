import { existsSync } from 'node:fs';
import { implement, ORPCError, type Router } from '@orpc/server';
import { requireAddress } from '../../project/config/address.ts';
import { portablePath } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import type { History } from '../../results/history/history.ts';
import { studioCalls } from './calls.ts';
import { appsOn, dumpFrom, installOn, listDevices } from './devices.ts';
import { workflowOf, writeWorkflow } from './export.ts';
import { approveCheck, approvedFile } from '../../services/studio/approve.ts';
import { faultOf } from '../../services/studio/store.ts';
import {
  activityOf,
  importInto,
  otherResults,
  storedArtifact,
  storedAttempt,
  storedRun,
} from '../../services/studio/stored-runs.ts';
import type { Studio } from './studio.ts';
import { recordRouter } from '../../features/record/studio/router.ts';
import { apiRouter } from '../../features/api/studio/router.ts';
import { convertRouter } from '../../features/convert/studio/router.ts';
import { aiRouter } from '../../features/ai/studio/router.ts';
import { labRouter } from '../../features/lab/studio/router.ts';
import { agentRouter } from '../../features/agent/studio/router.ts';

const RUNS_LISTED = 500;

/** The Studio's calls, answered by one Studio. */
export function createRouter(studio: Studio): Router<typeof studioCalls, Record<never, never>> {
  const { store, workspace, secrets, live, playback, recording } = studio;
  const os = implement(studioCalls).use(async ({ next }) => {
    try {
      return await next();
    } catch (error) {
      if (error instanceof ORPCError) throw error;
      const { message, remedy } = faultOf(error);
      throw new ORPCError('REFUSED', {
        status: 400,
        message: secrets.masker.text(message),
        data: { remedy },
      });
    }
  });
  const history = (): History => workspace.requireProject().history;

  return os.router({
    events: os.events.handler(({ signal }) => store.subscribe(signal)),

    project: {
      open: os.project.open.handler(({ input }) => studio.openProject(input.directory)),
      openDemo: os.project.openDemo.handler(() => studio.openDemo()),
      chooseFolder: os.project.chooseFolder.handler(
        async () => (await studio.host.chooseFolder?.()) ?? null,
      ),
      folderFor: os.project.folderFor.handler(({ input }) => studio.folderFor(input)),
      saveTarget: os.project.saveTarget.handler(({ input }) => studio.saveTarget(input)),
      useTarget: os.project.useTarget.handler(({ input }) => studio.useTarget(input.name)),
    },

    flow: {
      create: os.flow.create.handler(({ input }) =>
        studio.createFlow(input, input.directory, input.access),
      ),
      open: os.flow.open.handler(({ input }) => studio.openFlow(input.file)),
      close: os.flow.close.handler(async () => {
        await studio.leaveFlow();
        await live.closeSession();
        if (workspace.project) workspace.show(workspace.project);
      }),
      useScenario: os.flow.useScenario.handler(async ({ input }) => {
        await studio.leaveFlow();
        const flow = workspace.requireFlow();
        flow.position = input.position;
        workspace.show(workspace.requireProject(), flow);
      }),
      save: os.flow.save.handler(({ input }) => {
        secrets.declare();
        return workspace.save(input.name);
      }),
    },

    drafts: {
      restore: os.drafts.restore.handler(({ input }) => studio.restoreDraft(input.id)),
      discard: os.drafts.discard.handler(({ input }) => workspace.discardDraft(input.id)),
    },

    app: { connect: os.app.connect.handler(() => studio.connect()) },

    playback: {
      run: os.playback.run.handler(async ({ input }) => {
        await recording.end();
        playback.play(input).catch(store.report);
      }),
      pause: os.playback.pause.handler(() => playback.pause()),
      stop: os.playback.stop.handler(() => playback.stop()),
    },

    suite: {
      outline: os.suite.outline.handler(() => studio.suite.outline()),
      run: os.suite.run.handler(({ input }) => {
        recording.requireOff();
        studio.suite.start(input);
      }),
    },

    dump: {
      open: os.dump.open.handler(async ({ input }) => store.set({ dump: await dumpFrom(input) })),
      close: os.dump.close.handler(() => store.set({ dump: null })),
    },

    devices: {
      list: os.devices.list.handler(listDevices),
      apps: os.devices.apps.handler(({ input }) => appsOn(input)),
      install: os.devices.install.handler(({ input }) => installOn(input.device, input.path)),
      use: os.devices.use.handler(({ input }) => studio.useDevice(input)),
      release: os.devices.release.handler(() => {
        recording.requireOff();
        playback.requireIdle();
        return live.close();
      }),
    },

    prompt: { answer: os.prompt.answer.handler(({ input }) => store.answer(input)) },

    secrets: { remember: os.secrets.remember.handler(({ input }) => secrets.remember(input.name)) },

    export: {
      workflow: os.export.workflow.handler(({ input }) => {
        const { path, ...workflow } = workflowOf(workspace, input.provider);
        return {
          ...workflow,
          file: portablePath(workspace.requireProject().root, path),
          exists: existsSync(path),
        };
      }),
      writeWorkflow: os.export.writeWorkflow.handler(async ({ input }) => ({
        path: await writeWorkflow(workspace, input.provider),
      })),
    },

    team: {
      open: os.team.open.handler(async ({ input }) => {
        const url = new URL('/team/', requireAddress(input.address));
        const health = await fetch(new URL('/healthz', url), {
          signal: AbortSignal.timeout(10_000),
        }).catch(() => undefined);
        if ((await health?.text()) !== 'ok')
          throw new UserError(
            `No Reins server answers at ${url.origin}.`,
            'the address that `reins serve` prints',
          );
        await studio.host.openServer?.(url.href);
        return { url: url.href };
      }),
    },

    runs: {
      list: os.runs.list.handler(
        async ({ input }) => (await workspace.project?.history.list(RUNS_LISTED, input)) ?? [],
      ),
      withScenario: os.runs.withScenario.handler(({ input }) =>
        history().withScenario(input.text, RUNS_LISTED),
      ),
      get: os.runs.get.handler(({ input }) => storedRun(history(), input.uuid)),
      artifact: os.runs.artifact.handler(({ input }) =>
        storedArtifact(history(), input.uuid, input.name),
      ),
      activity: os.runs.activity.handler(async ({ input }) =>
        activityOf(await storedAttempt(history(), input)),
      ),
      others: os.runs.others.handler(({ input }) => otherResults(history(), input)),
      import: os.runs.import.handler(async ({ input }) => {
        if (!workspace.project)
          throw new UserError('A run is imported into a project.', 'open its project first');
        const imported = await importInto(workspace.project, input);
        store.set({ runsRevision: store.state.runsRevision + 1 });
        return imported;
      }),
      approved: os.runs.approved.handler(async ({ input }) =>
        approvedFile(workspace.requireProject().root, await storedAttempt(history(), input), input),
      ),
      approve: os.runs.approve.handler(async ({ input }) =>
        approveCheck(workspace.requireProject().root, await storedAttempt(history(), input), input),
      ),
    },

    ...recordRouter(studio),
    agent: agentRouter(studio),
    ai: aiRouter(studio),
    apiTests: apiRouter(studio),
    conversions: convertRouter(studio),
    lab: labRouter(studio),
  });
}

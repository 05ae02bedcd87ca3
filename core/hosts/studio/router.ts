import { existsSync } from 'node:fs';
import { implement, ORPCError, type Router } from '@orpc/server';
import { explainFlake } from '../../features/lab/flakes/cause.ts';
import { requireAddress } from '../../project/config/address.ts';
import { portablePath } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import type { History } from '../../results/history/history.ts';
import { studioCalls } from './calls.ts';
import { codeOfFlow, importTests } from '../../features/convert/studio/handlers.ts';
import { appsOn, dumpFrom, installOn, listDevices } from './devices.ts';
import { workflowOf, writeWorkflow } from './export.ts';
import { detailOf, rankingOf, requireSeries } from '../../features/lab/studio/flaky.ts';
import { faultOf } from '../../services/studio/store.ts';
import {
  activityOf,
  approveCheck,
  importInto,
  otherResults,
  storedArtifact,
  storedAttempt,
  storedRun,
} from '../../services/studio/stored-runs.ts';
import type { Studio } from './studio.ts';

const RUNS_LISTED = 500;

/** Its validators would slow the start. */
const apiTests = (): Promise<typeof import('../../features/api/studio/handlers.ts')> =>
  import('../../features/api/studio/handlers.ts');

/** The Studio's calls, answered by one Studio. */
export function createRouter(studio: Studio): Router<typeof studioCalls, Record<never, never>> {
  const { store, workspace, secrets, live, playback, recording, tools, inspector, lab } = studio;
  const { models, authoring, explanations, appMap, agents } = studio;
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
  const refuseWhileRecording = (): void => {
    if (recording.isOn) throw new UserError('A recording is going on.', 'stop it first');
  };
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
      create: os.flow.create.handler(({ input }) => studio.createFlow(input, input.directory)),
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
      setText: os.flow.setText.handler(async ({ input }) => {
        refuseWhileRecording();
        await recording.change(() => workspace.requireFlow().type(input.text));
        return { revision: workspace.requireFlow().view.revision };
      }),
      edit: os.flow.edit.handler(({ input }) => recording.edit(input)),
      add: os.flow.add.handler(({ input }) => recording.add(input.step, input.after)),
      makeUnique: os.flow.makeUnique.handler(({ input }) => tools.makeUnique(input.index)),
      toDataColumn: os.flow.toDataColumn.handler(({ input }) =>
        tools.toDataColumn(input.index, input.column),
      ),
      extractComponent: os.flow.extractComponent.handler(({ input }) =>
        tools.extractComponent(input.name, [input.first, input.last], input.signsIn),
      ),
      components: os.flow.components.handler(() => tools.components()),
      undo: os.flow.undo.handler(() => recording.change(() => workspace.requireFlow().undo())),
      redo: os.flow.redo.handler(() => recording.change(() => workspace.requireFlow().redo())),
      save: os.flow.save.handler(({ input }) => {
        secrets.declare();
        return workspace.save(input.name);
      }),
      revert: os.flow.revert.handler(() => {
        refuseWhileRecording();
        const flow = workspace.requireFlow();
        return recording.change(() => flow.replaceText(flow.savedText ?? flow.text));
      }),
    },

    drafts: {
      restore: os.drafts.restore.handler(({ input }) => studio.restoreDraft(input.id)),
      discard: os.drafts.discard.handler(({ input }) => workspace.discardDraft(input.id)),
    },

    app: { connect: os.app.connect.handler(() => studio.connect()) },

    mirror: {
      frame: os.mirror.frame.handler(({ input, signal }) => live.frames.after(input.after, signal)),
      input: os.mirror.input.handler(({ input }) => recording.input(input.events)),
    },

    recorder: {
      start: os.recorder.start.handler(({ input }) => recording.start(input)),
      startSignedIn: os.recorder.startSignedIn.handler(({ input }) => tools.startSignedIn(input)),
      suggestions: os.recorder.suggestions.handler(() => recording.suggestions()),
      stop: os.recorder.stop.handler(() => recording.stopAndVerify()),
    },

    playback: {
      run: os.playback.run.handler(async ({ input }) => {
        await recording.end();
        playback.play(input).catch(store.report);
      }),
      pause: os.playback.pause.handler(() => playback.pause()),
      stop: os.playback.stop.handler(() => playback.stop()),
    },

    inspector: {
      snapshot: os.inspector.snapshot.handler(() => inspector.snapshot()),
      pick: os.inspector.pick.handler(({ input }) => inspector.pick(input.point, input.most)),
      details: os.inspector.details.handler(({ input }) => inspector.details(input.ref)),
      find: os.inspector.find.handler(({ input }) => inspector.find(input.selector)),
      health: os.inspector.health.handler(() => inspector.health()),
      pageOffers: os.inspector.pageOffers.handler(() => inspector.pageOffers()),
      freeze: os.inspector.freeze.handler(({ input }) => live.freeze(input.frozen)),
      openDump: os.inspector.openDump.handler(async ({ input }) =>
        store.set({ dump: await dumpFrom(input) }),
      ),
      closeDump: os.inspector.closeDump.handler(() => store.set({ dump: null })),
    },

    devices: {
      list: os.devices.list.handler(listDevices),
      apps: os.devices.apps.handler(({ input }) => appsOn(input)),
      install: os.devices.install.handler(({ input }) => installOn(input.device, input.path)),
      use: os.devices.use.handler(({ input }) => studio.useDevice(input)),
      release: os.devices.release.handler(() => {
        refuseWhileRecording();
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

    apiTests: {
      useRequest: os.apiTests.useRequest.handler(async ({ input }) =>
        (await apiTests()).useRequest(studio, input, input.as),
      ),
      operations: os.apiTests.operations.handler(async () =>
        (await apiTests()).operationRows(studio),
      ),
      planAll: os.apiTests.planAll.handler(async () => (await apiTests()).planAll(studio)),
    },

    conversions: {
      code: os.conversions.code.handler(({ input }) => codeOfFlow(workspace, input.emitter)),
      import: os.conversions.import.handler(({ input }) => importTests(studio, input.files)),
    },

    runs: {
      list: os.runs.list.handler(
        async () => (await workspace.project?.history.list(RUNS_LISTED)) ?? [],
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
      approve: os.runs.approve.handler(async ({ input }) =>
        approveCheck(
          workspace.requireProject(),
          await storedAttempt(history(), input),
          input.actual,
        ),
      ),
    },

    ai: {
      settings: os.ai.settings.handler(() => models.view()),
      saveSettings: os.ai.saveSettings.handler(({ input }) => models.save(input)),
      pursue: os.ai.pursue.handler(({ input }) => authoring.pursue(input)),
      takeOver: os.ai.takeOver.handler(() => authoring.takeOver()),
      advice: os.ai.advice.handler(({ input }) => explanations.stored(input)),
      explain: os.ai.explain.handler(({ input, signal }) => explanations.explain(input, signal)),
      applyFix: os.ai.applyFix.handler(({ input }) => {
        refuseWhileRecording();
        playback.requireIdle();
        return explanations.applyFix(input);
      }),
      map: os.ai.map.handler(async () => (await appMap.newest())?.map ?? null),
      mapPicture: os.ai.mapPicture.handler(({ input }) => appMap.picture(input.screen)),
      crawl: os.ai.crawl.handler(({ input }) => {
        refuseWhileRecording();
        return appMap.crawl(input.continues);
      }),
      flowFromMap: os.ai.flowFromMap.handler(({ input }) => {
        refuseWhileRecording();
        return appMap.openFlow(input);
      }),
      agentFrame: os.ai.agentFrame.handler(({ input }) => agents.frame(input.after)),
    },

    lab: {
      check: os.lab.check.handler(({ input }) => {
        refuseWhileRecording();
        return lab.check(input.vary);
      }),
      lastCheck: os.lab.lastCheck.handler(() => lab.lastCheck()),
      swap: os.lab.swap.handler(({ input }) => {
        refuseWhileRecording();
        return lab.swap(input.row);
      }),
      diagnose: os.lab.diagnose.handler(async ({ input }) => (await lab.diagnose(input)).repair),
      accept: os.lab.accept.handler(({ input }) => {
        refuseWhileRecording();
        return lab.accept(input);
      }),
      ranking: os.lab.ranking.handler(() => rankingOf(history())),
      series: os.lab.series.handler(({ input }) => detailOf(history(), input.id, lab.files)),
      explain: os.lab.explain.handler(async ({ input }) =>
        explainFlake(await requireSeries(history(), input.id), history()),
      ),
      quarantine: os.lab.quarantine.handler(({ input }) => {
        refuseWhileRecording();
        return lab.quarantine(input.id, input.on);
      }),
    },
  });
}

import { implement, type Router } from '@orpc/server';
import { recordCalls } from './calls.ts';
import type { StudioParts } from '../../../services/studio/playback.ts';
import type { Recording } from './recording.ts';
import { Inspector } from './inspector.ts';
import { FlowTools } from './flow-tools.ts';

export function recordRouter(
  parts: StudioParts & { recording: Recording },
): Router<typeof recordCalls, Record<never, never>> {
  const { workspace, live, recording } = parts;
  const inspector = new Inspector(parts);
  const tools = new FlowTools(parts, recording);
  const os = implement(recordCalls);
  return os.router({
    editing: {
      setText: os.editing.setText.handler(async ({ input }) => {
        recording.requireOff();
        await recording.change(() => workspace.requireFlow().type(input.text));
        return { revision: workspace.requireFlow().view.revision };
      }),
      edit: os.editing.edit.handler(({ input }) => recording.edit(input)),
      add: os.editing.add.handler(({ input }) => recording.add(input.step, input.after)),
      makeUnique: os.editing.makeUnique.handler(({ input }) => tools.makeUnique(input.index)),
      toDataColumn: os.editing.toDataColumn.handler(({ input }) =>
        tools.toDataColumn(input.index, input.column),
      ),
      extractComponent: os.editing.extractComponent.handler(({ input }) =>
        tools.extractComponent(input.name, [input.first, input.last], input.signsIn),
      ),
      components: os.editing.components.handler(() => tools.components()),
      undo: os.editing.undo.handler(() => recording.change(() => workspace.requireFlow().undo())),
      redo: os.editing.redo.handler(() => recording.change(() => workspace.requireFlow().redo())),
      revert: os.editing.revert.handler(() => {
        recording.requireOff();
        const flow = workspace.requireFlow();
        return recording.change(() => flow.replaceText(flow.savedText ?? flow.text));
      }),
    },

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

    inspector: {
      snapshot: os.inspector.snapshot.handler(() => inspector.snapshot()),
      pick: os.inspector.pick.handler(({ input }) => inspector.pick(input.point, input.most)),
      details: os.inspector.details.handler(({ input }) => inspector.details(input.ref)),
      find: os.inspector.find.handler(({ input }) => inspector.find(input.selector)),
      health: os.inspector.health.handler(() => inspector.health()),
      pageOffers: os.inspector.pageOffers.handler(() => inspector.pageOffers()),
      freeze: os.inspector.freeze.handler(({ input }) => live.freeze(input.frozen)),
    },
  });
}

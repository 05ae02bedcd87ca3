import { implement, type Router } from '@orpc/server';
import { recordCalls } from './calls.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Recording } from './recording.ts';
import { addParty } from './add-party.ts';
import { inspectorRouter } from './inspector.ts';
import { editingRouter, startSignedIn } from './editing.ts';

export function recordRouter(
  parts: StudioParts & { recording: Recording },
): Router<typeof recordCalls, Record<never, never>> {
  const { live, recording } = parts;
  const os = implement(recordCalls);
  return os.router({
    editing: editingRouter(parts),

    mirror: {
      frame: os.mirror.frame.handler(({ input, signal }) => live.frames.after(input.after, signal)),
      input: os.mirror.input.handler(({ input }) => recording.input(input.events)),
      drop: os.mirror.drop.handler(({ input }) => recording.drop(input.point, input.files)),
    },

    recorder: {
      start: os.recorder.start.handler(({ input }) => recording.start(input)),
      switchTo: os.recorder.switchTo.handler(({ input }) => recording.switchTo(input.party)),
      addParty: os.recorder.addParty.handler(({ input }) => addParty(parts, input)),
      startSignedIn: os.recorder.startSignedIn.handler(({ input }) => startSignedIn(parts, input)),
      suggestions: os.recorder.suggestions.handler(() => recording.suggestions()),
      stop: os.recorder.stop.handler(() => recording.stopAndVerify()),
      retry: os.recorder.retry.handler(() => recording.verify(true)),
      acceptChecks: os.recorder.acceptChecks.handler(() => recording.acceptChecks()),
    },

    inspector: inspectorRouter(parts),
  });
}

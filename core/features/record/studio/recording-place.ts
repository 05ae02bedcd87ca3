// Where in a flow a recording goes, and how the app gets there.
import type { Step } from '../../../language/steps/step.ts';
import type { OpenFlow } from '../../../services/studio/open-flow.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Playback } from '../../../services/studio/playback.ts';
import { acts } from '../verify/recorded-flow.ts';

export type Hook = 'setup' | 'cleanup';

export interface Place {
  /** The index that the first new step gets. By default it is the end. */
  at?: number;
  /** At the end of that hook, in place of the steps. */
  into?: Hook;
  inWindow?: boolean;
}

/** Of `cleanup`, those that always run. */
export function hookSteps({ loaded, position }: OpenFlow, hook: Hook): Step[] {
  const { setup = [], cleanup = [] } = loaded.scenarios[position] ?? {};
  const steps = hook === 'setup' ? setup : cleanup.find(({ on }) => on === 'always')?.steps;
  return steps?.map(({ value }) => value) ?? [];
}

/** The flow's own steps that run before that place. */
export function stepsBefore({ steps }: OpenFlow, { at, into }: Place): Step[] {
  return into === 'setup' ? [] : steps.slice(0, into ? undefined : at);
}

/** Whether the app is ready to be recorded from that place. No write is sent again unasked. */
export async function reach(
  { at, into, inWindow }: Place,
  { workspace, live, store }: StudioParts,
  playback: Playback,
): Promise<boolean> {
  const flow = workspace.requireFlow();
  const before = stepsBefore(flow, { at, into });
  const isAfterCleanup = into === 'cleanup' && hookSteps(flow, into).length > 0;
  const mayStay = !inWindow && !live.isInWindow && live.session !== undefined;
  if (mayStay && !isAfterCleanup && live.standsAfter(flow.pathTo(before.length))) return true;

  const requests = [...live.changingRequests];
  if (mayStay && playback.playhead.isInUse && requests.length > 0 && before.some(acts)) {
    const { answer } = await store.ask({ kind: 'rewind', requests });
    if (answer !== 'replay') return answer === 'stay';
  }
  return playback.play({ to: isAfterCleanup ? undefined : before.length, inWindow });
}

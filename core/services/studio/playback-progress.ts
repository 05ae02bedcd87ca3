import type { RunEvent } from '../../engine/evidence/events.ts';
import type { PlaybackView } from './calls/state.ts';

/**
 * The view after this event of a run. A row of the list stands for all the steps that came from
 * it, such as a component's.
 */
export function afterEvent(
  view: PlaybackView,
  event: RunEvent,
  isCancelled: boolean,
): Partial<PlaybackView> {
  const { steps } = view;
  if (event.type === 'scenarioStarted' && view.purpose !== 'partial') return { steps: {}, next: 0 };
  if (event.type === 'stepStarted' && event.position !== undefined && !isCancelled) {
    const { position } = event;
    return {
      steps: { ...steps, [position]: { ...steps[position], status: 'running' } },
      next: position,
    };
  }
  if (event.type !== 'stepFinished' || event.step.position === undefined) return {};
  const { ok, position, duration_s } = event.step;
  const { [position]: earlier, ...others } = steps;
  if (!ok && isCancelled) return { steps: others };
  const seconds = (earlier?.seconds ?? 0) + duration_s;
  return {
    steps: { ...others, [position]: { status: ok ? 'passed' : 'failed', seconds } },
    next: position + (ok ? 1 : 0),
  };
}

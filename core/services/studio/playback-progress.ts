import type { RunEvent } from '../../engine/evidence/events.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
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

export function outcomesBefore(steps: PlaybackView['steps'], end: number): PlaybackView['steps'] {
  return Object.fromEntries(Object.entries(steps).filter(([index]) => Number(index) < end));
}

export function rowView(rows: Scenario[], at: number, masker: Masker): PlaybackView['row'] {
  const { row, redact } = rows[at] ?? {};
  const cells = Object.values(masker.with(redact).data(row ?? {})).join(', ');
  return row && { number: at + 1, count: rows.length, cells };
}

/** The view once the flow has changed. Results stand only for the steps before the first that did. */
export function afterEdit(view: PlaybackView, before: unknown[], after: unknown[]): PlaybackView {
  const first = [...before, undefined].findIndex(
    (step, at) => JSON.stringify(step) !== JSON.stringify(after[at]),
  );
  const changed = first < 0 ? Infinity : first;
  const steps = outcomesBefore(view.steps, changed);
  if ((view.failure?.index ?? Infinity) < changed) return { ...view, steps };
  const hasEnded = view.status === 'passed' || view.isAtEnd;
  return {
    ...view,
    steps,
    status: 'stopped',
    failure: null,
    checks: undefined,
    next: Math.min(view.next, changed),
    note: hasEnded ? 'The flow, or something that it uses, has changed since.' : undefined,
  };
}

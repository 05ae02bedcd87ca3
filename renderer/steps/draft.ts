// What was typed in the open step form. Whatever would close the form applies it first.
import { create } from 'zustand';
import type { ScenarioEdit } from '../../core/language/scenario/editing/edit.ts';
import type { Place } from '../../core/language/scenario/editing/places.ts';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { inOrder } from '../state/calls.ts';
import { faultOf } from '../state/notices.ts';
import { useStudio } from '../state/studio.ts';
import { showEditor, type StepFormView, useView, type ViewState } from '../state/view.ts';

export interface Draft {
  form: StepFormView;
  text: string;
  /** Throws why the text is no step. */
  edit: () => ScenarioEdit;
}

/** Where a place is once the draft is applied, as a new step moves those after it. */
type Shift = (place: Place) => Place;

export const useDraft = create<{ draft: Draft | null; fault: Fault | null }>(() => ({
  draft: null,
  fault: null,
}));

export const hasDraft = (): boolean => useDraft.getState().draft !== null;

export function discardDraft(): void {
  useDraft.setState({ draft: null, fault: null });
  useView.setState({ stepForm: null });
}

function shiftFor({ op, list, index }: StepFormView): Shift {
  return (place) => {
    const path = [...place.list, place.index];
    const at = path[list.length];
    const isInList = list.every((part, depth) => path[depth] === part);
    if (op === 'insert' && isInList && typeof at === 'number' && at >= index)
      path[list.length] = at + 1;
    return { list: path.slice(0, -1), index: Number(path.at(-1)) };
  };
}

function whenShown(revision: number): Promise<void> {
  return new Promise((resolve) => {
    const look = (): void => {
      if ((useStudio.getState().flow?.revision ?? Infinity) < revision) return;
      stop();
      resolve();
    };
    const stop = useStudio.subscribe(look);
    look();
  });
}

let applying: Promise<boolean> | undefined;

/** False if it was refused, which the form then says. */
export function applyDraft(draft: Draft): Promise<boolean> {
  const apply = async (): Promise<void> => {
    const { revision } = await api.editing.edit(draft.edit());
    await whenShown(revision);
    discardDraft();
  };
  return (applying ??= inOrder(apply)
    .then(
      () => true,
      (error: unknown) => {
        useDraft.setState({ fault: faultOf(error) });
        showEditor('steps');
        return false;
      },
    )
    .finally(() => (applying = undefined)));
}

/** At once if nothing was typed, and never if that is refused. */
export function afterDraft(next: (shift: Shift) => void): void {
  const { draft } = useDraft.getState();
  if (!draft) return next((place) => place);
  void applyDraft(draft).then((isApplied) => isApplied && next(shiftFor(draft.form)));
}

// Out of sight, the step that the draft is for could be moved, or its flow closed.
const showsSteps = ({ page, editor }: ViewState): boolean => page === 'flow' && editor === 'steps';
useView.subscribe((now, before) => {
  if (showsSteps(before) && !showsSteps(now)) afterDraft(() => {});
});

import type { Selector } from '../../core/language/element/selector.ts';
import {
  isOwnSteps,
  type ScenarioEdit,
  type Section,
} from '../../core/language/scenario/editing/edit.ts';
import type { Place } from '../../core/language/scenario/editing/places.ts';
import { type Step, withMainSelector, withTarget } from '../../core/language/steps/step.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { showEditor, type StepFormView, useView } from '../state/view.ts';
import { afterDraft, discardDraft, useDraft } from './draft.ts';
import { OWN_STEPS, stepIn, stepsIn } from './places.ts';

export function stepCount(): number {
  return parsedFlow(useStudio.getState()).scenario?.steps.length ?? 0;
}

export function stepAt(index: number | null): Step | undefined {
  return index === null ? undefined : stepIn({ list: OWN_STEPS, index });
}

export function selectPlace(place: Place | null): void {
  afterDraft((shift) => {
    const selectedPlace = place && shift(place);
    const selectedStep =
      selectedPlace && isOwnSteps(selectedPlace.list) ? selectedPlace.index : null;
    useView.setState({ selectedPlace, selectedStep });
    discardDraft();
  });
}

export function selectStep(index: number | null): void {
  selectPlace(index === null ? null : { list: OWN_STEPS, index });
}

export function openStepForm(stepForm: StepFormView): void {
  afterDraft((shift) => {
    useDraft.setState({ fault: null });
    showEditor('steps', { stepForm: { ...stepForm, ...shift(stepForm) } });
  });
}

export function edit(change: ScenarioEdit): void {
  const send = (): void => act(() => api.editing.edit(change));
  // It could move the step that is being edited.
  if (change.op === 'remove') afterDraft(send);
  else send();
}

// The selection moves at once, so that a key pressed before the answer acts on the same step.
export function moveStep(from: Place, index: number): void {
  afterDraft((shift) => {
    const [place, goal] = [shift(from), shift({ ...from, index })];
    selectPlace(goal);
    edit({ op: 'move', ...place, to: goal.index });
  });
}

export function duplicateStep(place: Place): void {
  act(async () => {
    await api.editing.edit({ op: 'duplicate', ...place });
    selectPlace({ ...place, index: place.index + 1 });
  });
}

/** The step that takes its place is selected, so that several go one after another. */
function selectSuccessor({ list, index }: Place): void {
  const remaining = stepsIn(list).length - 1;
  selectPlace(remaining > 0 ? { list, index: Math.min(index, remaining - 1) } : null);
}

export function removeStep(place: Place): void {
  selectSuccessor(place);
  edit({ op: 'remove', ...place });
}

export function moveInto(place: Place, into: Section): void {
  selectSuccessor(place);
  edit({ op: 'moveTo', ...place, last: place.index, into });
}

/** A number is one of the scenario's own steps. */
export function retarget(at: Place | number, selector: Selector): void {
  afterDraft((shift) => {
    const place = shift(typeof at === 'number' ? { list: OWN_STEPS, index: at } : at);
    const step = stepIn(place);
    if (step) edit({ op: 'replace', ...place, step: withMainSelector(step, selector) });
  });
}

/** In place of the open form for a new step, else after the selected step. Null for the end of the steps. */
function placeFor(step: Step): Place | null {
  const { selectedPlace: selected, stepForm: form } = useView.getState();
  const next = selected && stepIn(selected) ? { ...selected, index: selected.index + 1 } : null;
  const place = form?.op === 'insert' ? { list: form.list, index: form.index } : next;
  return place?.list[0] === 'expect' && (!step.assert || step.target) ? null : place;
}

/** While recording, it goes where the recorder stands. */
export function addStep(offered: Step): void {
  afterDraft(() => insertStep(offered));
}

function insertStep(offered: Step): void {
  const { app } = useStudio.getState();
  const step = withTarget(offered, app.status === 'live' ? app.party : undefined);
  const place = placeFor(step);
  act(async () => {
    if (useStudio.getState().recording) return api.editing.add({ step });
    await api.editing.edit({
      op: 'insert',
      ...(place ?? { index: stepsIn(OWN_STEPS).length }),
      step,
    });
    if (place) selectPlace(place);
  });
}

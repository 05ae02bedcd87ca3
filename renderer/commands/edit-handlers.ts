import type { Section } from '../../core/language/scenario/editing/edit.ts';
import { mayBecomeColumn, mayBecomeUnique } from '../../core/language/scenario/editing/mentions.ts';
import type { Place } from '../../core/language/scenario/editing/places.ts';
import { type Step, stepSelectors } from '../../core/language/steps/step.ts';
import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { setMode } from '../inspector/store.ts';
import { act } from '../state/calls.ts';
import { isLive, isRunning } from '../state/studio.ts';
import { type DialogName, openDialog, useView } from '../state/view.ts';
import { duplicateStep, moveInto, moveStep, openStepForm, removeStep } from '../steps/actions.ts';
import { openComponent } from '../steps/open-component.ts';
import { OWN_STEPS, stepIn, stepsIn } from '../steps/places.ts';
import { isTyping } from './file-handlers.ts';
import { type Handler, hasSoundFlow, isEditable, opens } from './handler.ts';

type Fits = (subject: Place & { step: Step }, state: StudioState) => boolean;

/** A command on the selected step, in whichever list it is. */
function onPlace(
  run: (place: Place) => void,
  fits: Fits = () => true,
  isReady = isEditable,
): Handler {
  return {
    enabled(state) {
      const place = useView.getState().selectedPlace;
      const step = stepIn(place);
      return isReady(state) && !!place && !!step && fits({ ...place, step }, state);
    },
    run() {
      const place = useView.getState().selectedPlace;
      if (place) run(place);
    },
  };
}

/** These also work while recording, as the value has often just been typed. */
function onTypedStep(dialog: DialogName, fits: Fits): Handler {
  return onPlace(
    () => openDialog(dialog),
    (subject, state) => subject.list[0] !== 'components' && fits(subject, state),
    (state) => !isRunning(state),
  );
}

const isScenarioStep: Fits = ({ list }, state) =>
  parsedFlow(state).scenario !== undefined && list[0] !== 'expect' && list[0] !== 'components';

function movesInto(section: Section): Handler {
  return onPlace(
    (place) => moveInto(place, section),
    (subject, state) =>
      isScenarioStep(subject, state) && (subject.list[0] !== section || subject.list.length > 3),
  );
}

export const EDIT_HANDLERS = {
  'edit.undo': {
    enabled: (state) => !isRunning(state) && (!!state.flow?.canUndo || isTyping()),
    run: () => act(() => api.editing.undo()),
  },
  'edit.redo': {
    enabled: (state) => !isRunning(state) && !!state.flow?.canRedo,
    run: () => act(() => api.editing.redo()),
  },
  'flow.rename': opens('rename', hasSoundFlow),
  'step.add': {
    enabled: isEditable,
    run() {
      const { list = OWN_STEPS, index = Infinity } = useView.getState().selectedPlace ?? {};
      openStepForm({ op: 'insert', list, index: Math.min(index + 1, stepsIn(list).length) });
    },
  },
  'step.edit': onPlace((place) => openStepForm({ op: 'replace', ...place })),
  'step.repick': onPlace(
    () => setMode('repick'),
    ({ step }, state) => isLive(state) && stepSelectors(step).length > 0,
  ),
  'step.duplicate': onPlace(duplicateStep),
  'step.moveUp': onPlace(
    (place) => moveStep(place, place.index - 1),
    ({ index }) => index > 0,
  ),
  'step.moveDown': onPlace(
    (place) => moveStep(place, place.index + 1),
    ({ list, index }) => index < stepsIn(list).length - 1,
  ),
  'step.toSetup': movesInto('setup'),
  'step.toSteps': movesInto('steps'),
  'step.toCleanup': movesInto('cleanup'),
  'step.openComponent': onPlace(
    (place) => openComponent(stepIn(place)?.use?.component ?? ''),
    ({ step }) => step.use !== undefined,
  ),
  'step.makeUnique': onTypedStep('unique', ({ step }) => mayBecomeUnique(step)),
  'step.toColumn': onTypedStep(
    'column',
    (subject, state) => mayBecomeColumn(subject.step) && isScenarioStep(subject, state),
  ),
  'step.extract': onPlace(() => openDialog('component'), isScenarioStep),
  'step.remove': onPlace(removeStep),
} satisfies Record<string, Handler>;

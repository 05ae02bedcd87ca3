import { literalOf } from '../../core/language/scenario/editing/refactor.ts';
import { type Step, stepSelectors } from '../../core/language/steps/step.ts';
import { api } from '../host/host.ts';
import { setMode } from '../inspector/store.ts';
import { act } from '../state/calls.ts';
import { isLive, isRunning } from '../state/studio.ts';
import { openDialog, useView } from '../state/view.ts';
import { duplicateStep, moveStep, removeStep, stepAt, stepCount } from '../steps/actions.ts';
import { isTyping } from './file-handlers.ts';
import { type Handler, hasSoundFlow, onStep, opens } from './handler.ts';

function openStepForm(op: 'insert' | 'replace', index: number): void {
  useView.setState({ page: 'flow', editor: 'steps', stepForm: { op, index } });
}

/** These also work while recording, as the value has often just been typed. */
function onTypedStep(
  run: (index: number) => void,
  fits: (step: Step) => boolean = () => true,
): Handler {
  return {
    enabled(state) {
      const step = stepAt(useView.getState().selectedStep);
      return !isRunning(state) && step !== undefined && literalOf(step) !== undefined && fits(step);
    },
    run: () => run(useView.getState().selectedStep ?? 0),
  };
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
    enabled: hasSoundFlow,
    run() {
      const after = useView.getState().selectedStep ?? Infinity;
      openStepForm('insert', Math.min(after + 1, stepCount()));
    },
  },
  'step.edit': onStep((index) => openStepForm('replace', index)),
  'step.repick': onStep(
    () => setMode('repick'),
    (index, state) => isLive(state) && stepSelectors(stepAt(index)!).length > 0,
  ),
  'step.duplicate': onStep(duplicateStep),
  'step.moveUp': onStep(
    (index) => moveStep(index, index - 1),
    (index) => index > 0,
  ),
  'step.moveDown': onStep(
    (index) => moveStep(index, index + 1),
    (index) => index < stepCount() - 1,
  ),
  'step.makeUnique': onTypedStep(
    (index) => act(() => api.editing.makeUnique({ index })),
    (step) => !step.selectOption,
  ),
  'step.toColumn': onTypedStep(() => openDialog('column')),
  'step.extract': onStep(() => openDialog('component')),
  'step.remove': onStep(removeStep),
} satisfies Record<string, Handler>;

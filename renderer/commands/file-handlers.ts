import { chooseProject, saveFlow } from '../flow/actions.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { isBusy } from '../state/studio.ts';
import { openDialog, useView } from '../state/view.ts';
import { forgetTyped, useTyped } from '../yaml/typed.ts';
import { type Handler, hasIdleFlow } from './handler.ts';

export const isTyping = (): boolean => useTyped.getState().text !== null;

export const FILE_HANDLERS = {
  'flow.new': {
    enabled: (state) => !isBusy(state),
    run({ flow }) {
      useView.setState({ page: 'flow' });
      if (flow) act(() => api.flow.close());
    },
  },
  'project.open': { enabled: (state) => !isBusy(state), run: chooseProject },
  'project.demo': {
    enabled: (state) => !isBusy(state),
    run: () => act(() => api.project.openDemo()),
  },
  'flow.save': {
    enabled: ({ flow }) => !!flow && (flow.dirty || flow.isNew || isTyping()),
    run: ({ flow }) => (flow?.isNew ? openDialog('save') : act(saveFlow)),
  },
  'flow.revert': {
    enabled: (state) =>
      hasIdleFlow(state) && !state.flow?.isNew && (!!state.flow?.dirty || isTyping()),
    run() {
      forgetTyped();
      act(() => api.editing.revert());
    },
  },
  'flow.export': { enabled: ({ project }) => !!project, run: () => openDialog('export') },
  'team.open': { run: () => openDialog('team') },
  'runs.import': { enabled: ({ project }) => !!project, run: () => openDialog('import') },
  'inspect.dump': { enabled: (state) => !isBusy(state), run: () => openDialog('dump') },
  'target.edit': {
    enabled: (state) => !!state.project?.target && !isBusy(state),
    run: () => openDialog('editTarget'),
  },
  'target.add': {
    enabled: (state) => !!state.project && !isBusy(state),
    run: () => openDialog('addTarget'),
  },
} satisfies Record<string, Handler>;

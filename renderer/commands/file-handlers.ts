import { PANES } from '../features.ts';
import { chooseProject, saveFlow } from '../flow/actions.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { isBusy } from '../state/studio.ts';
import { openDialog, useView } from '../state/view.ts';
import { discardDraft, hasDraft } from '../steps/draft.ts';
import { forgetTyped, useTyped } from '../yaml/typed.ts';
import { type Handler, hasIdleFlow, hasIdleTarget, hasProject, isIdle, opens } from './handler.ts';

export const isTyping = (): boolean => useTyped.getState().text !== null || hasDraft();

export const FILE_HANDLERS = {
  'flow.new': {
    enabled: isIdle,
    run({ flow }) {
      useView.setState({ page: 'flow' });
      if (flow) act(() => api.flow.close());
    },
  },
  'project.open': { enabled: isIdle, run: chooseProject },
  'project.demo': {
    enabled: isIdle,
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
      discardDraft();
      act(() => api.editing.revert());
    },
  },
  'flow.export': opens('export', hasProject),
  'flow.import': opens('importTests', (state) => isIdle(state) && !!PANES.ImportTestsDialog),
  'team.open': opens('team'),
  'runs.import': opens('import', hasProject),
  'inspect.dump': opens('dump', isIdle),
  'target.edit': opens('editTarget', hasIdleTarget),
  'target.add': opens('addTarget', (state) => !!state.project && !isBusy(state)),
} satisfies Record<string, Handler>;

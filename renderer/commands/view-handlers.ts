import { openDialog, useView } from '../state/view.ts';
import type { Handler } from './handler.ts';
import { PANES } from '../features.ts';

function focusNextPane(): void {
  const panes = [...document.querySelectorAll<HTMLElement>('[data-pane]')];
  const current = panes.findIndex((pane) => pane.contains(document.activeElement));
  const next = panes[(current + 1) % panes.length];
  const entry =
    next?.querySelector<HTMLElement>('[data-pane-entry]') ??
    next?.querySelector<HTMLElement>('input, button:enabled');
  entry?.focus();
}

function showEditor(editor: 'steps' | 'yaml'): Handler {
  return { run: () => useView.setState({ page: 'flow', editor }) };
}

export const VIEW_HANDLERS = {
  'view.palette': { run: () => openDialog('palette') },
  'view.steps': showEditor('steps'),
  'view.yaml': showEditor('yaml'),
  'view.runs': {
    enabled: ({ project }) => !!project,
    run: () => useView.setState({ page: 'runs' }),
  },
  'view.flaky': {
    enabled: ({ project }) => !!project,
    run: () => useView.setState({ page: 'flaky' }),
  },
  'view.map': {
    enabled: ({ project }) => !!project,
    run: () => useView.setState({ page: 'map' }),
  },
  'view.operations': {
    enabled: ({ project }) => !!project && !!PANES.ApiPage,
    run: () => useView.setState({ page: 'api' }),
  },
  'view.nextPane': { run: focusNextPane },
} satisfies Record<string, Handler>;

import { useView } from '../state/view.ts';
import { type Handler, hasProject, opens } from './handler.ts';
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

function showPage(page: 'runs' | 'flaky' | 'map' | 'api', enabled = hasProject): Handler {
  return { enabled, run: () => useView.setState({ page }) };
}

export const VIEW_HANDLERS = {
  'view.palette': opens('palette'),
  'view.steps': showEditor('steps'),
  'view.yaml': showEditor('yaml'),
  'view.runs': showPage('runs'),
  'view.flaky': showPage('flaky'),
  'view.map': showPage('map'),
  'view.operations': showPage('api', ({ project }) => !!project && !!PANES.ApiPage),
  'view.nextPane': { run: focusNextPane },
} satisfies Record<string, Handler>;

import { takeKeys } from '../mirror/keyboard.ts';
import { showEditor, useView } from '../state/view.ts';
import { type Handler, hasProject, opens } from './handler.ts';
import { PANES } from '../features.ts';

function focusNextPane(): void {
  const panes = [...document.querySelectorAll<HTMLElement>('[data-pane]')].filter((pane) =>
    pane.checkVisibility({ visibilityProperty: true }),
  );
  const current = panes.findIndex((pane) => pane.contains(document.activeElement));
  const next = panes[(current + 1) % panes.length];
  const entry =
    next?.querySelector<HTMLElement>('[data-pane-entry]') ??
    next?.querySelector<HTMLElement>('input, button:enabled');
  entry?.focus();
}

/** Turns it on from another page, and otherwise on or off. */
function togglesMirror(key: 'isMirrorAlone' | 'isFullSize'): Handler {
  return {
    enabled: ({ flow }) => flow !== null,
    run() {
      useView.setState((view) => ({ page: 'flow', [key]: view.page !== 'flow' || !view[key] }));
      takeKeys();
    },
  };
}

function showPage(page: 'runs' | 'flaky' | 'map' | 'api', enabled = hasProject): Handler {
  return { enabled, run: () => useView.setState({ page }) };
}

export const VIEW_HANDLERS = {
  'view.palette': opens('palette'),
  'view.steps': { run: () => showEditor('steps') },
  'view.yaml': { run: () => showEditor('yaml') },
  'view.runs': showPage('runs'),
  'view.flaky': showPage('flaky'),
  'view.map': showPage('map'),
  'view.operations': showPage('api', ({ project }) => !!project && !!PANES.ApiPage),
  'view.mirrorAlone': togglesMirror('isMirrorAlone'),
  'view.fullSize': togglesMirror('isFullSize'),
  'view.nextPane': { run: focusNextPane },
} satisfies Record<string, Handler>;

import './zod-config.ts';
import './ui/theme.css';
import './ui/controls.css';
import './ui/overlays.css';
import { createRoot } from 'react-dom/client';
import { listenForShortcuts } from './commands/shortcuts.ts';
import { isTeam } from './host/host.ts';
import { keepInspectorFresh } from './inspector/refresh.ts';
import { keepCheckFresh } from './lab/last-check.ts';
import { App } from './shell/App.tsx';
import { followEvents } from './shell/events.ts';
import { Halted } from './shell/Halted.tsx';
import { faultOf } from './state/notices.ts';

if (!isTeam) {
  void followEvents();
  listenForShortcuts();
  keepInspectorFresh();
  keepCheckFresh();
}

const root = createRoot(document.getElementById('root')!, {
  onUncaughtError(error) {
    reportError(error);
    const fault = {
      ...faultOf(error),
      remedy: 'reload the window; the flow and the app stay open',
    };
    root.render(<Halted title="The window could not be drawn" fault={fault} />);
  },
});
if (isTeam) void import('./team/TeamApp.tsx').then(({ TeamApp }) => root.render(<TeamApp />));
else root.render(<App />);

import './zod-config.ts';
import './ui/theme.css';
import './ui/controls.css';
import './ui/overlays.css';
import { createRoot } from 'react-dom/client';
import { listenForShortcuts } from './commands/shortcuts.ts';
import { keepInspectorFresh } from './inspector/refresh.ts';
import { App } from './shell/App.tsx';
import { followEvents } from './shell/events.ts';

void followEvents();
listenForShortcuts();
keepInspectorFresh();
createRoot(document.getElementById('root')!).render(<App />);

import path from 'node:path';
import { BrowserWindow, nativeTheme, screen } from 'electron';
import { z } from 'zod';
import { PACKAGE_ROOT } from '../core/base/package-root.ts';
import { readUserData, writeUserData } from '../core/services/studio/user-data.ts';

const STATE_FILE = 'window.json';
const windowState = z.object({
  bounds: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
  isMaximized: z.boolean(),
});

export async function openWindow(): Promise<BrowserWindow> {
  const saved = readUserData(STATE_FILE, windowState);
  const window = new BrowserWindow({
    ...fitToDisplay(saved?.bounds),
    minWidth: 1000,
    minHeight: 640,
    title: 'Reins',
    icon: path.join(PACKAGE_ROOT, 'resources', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17171a' : '#ffffff',
    webPreferences: {
      preload: path.join(PACKAGE_ROOT, 'out', 'preload', 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      spellcheck: false,
    },
  });
  if (saved?.isMaximized) window.maximize();
  window.on('close', () =>
    writeUserData(STATE_FILE, {
      bounds: window.getNormalBounds(),
      isMaximized: window.isMaximized(),
    }),
  );
  // Quitting does not wait for what the page stored as it closed.
  const { session } = window.webContents;
  window.on('closed', () => session.flushStorageData());
  // The window shows the Studio and nothing else, whatever is dropped on it or linked from it.
  window.webContents.on('will-navigate', (event) => {
    if (event.url !== window.webContents.getURL()) event.preventDefault();
  });
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  await window.loadFile(path.join(PACKAGE_ROOT, 'out', 'renderer', 'index.html'));
  return window;
}

export function showsStudio({ webContents }: BrowserWindow): boolean {
  return webContents.getURL().startsWith('file:');
}

/** Its pages come from elsewhere, so it has no way to the Studio, and a session of its own. */
export async function openServerWindow(url: string): Promise<void> {
  const webPreferences = { partition: 'persist:team', sandbox: true, spellcheck: false };
  const window = new BrowserWindow({
    ...fitToDisplay(undefined),
    autoHideMenuBar: true,
    webPreferences,
  });
  window.webContents.session.setPermissionRequestHandler((_page, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  );
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  await window.loadURL(url);
}

/** The display that the window was on may be gone. */
function fitToDisplay(saved: Electron.Rectangle | undefined): Partial<Electron.Rectangle> {
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min(saved?.width ?? 1440, area.width);
  const height = Math.min(saved?.height ?? 900, area.height);
  if (!saved) return { width, height };
  const x = Math.min(Math.max(saved.x, area.x), area.x + area.width - width);
  const y = Math.min(Math.max(saved.y, area.y), area.y + area.height - height);
  return { x, y, width, height };
}

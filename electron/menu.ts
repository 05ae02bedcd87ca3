import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { type Command, COMMANDS } from '../core/services/studio/calls/commands.ts';
import { showsStudio } from './window.ts';

type Item = MenuItemConstructorOptions;

const isMac = process.platform === 'darwin';

const SYSTEM_ITEMS: Record<Command['menu'], Item['role'][]> = {
  File: [isMac ? 'close' : 'quit'],
  Edit: ['cut', 'copy', 'paste', 'selectAll'],
  Record: [],
  Run: [],
  View: ['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'],
};

/** `onInstallCli` is given where the app has a command line of its own. */
export function buildMenu(
  onCommand: (id: string, isByKey: boolean) => void,
  onInstallCli?: () => void,
): Menu {
  const commands: readonly Command[] = COMMANDS;
  const menus = Object.entries(SYSTEM_ITEMS).map(([label, roles]): Item => {
    const own = commands
      .filter(({ menu }) => menu === label)
      .map(({ id, title, shortcut }): Item => ({
        label: title,
        accelerator: shortcut,
        // The page handles the shortcut, as only it knows when a key belongs to the app under test.
        // macOS ignores this, and hands the menu each shortcut that the page has not taken.
        registerAccelerator: false,
        click(_item, window, { triggeredByAccelerator: isByKey = false }) {
          const isForeign = window instanceof BrowserWindow && !showsStudio(window);
          if (isForeign && id === 'edit.undo') window.webContents.undo();
          else if (isForeign && id === 'edit.redo') window.webContents.redo();
          else if (!(isForeign && isByKey && shortcut)) onCommand(id, isByKey);
        },
      }));
    const system: Item[] =
      roles.length > 0 ? [{ type: 'separator' }, ...roles.map((role) => ({ role }))] : [];
    if (label === 'File' && onInstallCli)
      own.push({ id: 'install-cli', label: 'Put reins on the PATH', click: onInstallCli });
    return { label, submenu: [...own, ...system] };
  });
  return Menu.buildFromTemplate(
    isMac ? [{ role: 'appMenu' }, ...menus, { role: 'windowMenu' }] : menus,
  );
}

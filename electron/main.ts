import path from 'node:path';
import { RPCHandler } from '@orpc/server/message-port';
import { app, BrowserWindow, dialog, ipcMain, Menu } from 'electron';
import { explainError } from '../core/base/errors.ts';
import { putCliOnPath } from '../core/hosts/studio/cli-on-path.ts';
import { studioHome } from '../core/services/studio/locations.ts';
import { PACKAGE_ROOT } from '../core/base/package-root.ts';
import { createRouter } from '../core/hosts/studio/router.ts';
import { startPlace } from '../core/hosts/studio/start-place.ts';
import { Studio } from '../core/hosts/studio/studio.ts';
import { systemKeychain } from './keychain.ts';
import { buildMenu } from './menu.ts';
import { adoptShellEnvironment } from './shell-environment.ts';
import { openServerWindow, openWindow } from './window.ts';
import { loadFeatures } from '../core/hosts/features.ts';

interface Invocation {
  argument: string | undefined;
  cwd: string;
}

function invocation(): Invocation {
  const words = process.argv.slice(1).filter((word) => word === '--demo' || !word.startsWith('-'));
  // Unpackaged, the first word is the app itself.
  const [first] = words;
  const namesApp =
    first !== undefined && process.defaultApp && path.resolve(first).startsWith(PACKAGE_ROOT);
  return { argument: words[namesApp ? 1 : 0], cwd: process.cwd() };
}

async function start(): Promise<void> {
  await Promise.all([app.whenReady(), loadFeatures(), adoptShellEnvironment()]);
  const studio = new Studio({
    kind: 'electron',
    keychain: systemKeychain(),
    openServer: openServerWindow,
    chooseFolder: async () =>
      (await dialog.showOpenDialog({ properties: ['openDirectory', 'createDirectory'] }))
        .filePaths[0],
  });
  const goTo = async ({ argument, cwd }: Invocation): Promise<void> =>
    studio.goTo(startPlace(argument, cwd));

  const handler = new RPCHandler(createRouter(studio));
  ipcMain.on('reins:connect', ({ ports: [port], sender, senderFrame }) => {
    if (!port || senderFrame !== sender.mainFrame) return;
    handler.upgrade(port);
    port.start();
  });
  const installCli = (): void =>
    void putCliOnPath(path.join(process.resourcesPath, 'bin')).then(
      (message) => studio.store.inform(message),
      studio.store.report,
    );
  Menu.setApplicationMenu(
    buildMenu(
      (id, isByKey) => studio.store.emit({ type: 'command', id, isByKey }),
      app.isPackaged ? installCli : undefined,
    ),
  );

  app.on('second-instance', (_event, _argv, _cwd, other) => {
    const [window] = BrowserWindow.getAllWindows();
    if (window?.isMinimized()) window.restore();
    window?.focus();
    goTo(other as Invocation).catch(studio.store.report);
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void studio.close().finally(() => app.exit());
  });

  // Starting a browser while the GPU process is still finding its feet can leave the window unpainted.
  await openWindow();
  const refusal = await goTo(invocation()).catch((error: unknown) => explainError(error));
  if (refusal) dialog.showErrorBox('Reins could not open that', refusal);
}

app.setPath('userData', path.join(studioHome(), 'electron'));
if (app.requestSingleInstanceLock(invocation())) {
  start().catch((error: unknown) => {
    dialog.showErrorBox('Reins could not start', explainError(error));
    app.exit(1);
  });
} else {
  app.quit();
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright';

const COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/** The browser that `REINS_BROWSER_PATH` names, else an installed one, else Playwright's own. */
export function findBrowser(): string | undefined {
  const { REINS_BROWSER_PATH, PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (REINS_BROWSER_PATH) return REINS_BROWSER_PATH;
  const folders = [...PATH.split(path.delimiter), '/usr/bin', '/snap/bin'].filter(Boolean);
  const programFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA];
  return [
    ...COMMANDS.flatMap((command) => folders.map((folder) => path.join(folder, command))),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...WINDOWS_PROGRAMS.flatMap((program) =>
      programFolders.flatMap((folder) => (folder ? path.join(folder, program) : [])),
    ),
    chromium.executablePath(),
  ].find(existsSync);
}

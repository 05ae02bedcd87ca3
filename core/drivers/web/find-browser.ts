import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Engine } from '../../language/scenario/settings.ts';

interface Install {
  commands: string[];
  mac: string;
  windows: string;
}

const CHROME: Install = {
  commands: ['google-chrome', 'google-chrome-stable'],
  mac: 'Google Chrome.app/Contents/MacOS/Google Chrome',
  windows: 'Google/Chrome/Application/chrome.exe',
};
const CHROMIUM: Install = {
  commands: ['chromium', 'chromium-browser'],
  mac: 'Chromium.app/Contents/MacOS/Chromium',
  windows: 'Chromium/Application/chrome.exe',
};
const EDGE: Install = {
  commands: ['microsoft-edge'],
  mac: 'Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
  windows: 'Microsoft/Edge/Application/msedge.exe',
};
const FIREFOX: Install = {
  commands: ['firefox', 'firefox-esr'],
  mac: 'Firefox.app/Contents/MacOS/firefox',
  windows: 'Mozilla Firefox/firefox.exe',
};

const SHELL_COMMANDS = ['chromium-headless-shell', 'chrome-headless-shell'];

function commandPlaces(commands: string[]): string[] {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), '/usr/bin', '/snap/bin'];
  return commands.flatMap((command) =>
    folders.filter(Boolean).map((folder) => path.join(folder, command)),
  );
}

function placesOf({ commands, mac, windows }: Install): string[] {
  const { PROGRAMFILES, LOCALAPPDATA } = process.env;
  const programFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA];
  return [
    ...commandPlaces(commands),
    `/Applications/${mac}`,
    ...programFolders.flatMap((folder) => (folder ? path.join(folder, windows) : [])),
  ];
}

/** `chromium` is the browser that `REINS_BROWSER_PATH` names, else any installed one that is built on it. */
export async function findBrowser(engine: Engine = 'chromium'): Promise<string | undefined> {
  if (engine === 'chromium' && process.env.REINS_BROWSER_PATH)
    return process.env.REINS_BROWSER_PATH;
  const installs = {
    chromium: [CHROME, CHROMIUM, EDGE],
    chrome: [CHROME],
    edge: [EDGE],
    firefox: [FIREFOX],
    webkit: [],
  };
  const installed = installs[engine].flatMap(placesOf).find(existsSync);
  if (engine === 'chrome' || engine === 'edge' || (engine === 'chromium' && installed))
    return installed;
  const downloaded = (await import('playwright'))[engine].executablePath();
  return existsSync(downloaded) ? downloaded : installed;
}

/** Chromium without its windows, which starts a page in half the time. */
export async function findHeadlessShell(): Promise<string | undefined> {
  const installed = commandPlaces(SHELL_COMMANDS).find(existsSync);
  if (installed) return installed;
  // Playwright does not say where its own is, but keeps it beside its Chromium.
  const full = (await import('playwright')).chromium.executablePath();
  const [, cache, revision] = /^(.*)chromium-(\d+)[\\/]/.exec(full) ?? [];
  const folder = `${cache}chromium_headless_shell-${revision}`;
  if (!existsSync(folder)) return undefined;
  const names = ['chrome-headless-shell', 'chrome-headless-shell.exe'];
  return readdirSync(folder)
    .flatMap((build) => names.map((name) => path.join(folder, build, name)))
    .find(existsSync);
}

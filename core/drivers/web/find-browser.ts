import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium, firefox, webkit } from 'playwright';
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

function placesOf({ commands, mac, windows }: Install): string[] {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  const folders = [...PATH.split(path.delimiter), '/usr/bin', '/snap/bin'].filter(Boolean);
  const programFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA];
  return [
    ...commands.flatMap((command) => folders.map((folder) => path.join(folder, command))),
    `/Applications/${mac}`,
    ...programFolders.flatMap((folder) => (folder ? path.join(folder, windows) : [])),
  ];
}

/** `chromium` is the browser that `REINS_BROWSER_PATH` names, else any installed one that is built on it. */
export function findBrowser(engine: Engine = 'chromium'): string | undefined {
  if (engine === 'chromium' && process.env.REINS_BROWSER_PATH)
    return process.env.REINS_BROWSER_PATH;
  const places = {
    chromium: () => [...[CHROME, CHROMIUM, EDGE].flatMap(placesOf), chromium.executablePath()],
    chrome: () => placesOf(CHROME),
    edge: () => placesOf(EDGE),
    firefox: () => [firefox.executablePath(), ...placesOf(FIREFOX)],
    webkit: () => [webkit.executablePath()],
  };
  return places[engine]().find(existsSync);
}

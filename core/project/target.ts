import path from 'node:path';
import type { Size } from '../language/element/element.ts';
import { UserError } from '../base/errors.ts';
import type { Selector } from '../language/element/selector.ts';
import { locateHooks } from '../language/scenario/hooks.ts';
import { type Hooks, NO_HOOKS } from '../language/scenario/scenario.ts';
import {
  DEFAULT_ID_ATTRIBUTE,
  DEFAULT_VIEWPORT,
  type Engine,
  type Redact,
} from '../language/scenario/settings.ts';
import { requireAddress } from './config/address.ts';
import { type DeviceSettings, deviceSettingsOf, isDevice } from './config/device-settings.ts';
import type { Layer } from './config/layer.ts';
import type { Platform, SettingName, Settings } from './config/settings.ts';
import { SETTINGS_GROUPS } from './added-settings.ts';

export interface BrowserSettings {
  /** With several, each scenario runs on each. */
  engines: Engine[];
  version?: string;
  viewport: Size;
  locale: string;
  timezone: string;
  colorScheme: 'light' | 'dark';
  /** `desktop`, or a device by Playwright's name for it. */
  emulate: string;
  cpuSlowdown: number;
  path?: string;
  headless: boolean;
  /** The debugging address of a browser that is the user's. */
  attach?: string;
}

/** What gets a browser through to a staging site. The values may hold `${secrets.*}`. */
export interface Access {
  headers: Record<string, string>;
  basicAuth?: { username: string; password: string };
  proxy?: { server: string; bypass?: string; username?: string; password?: string };
  ignoreHttpsErrors: boolean;
  certificatePassphrase?: string;
}

export interface ServerSettings {
  cmd: string;
  readyUrl: string;
  readyTimeout: number;
  cwd: string;
  env: Record<string, string>;
}

export interface MailboxSettings {
  url: string;
  headers: Record<string, string>;
  messages: string;
  fields: NonNullable<Settings['services.mailbox.fields']>;
}

/** One app under test, with every layer of its settings applied. */
export interface Target {
  name: string;
  platform: Platform;
  /** The project's folder. */
  root: string;
  /** It need not exist. */
  configFile: string;
  /** That, and the files that it extends. */
  configFiles: string[];
  url: string;
  idAttribute: string;
  idNamespaces: string[];
  startWhen?: Selector;
  browser: BrowserSettings;
  device: DeviceSettings;
  access: Access;
  /** Absolute paths. They are no part of `access`, so that no secret can change where they lead. */
  clientCertificate?: { cert?: string; key?: string; pfx?: string };
  server?: ServerSettings;
  mailbox?: MailboxSettings;
  /** Seconds that an action, a wait or an assertion may wait. */
  timeout: number;
  scenarioTimeout: number;
  /** The environment variables that `${secrets.*}` may name. With no config, any may be named. */
  secrets: string[] | 'any';
  vars: Record<string, string>;
  exclude: string[];
  network: boolean;
  visualCompare: 'exact' | 'pixelmatch';
  /** As written: their components are not yet expanded. */
  hooks: Hooks;
  prelude?: string;
  signIn?: Settings['run.session'];
  keep: 'all' | 'failures';
  capture: string[];
  redact: Redact;
  scenariosDirectory: string;
  /** Without one, it is the folder of that name beside the scenario. */
  directories: { baselines?: string; schemas?: string; goldens?: string };
  notify: NonNullable<Settings['notify']>;
  /** Modules, as written. */
  plugins: string[];
  hosts: string[];
  requires: string[];
  /** The config's other targets, which a scenario's `targets` may name. */
  siblings: Target[];
  /** It came through a team server, so no path may leave its folder. */
  guest?: { mayRunCommands: boolean };
  /** As written. A mistake in it must not keep a test from running. */
  ai: Record<string, unknown>;
  crawl: { avoid: Selector[]; values: Record<string, string> };
  /** The keys under which its own block spells each setting that it gives. */
  spelling: Partial<Record<SettingName, string[]>>;
}

/** The settings that may hold `${secrets.*}`, and are needed to open the app. */
export function openingValues({
  access,
  device,
  platform,
}: Target): { access: Access } & Partial<Pick<DeviceSettings, 'launch' | 'appium'>> {
  return isDevice(platform) ? { access, launch: device.launch, appium: device.appium } : { access };
}

/** The app server starts in `cwd`. */
export function resolveTarget(
  { name, platform, own, merged }: { name: string; platform: Platform; own: Layer; merged: Layer },
  configFile: string,
  cwd: string,
): Target {
  const root = path.dirname(configFile);
  const given = Object.fromEntries([...merged].map(([key, { value }]) => [key, value])) as Settings;
  // Merging has taken out the nulls.
  const map = (value: object = {}): Record<string, string> => value as Record<string, string>;
  const url = given[platform === 'api' ? 'api.url' : 'app.url'] ?? '';
  const [proxy, cmd, mailbox] = [
    given['app.proxy'],
    given['services.server.cmd'],
    given['services.mailbox.url'],
  ];
  const [cert, key, pfx] = (['cert', 'key', 'pfx'] as const).map((part) => {
    const file = given[`app.clientCertificate.${part}`];
    return file && path.resolve(root, file);
  });
  const hook = <Key extends keyof Hooks>(key: Key): Hooks[Key] => {
    const entry = merged.get(`hooks.${key}`);
    return (entry ? locateHooks(entry.source, { [key]: entry.value }, () => entry.at) : NO_HOOKS)[
      key
    ];
  };
  const redact = Object.entries(given).flatMap(([key, value]) =>
    key.startsWith('evidence.redact.') ? [[key.split('.')[2], value]] : [],
  );
  const added = SETTINGS_GROUPS.map((group) => [group.name, group.resolve(given, url, root)]);
  return {
    ...(Object.fromEntries(added) as Target),
    name,
    platform,
    root,
    configFile,
    configFiles: [configFile],
    siblings: [],
    url,
    idAttribute: given['app.idAttribute'] ?? DEFAULT_ID_ATTRIBUTE,
    idNamespaces: given['app.idNamespaces'] ?? [],
    startWhen: given['app.startWhen.exists'],
    browser: {
      engines: [given['runsOn.browser.kind'] ?? 'chromium'].flat(),
      version: given['runsOn.browser.version'],
      viewport: given['runsOn.browser.viewport'] ?? DEFAULT_VIEWPORT,
      locale: given['runsOn.browser.locale'] ?? 'en-US',
      timezone: given['runsOn.browser.timezone'] ?? 'UTC',
      colorScheme: given['runsOn.browser.colorScheme'] ?? 'light',
      emulate: given['runsOn.browser.emulate'] ?? 'desktop',
      cpuSlowdown: given['runsOn.browser.cpuSlowdown'] ?? 1,
      path: given['runsOn.browser.path'],
      headless: given['driver.headless'] ?? true,
      attach: given['driver.attach'],
    },
    device: deviceSettingsOf(given),
    access: {
      headers: map(given['app.headers']),
      basicAuth: given['app.basicAuth'],
      proxy: typeof proxy === 'string' ? { server: proxy } : proxy,
      ignoreHttpsErrors: given['app.ignoreHttpsErrors'] ?? false,
      certificatePassphrase: given['app.clientCertificate.passphrase'],
    },
    clientCertificate: (cert ?? key ?? pfx) ? { cert, key, pfx } : undefined,
    server:
      cmd === undefined
        ? undefined
        : {
            cmd,
            readyUrl: given['services.server.readyUrl'] ?? url,
            readyTimeout: given['services.server.readyTimeout'] ?? 30,
            cwd: path.resolve(cwd, given['services.server.cwd'] ?? '.'),
            env: map(given['services.server.env']),
          },
    mailbox:
      mailbox === undefined
        ? undefined
        : {
            url: mailbox,
            headers: map(given['services.mailbox.headers']),
            messages: given['services.mailbox.messages'] ?? '',
            fields: given['services.mailbox.fields'] ?? {},
          },
    timeout: given['run.timeout'] ?? 5,
    scenarioTimeout: given['run.scenarioTimeout'] ?? 600,
    secrets: [given['run.secrets'] ?? []].flat(),
    vars: map(given['run.vars']),
    exclude: [given['run.exclude'] ?? []].flat(),
    network: given['run.network'] ?? true,
    visualCompare: given['run.visualCompare'] ?? 'exact',
    hooks: { setup: hook('setup'), cleanup: hook('cleanup'), interrupts: hook('interrupts') },
    prelude: given.setup,
    signIn: given['run.session'],
    keep: given['evidence.keep'] ?? 'all',
    capture: [given['evidence.capture'] ?? []].flat(),
    redact: Object.fromEntries(redact) as Redact,
    scenariosDirectory: given['paths.scenarios'] ?? path.join(root, 'scenarios'),
    directories: {
      baselines: given['paths.baselines'],
      schemas: given['paths.schemas'],
      goldens: given['paths.goldens'],
    },
    notify: given.notify ?? [],
    plugins: [given.plugins ?? []].flat(),
    requires: [given.requires ?? []].flat(),
    hosts: [given.hosts ?? []].flat(),
    ai: given.ai ?? {},
    crawl: { avoid: given['crawl.avoid'] ?? [], values: map(given['crawl.values']) },
    spelling: Object.fromEntries([...own].map(([key, { at }]) => [key, at.map(String)])),
  };
}

export function withAddress(target: Target, typed: string | undefined): Target {
  if (!typed) return target;
  if (isDevice(target.platform))
    throw new UserError(`--url needs a web target, and ${target.name} is not one.`);
  const url = requireAddress(typed);
  // The config's server would answer at the config's address, not at this one.
  const isElsewhere = new URL(url).origin !== URL.parse(target.url)?.origin;
  return { ...target, url, server: isElsewhere ? undefined : target.server };
}

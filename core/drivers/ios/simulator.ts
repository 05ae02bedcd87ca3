import path from 'node:path';
import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import { displayPath } from '../../base/files.ts';
import type { UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type { Commands, Device, Finish } from '../device/device.ts';
import { plainName } from '../device/host-tool.ts';
import type { WebView } from '../device/web-view.ts';
import type { DeviceInfo, LogLine, TraceInterval } from '../../engine/driver.ts';
import { type Agent, agentDialect } from './agent.ts';
import { film, followLog, trace } from './captures.ts';
import { freePorts } from '../../base/free-ports.ts';
import { IosScreen } from './ios-screen.ts';
import { kitWebView } from './kit-web-view.ts';
import { simctl, trySimctl } from './simctl.ts';

const PASTEBOARD_BUSY = 60;
const PASTEBOARD_ATTEMPTS = 3;

export async function installApp(udid: string, file: string): Promise<void> {
  await simctl(`install ${displayPath(file)}`, ['install', plainName(udid), path.resolve(file)]);
}

export async function boot({ id, name }: DeviceInfo): Promise<void> {
  await simctl(`boot ${name}`, ['bootstatus', plainName(id), '-b']);
}

export class Simulator extends IosScreen implements Device {
  readonly commands: Commands;
  readonly #agent: Agent;
  #installed: string | undefined;
  #pid = '';
  #kitPort = 0;

  constructor(info: DeviceInfo, agent: Agent) {
    super(info, agent, agentDialect(agent.client));
    this.#agent = agent;
    const run = (doing: string, verb: string, ...args: string[]): Promise<string> =>
      simctl(doing, [verb, info.id, ...args]);
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) => run(`open ${url}`, 'openurl', absoluteUrl(url)),
      setLocation: ({ lat, lon }) =>
        run('set the location', 'location', 'set', `${lat.toFixed(7)},${lon.toFixed(7)}`),
      setClipboard: ({ text }) => this.#copy(text),
      push: ({ payload }) =>
        simctl('deliver the notification', ['push', info.id, this.appId, '-'], {
          input: JSON.stringify(payload),
        }),
      overrideStatusBar: (values) =>
        run(
          'set the status bar',
          'status_bar',
          'override',
          ...Object.entries(values).flatMap(([name, value]) =>
            value === undefined ? [] : [`--${name}`, String(value)],
          ),
        ),
      clearStatusBar: () => run('free the status bar', 'status_bar', 'clear'),
      // A Simulator with no home button ignores a press of one.
      background: () => run('leave the app', 'launch', 'com.apple.springboard'),
      foreground: () => run('return to the app', 'launch', this.appId),
      clearKeychain: () => run('empty the keychain', 'keychain', 'reset'),
    };
  }

  override async prepare(settings: DeviceSettings): Promise<void> {
    const [{ id, name }, { path: bundle, reinstall, erase, permissions }] = [this.info, settings];
    const appId = (this.appId = plainName(settings.appId));
    if (erase && bundle === undefined && !appId.startsWith('com.apple.'))
      throw new UserError(
        `Erasing ${name} would remove ${appId}, and Reins could not install it again.`,
        'name the build in app.path',
      );
    if (erase) {
      await this.#agent.close();
      await trySimctl(['shutdown', id]);
      await simctl(`erase ${name}`, ['erase', id]);
      await boot(this.info);
      await this.#agent.start();
    }
    if (bundle !== undefined && reinstall === 'clean' && !erase)
      await trySimctl(['uninstall', id, appId]);
    if (bundle !== undefined && (reinstall === 'clean' || erase || bundle !== this.#installed))
      await installApp(id, bundle);
    this.#installed = bundle;
    for (const [service, action] of Object.entries(permissions))
      if (action) await simctl(`${action} ${service}`, ['privacy', id, action, service, appId]);
    await super.prepare(settings);
  }

  override async launch({ env, args }: Launch): Promise<void> {
    const [{ id, name }, { appId }] = [this.info, this];
    [this.#kitPort = 0] = await freePorts(1);
    const variables = Object.entries({ ...env, BAJUTSU_WEBVIEW_PORT: String(this.#kitPort) });
    const launched = await simctl(
      `start ${appId}`,
      ['launch', '--terminate-running-process', id, appId, ...args, ...this.localeArguments],
      { env: Object.fromEntries(variables.map(([key, value]) => [`SIMCTL_CHILD_${key}`, value])) },
    ).catch(async (error: unknown) => {
      const { code, stderr } = await trySimctl(['get_app_container', id, appId]);
      if (code === 0 || !/No such file/.test(stderr)) throw error;
      throw new UserError(
        `${appId} is not installed on ${name}.`,
        'install it, or name its .app in app.path',
      );
    });
    this.#pid = /(\d+)\s*$/.exec(launched)?.[1] ?? '';
  }

  override async stop(): Promise<void> {
    await trySimctl(['terminate', this.info.id, this.appId]);
  }

  clipboard(): Promise<string> {
    return simctl('read the clipboard', ['pbpaste', this.info.id], { env: { LC_CTYPE: 'UTF-8' } });
  }

  async webView(host: UiElement): Promise<WebView> {
    return kitWebView(this.#kitPort, host);
  }

  followLog(
    whose: 'all' | 'app',
    onLine: (line: LogLine) => void,
    settings: DeviceSettings,
  ): Promise<Finish<void>> {
    const pid = whose === 'app' ? (): string => this.#pid : undefined;
    return followLog(this.info.id, { predicate: settings.log.predicate, pid }, onLine);
  }

  film(): Promise<Finish<Uint8Array>> {
    return film(this.info.id);
  }

  trace({ log, appId }: DeviceSettings): Promise<Finish<TraceInterval[]>> {
    return trace(this.info.id, log.subsystem ?? appId);
  }

  async #copy(input: string): Promise<void> {
    const command = [
      ['pbcopy', this.info.id],
      { input, env: { LC_CTYPE: 'UTF-8' } },
    ] satisfies Parameters<typeof trySimctl>;
    for (let attempt = 1; attempt < PASTEBOARD_ATTEMPTS; attempt++) {
      const { code } = await trySimctl(...command);
      if (code === 0) return;
      if (code !== PASTEBOARD_BUSY) break;
    }
    await simctl('set the clipboard', ...command);
  }
}

/** Anything else could be read as an option. */
function absoluteUrl(url: string): string {
  if (/^[a-z][a-z\d+.-]*:/i.test(url)) return url;
  throw new UserError(`${JSON.stringify(url)} is not an absolute URL.`);
}

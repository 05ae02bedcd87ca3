import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import type { UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import {
  type Commands,
  type Device,
  type Finish,
  lockedOut,
  type Reading,
} from '../device/device.ts';
import { plainName } from '../device/host-tool.ts';
import { comesTrue } from '../device/polling.ts';
import type { WebView } from '../device/web-view.ts';
import type { DeviceInfo, LogLine } from '../../engine/driver.ts';
import { componentOf, LAUNCHER, launcherIn, MAIN, requireStarted, VIEW } from './activities.ts';
import { type AdbLink, shellLine } from './adb-link.ts';
import { adb, installApk } from './adb-server.ts';
import { AndroidScreen } from './android-screen.ts';
import type { Automator } from './automator.ts';
import { changePermissions } from './permissions.ts';

const VIDEO = '/data/local/tmp/reins.mp4';
const AS_LAUNCHER = ['-a', MAIN, '-c', LAUNCHER];
const WAKE_UP = '224';
const UNLOCK_SECONDS = 3;
const LOG_LINE = /^\d\d-\d\d [\d:.]+ +(\d+) +\d+ ([VDIWEF]) (.*)/;
const LEVELS: Record<string, LogLine['level']> = { E: 'error', F: 'error', W: 'warning' };

/** A phone or an emulator behind adb. */
export class AndroidDevice extends AndroidScreen implements Device {
  readonly shortcoming: string | undefined;
  readonly commands: Commands;
  readonly #link: AdbLink;
  #activity = '';
  #pid = '';
  #installed: string | undefined;

  constructor(info: DeviceInfo, link: AdbLink, automator: Automator, shortcoming?: string) {
    super(info, link.lost, automator);
    this.shortcoming = shortcoming;
    this.#link = link;
    this.commands = {
      ...this.screenCommands,
      openUrl: (url) => this.#startActivity(`open ${url}`, '-a', VIEW, '-d', url, this.appId),
      setLocation: ({ lat, lon }) => this.#setLocation(lat, lon),
    };
  }

  async prepare(settings: DeviceSettings): Promise<void> {
    const [link, { path: apk, reinstall, erase }] = [this.#link, settings];
    const appId = (this.appId = plainName(settings.appId));
    const isClean = apk !== undefined && reinstall === 'clean';
    const isNew = apk !== undefined && apk !== this.#installed;
    if (isNew && isClean) await link.run('pm', 'uninstall', appId);
    if (isNew) await installApk(link.serial, apk);
    this.#installed = apk;

    if (!(await link.output('pm', 'path', appId)).startsWith('package:'))
      throw new UserError(
        `${appId} is not installed on ${this.info.name}.`,
        apk ? 'the package of that APK as app.id' : 'install it, or name its APK in app.path',
      );
    const query = ['cmd', 'package', 'query-activities', '--components', ...AS_LAUNCHER, appId];
    this.#activity = settings.activity
      ? componentOf(appId, settings.activity)
      : launcherIn(await link.output(...query), appId);
    await this.#wake();
    // Clearing the data is as clean as installing again, and much quicker.
    if (erase || (isClean && !isNew)) {
      const cleared = await link.output('pm', 'clear', appId);
      if (cleared !== 'Success')
        throw new UserError(`Cannot clear the data of ${appId}: ${cleared.split('\n')[0]}`);
    }
    await changePermissions(settings, Number(this.info.version), (action, name) =>
      link.quietly(`${action} ${name}`, 'pm', action, appId, name),
    );
  }

  async launch({ env }: Launch): Promise<void> {
    await this.stop();
    const extras = Object.entries(env).flatMap(([name, value]) => ['--es', name, value]);
    await this.#startActivity(
      `start ${this.appId}`,
      '-W',
      ...AS_LAUNCHER,
      '-n',
      this.#activity,
      ...extras,
    );
    this.#pid = await this.#currentPid();
  }

  async stop(): Promise<void> {
    await this.#link.run('am', 'force-stop', this.appId);
  }

  async endOfApp({ owner, screen }: Reading): Promise<string | undefined> {
    if (owner === this.appId) return undefined;
    if (await this.#isLocked()) return lockedOut(this.info);
    const shows = (id: string): boolean =>
      screen.elements.some(({ identifier }) => identifier === id);
    if (shows('aerr_wait')) return 'Android says that an app is not responding.';
    // The process lives on while the dialog about its crash shows.
    const hasDialog = shows('aerr_close') || shows('aerr_restart');
    const pid = await this.#currentPid();
    if (pid !== '' && !hasDialog) return void (this.#pid = pid);
    const log = await this.#link.output('logcat', '-b', 'crash', '-d', '-v', 'raw');
    const report = log.slice(
      Math.max(log.lastIndexOf(`Process: ${this.appId}, PID: ${this.#pid}`), 0),
    );
    const cause = report.startsWith(`Process: ${this.appId}, `)
      ? report.split('\n')[1]?.trim()
      : undefined;
    if (cause) return `The app crashed: ${cause}`;
    return pid === '' ? 'The app has crashed, or was ended.' : undefined;
  }

  expose(port: number): Promise<Finish<void>> {
    return this.#link.reverse(port);
  }

  async webView(host: UiElement, patience: number): Promise<WebView> {
    return (await import('./web-view.ts')).openWebView(
      this.#link,
      await this.#currentPid(),
      host,
      patience,
    );
  }

  async followLog(whose: 'all' | 'app', onLine: (line: LogLine) => void): Promise<Finish<void>> {
    const command = shellLine([
      'logcat',
      '-b',
      'main,system,crash,events',
      '-v',
      'threadtime',
      '-T',
      '1',
    ]);
    const logcat = await this.#link.start(command, (line) => {
      const [, pid, priority = '', text] = LOG_LINE.exec(line) ?? [];
      if (text !== undefined && (whose === 'all' || pid === this.#pid))
        onLine({ level: LEVELS[priority] ?? 'info', text });
    });
    return () => logcat.kill();
  }

  async film(): Promise<Finish<Uint8Array> | undefined> {
    // Before Android 14 it stops after three minutes, so the video is made of the mirror's frames.
    if (Number(this.info.version) < 34) return undefined;
    const link = this.#link;
    const printed: string[] = [];
    await link.run('rm', '-f', VIDEO);
    const recorder = await link.start(
      shellLine(['screenrecord', '--time-limit', '0', VIDEO]),
      (line) => printed.push(line),
    );
    return async () => {
      // Only on this signal does it finish the file.
      await link.run('pkill', '-INT', 'screenrecord');
      await recorder.ended;
      const { code, stdout } = await link.run('cat', VIDEO);
      await link.run('rm', '-f', VIDEO);
      if (code !== 0 || stdout.length === 0)
        throw new Error(`screenrecord failed: ${printed[0] ?? 'it wrote no file'}`);
      return stdout;
    };
  }

  async close(): Promise<void> {
    await this.automator.close();
    await this.#link.close();
  }

  async #currentPid(): Promise<string> {
    return (await this.#link.output('pidof', this.appId)).split(' ')[0] ?? '';
  }

  async #isLocked(): Promise<boolean> {
    const policy = await this.#link.output('dumpsys', 'window', 'policy');
    return /KeyguardServiceDelegate\s+showing=true/.test(policy);
  }

  /** Only a lock that asks for no PIN gives way. */
  async #wake(): Promise<void> {
    await this.#link.run('input', 'keyevent', WAKE_UP);
    if (!(await this.#isLocked())) return;
    await this.#link.run('wm', 'dismiss-keyguard');
    if (!(await comesTrue(UNLOCK_SECONDS, async () => !(await this.#isLocked()))))
      throw new UserError(lockedOut(this.info));
  }

  async #startActivity(doing: string, ...words: string[]): Promise<void> {
    const { code, output } = await this.#link.run('am', 'start', ...words);
    requireStarted(doing, output, code);
  }

  async #setLocation(lat: number, lon: number): Promise<void> {
    const { serial } = this.#link;
    if (!serial.startsWith('emulator-'))
      throw new UserError(`setLocation needs an emulator, which ${this.info.name} is not.`);
    const { code, stdout, stderr } = await adb(
      '-s',
      serial,
      'emu',
      'geo',
      'fix',
      lon.toFixed(7),
      lat.toFixed(7),
    );
    if (code !== 0 || /^KO/m.test(stdout))
      throw new UserError(`Cannot set the location: ${`${stdout}${stderr}`.trim()}`);
  }
}

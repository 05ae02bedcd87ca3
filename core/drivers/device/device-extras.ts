import type { Target } from '../../project/target.ts';
import type { UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type {
  DeviceCommands,
  Orientation,
  SystemAlert,
} from '../../language/steps/device-control.ts';
import type { DeviceAccess, DeviceInfo, DriverEvent, TraceInterval } from '../../engine/driver.ts';
import type { Device, Finish, Reading } from './device.ts';
import { comesTrue } from './polling.ts';
import type { ScreenReader } from './screen-reader.ts';

const LONGEST_TURN = 5;

/** What one driver does to its device besides input, and undoes when it closes. */
export class DeviceExtras implements DeviceAccess {
  readonly info: DeviceInfo;
  readonly #device: Device;
  readonly #target: Target;
  readonly #reader: ScreenReader;
  readonly #emit: (event: DriverEvent) => void;
  readonly #undo = new Map<string, () => Promise<unknown>>();

  constructor(
    device: Device,
    target: Target,
    reader: ScreenReader,
    emit: (event: DriverEvent) => void,
  ) {
    this.info = device.info;
    this.#device = device;
    this.#target = target;
    this.#reader = reader;
    this.#emit = emit;
  }

  async send<Name extends keyof DeviceCommands>(
    name: Name,
    args: DeviceCommands[Name],
  ): Promise<void> {
    const device = this.#device;
    const { commands } = device;
    const command = commands[name];
    if (!command)
      throw new UserError(`${name} is not possible on ${this.info.name}, as Reins reaches it.`);
    if (name === 'setOrientation' && !this.#undo.has(name)) {
      const first = await device.orientation();
      this.#undo.set(name, async () => commands.setOrientation?.(first));
    }
    if (name === 'overrideStatusBar')
      this.#undo.set(name, async () => commands.clearStatusBar?.({}));
    await command(args).finally(() => this.#reader.noteInput());
    if (name === 'setOrientation') await this.#awaitTurn(args as Orientation);
  }

  async foreground(): Promise<string> {
    return (await this.#reader.recent()).owner;
  }

  clipboard(): Promise<string> {
    return this.#device.clipboard();
  }

  async systemAlert(): Promise<SystemAlert | undefined> {
    const alert = await this.#device.systemAlert?.();
    if (!alert) return undefined;
    // The same commands answer for the app's own alerts, which are in its tree.
    const { screen } = await this.#reader.read();
    return screen.elements.some(({ role }) => role === 'dialog') ? undefined : alert;
  }

  async enterWebView(host: UiElement | undefined): Promise<void> {
    const reader = this.#reader;
    reader.webView?.close();
    reader.webView = undefined;
    reader.noteInput();
    if (host) reader.webView = await this.#device.webView?.(host, this.#target.timeout);
  }

  async rawTree(): Promise<Reading['raw'] & { elements: UiElement[] }> {
    const { raw, screen } = await this.#reader.recent();
    return { ...raw, elements: screen.elements };
  }

  async followLog(whose: 'all' | 'app'): Promise<boolean> {
    if (this.#undo.has('log')) return true;
    const stop = await this.#device.followLog?.(
      whose,
      (line) => this.#emit({ type: 'console', ...line }),
      this.#target.device,
    );
    if (stop) this.#undo.set('log', stop);
    return stop !== undefined;
  }

  async film(): Promise<Finish<Uint8Array> | undefined> {
    return this.#untilClosed('film', await this.#device.film?.());
  }

  async trace(): Promise<Finish<TraceInterval[]> | undefined> {
    return this.#untilClosed('trace', await this.#device.trace?.(this.#target.device));
  }

  undoLater(name: string, undo: () => Promise<unknown>): void {
    this.#undo.set(name, undo);
  }

  /** What cannot be undone now is on a device that is gone. */
  async close(): Promise<void> {
    this.#reader.webView?.close();
    for (const undo of this.#undo.values()) await undo().catch(() => undefined);
    this.#undo.clear();
  }

  #untilClosed<Captured>(
    name: string,
    finish: Finish<Captured> | undefined,
  ): Finish<Captured> | undefined {
    if (!finish) return undefined;
    this.#undo.set(name, finish);
    return () => {
      this.#undo.delete(name);
      return finish();
    };
  }

  async #awaitTurn(orientation: Orientation): Promise<void> {
    const hasTurned = await comesTrue(Math.min(this.#target.timeout, LONGEST_TURN), async () => {
      const { width, height } = (await this.#reader.read()).screen.viewport;
      return width > height === (orientation === 'landscape');
    });
    if (!hasTurned)
      throw new UserError(
        `The screen did not turn to ${orientation}.`,
        'a screen of the app that allows it',
      );
  }
}

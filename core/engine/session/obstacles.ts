import type { DeviceSettings } from '../../project/config/device-settings.ts';
import { centreOf } from '../../language/element/geometry.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type { App } from '../../language/steps/app.ts';
import type { SystemAlert } from '../../language/steps/device-control.ts';
import { buttonFor, buttonLabelled, REFUSALS } from '../../language/steps/system-prompts.ts';

/** Clears away what iOS puts over an app: the system's prompts, and TipKit's tips. */
export class Obstacles {
  readonly #settings: DeviceSettings;
  readonly #handling: Exclude<DeviceSettings['alerts'][number], boolean>[];
  #lastLook = -Infinity;

  constructor(settings: DeviceSettings) {
    this.#settings = settings;
    this.#handling = settings.alerts.map((one) =>
      typeof one === 'boolean' ? { enabled: one } : one,
    );
  }

  /** Says what it cleared away, if anything. It looks only once in a while, unless `isUrgent`. */
  async clear(app: App, isUrgent: boolean): Promise<string | undefined> {
    const interval = this.#handling.find(({ pollInterval }) => pollInterval)?.pollInterval ?? 1;
    if (!isUrgent && performance.now() - this.#lastLook < interval * 1000) return undefined;
    this.#lastLook = performance.now();
    const alert =
      this.#handling[0]?.enabled === false ? undefined : await app.device?.systemAlert();
    const button = alert && this.#answerTo(alert);
    if (!alert || button === undefined)
      return this.#settings.dismissesTips ? dismissTip(app) : undefined;
    await app.device?.send('handleSystemAlert', button);
    return `${alert.text.split('\n')[0]} (${button})`;
  }

  #answerTo(alert: SystemAlert): string | undefined {
    const labels = [...this.#handling.flatMap(({ instruction = [] }) => instruction), ...REFUSALS];
    return [
      ...this.#handling.flatMap(({ rules = [] }) => rules).map((rule) => buttonFor(alert, rule)),
      ...labels.map((label) => buttonLabelled(alert, label)),
    ].find((button) => button !== undefined);
  }
}

async function dismissTip(app: App): Promise<string | undefined> {
  const tree = new ElementTree(await app.snapshot({}));
  const tip = tree.elements.find(({ identifier }) => identifier === 'TipView');
  const close =
    tip &&
    tree
      .descendantsOf(tip)
      .find(({ identifier, label }) => identifier?.startsWith('xmark') || label === 'Close');
  if (!close) return undefined;
  const point = centreOf(close.frame);
  await app.pointer([
    { phase: 'down', point },
    { phase: 'up', point },
  ]);
  return 'A tip (Close)';
}

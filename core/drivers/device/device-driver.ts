import { setTimeout as delay } from 'node:timers/promises';
import type { Launch } from '../../project/config/device-settings.ts';
import type { Point, Snapshot, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { centreOf, holdsPoint } from '../../language/element/geometry.ts';
import type { KeyAction, PointerAction, Reach, ReachOptions } from '../../language/steps/app.ts';
import type { SnapshotQuery } from '../../language/element/snapshot-query.ts';
import type { Capability } from '../../language/steps/capabilities.ts';
import { NoAnswer } from '../../language/steps/waiting/progress.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import { blackedOut } from '../../engine/evidence/masking/black-out.ts';
import type {
  Driver,
  DriverEvent,
  Opening,
  PickPurpose,
  Picture,
  Pointed,
} from '../../engine/driver.ts';
import { TreeWatch } from '../tree-watch.ts';
import { lacking, WithoutBrowser } from '../without-browser.ts';
import { Aim } from './aim.ts';
import { Collector } from './collector.ts';
import { pickIn, scrollerAt } from './cover.ts';
import { DeviceExtras } from './device-extras.ts';
import type { Lease } from './device-pool.ts';
import type { Device } from './device.ts';
import { Finger } from './finger.ts';
import { type Gesture, keptOn, strokeAlong, tapAt } from './gestures.ts';
import { LiveStroke } from './live-stroke.ts';
import { comesTrue } from './polling.ts';
import { watchScreen } from './pictures.ts';
import { type Look, ofLiveApp, ScreenReader } from './screen-reader.ts';

const PAUSE_MS = 50;
const STILL_MS = 300;
const READY_SECONDS = 10;
const FOCUS_SECONDS = 3;
const CLOSING_MS = 10_000;

/** One launch of an app on an Android or iOS device. */
export class DeviceDriver extends WithoutBrowser implements Driver {
  readonly capabilities: ReadonlySet<Capability>;
  readonly device: DeviceExtras;
  // Wiping a Simulator takes minutes, and a gesture or a text as long as it is.
  readonly patience = {
    launch: 900,
    relaunch: 60,
    reach: 60,
    scroll: 15,
    pointer: 40,
    keys: 60,
    replaceText: 60,
    send: 60,
    clipboard: 20,
    enterWebView: 60,
  };
  readonly optionsOf = lacking;
  readonly openList = lacking;
  readonly scrollArea = lacking;
  readonly chooseOptions = lacking;
  protected readonly watch = new TreeWatch({
    read: async () => ofLiveApp(await this.#reader.read()),
    recent: async () => ofLiveApp(this.#reader.last ?? (await this.#reader.read())),
    stillMs: STILL_MS,
    requests: () => this.#collector.waiting.map(({ method, path }) => `${method} ${path}`),
  });
  readonly #lease: Lease;
  readonly #device: Device;
  readonly #opening: Opening;
  readonly #emit: (event: DriverEvent) => void;
  readonly #reader: ScreenReader;
  readonly #aim: Aim;
  readonly #finger = new Finger();
  readonly #collector: Collector;
  readonly #closed = new AbortController();
  #launch: Launch;
  /** A replay aims a whole drag before it begins, so its ends are picked on the screen of `before`. */
  #drag: { stroke: LiveStroke; before: Look } | undefined;

  constructor(
    lease: Lease,
    opening: Opening,
    capabilities: ReadonlySet<Capability>,
    onEvent: (event: DriverEvent) => void,
  ) {
    super();
    const { device } = lease;
    const { timeout, device: settings } = opening.target;
    const { signal } = this.#closed;
    const emit = (event: DriverEvent): void => (signal.aborted ? undefined : onEvent(event));
    this.capabilities = capabilities;
    this.#lease = lease;
    this.#device = device;
    this.#opening = opening;
    this.#emit = emit;
    this.#launch = settings.launch;
    this.#reader = new ScreenReader(device, timeout);
    this.#reader.onResize = () => emit({ type: 'navigated' });
    this.#aim = new Aim(device, this.#reader, timeout);
    this.device = new DeviceExtras(device, opening.target, this.#reader, emit);
    this.#collector = new Collector((exchange) => {
      const { method, url, status, durationMs } = exchange;
      emit({ type: 'requestSent', method, url });
      emit({ type: 'request', method, url, status, durationMs });
      emit({ type: 'exchanged', exchange });
    });
    device.lost.addEventListener(
      'abort',
      () => emit({ type: 'lost', error: device.lost.reason as UserError }),
      { signal },
    );
  }

  async launch(awaitsLoad: boolean): Promise<void> {
    const { target, mocks = [] } = this.#opening;
    const device = this.#device;
    if (device.shortcoming) this.#emit({ type: 'warning', text: device.shortcoming });
    if (target.device.joins)
      return device.prepare({
        ...target.device,
        path: undefined,
        erase: false,
        reinstall: 'overwrite',
        grants: [],
      });
    await device.prepare(target.device);
    if (!target.device.staysRunning) this.device.undoLater('launch', () => device.stop());
    if (this.capabilities.has('network')) {
      const { port, env } = await this.#collector.listen(
        target.device.isPhysical ? target.device.runner.hostAddress : undefined,
      );
      const hide = await device.expose?.(port);
      if (hide) this.device.undoLater('expose', hide);
      if (mocks.length > 0) env.BAJUTSU_MOCKS = JSON.stringify(mocks);
      this.#launch = { ...this.#launch, env: { ...this.#launch.env, ...env } };
    }
    await this.#start(this.#launch, awaitsLoad);
    const { deeplink } = this.#launch;
    if (deeplink) await this.device.send('openUrl', deeplink);
  }

  relaunch({ env = {}, args = [] }: Partial<Launch> = {}): Promise<void> {
    const first = this.#launch;
    return this.#start({ env: { ...first.env, ...env }, args: [...first.args, ...args] }, true);
  }

  async snapshot(query?: SnapshotQuery): Promise<Snapshot> {
    const reader = this.#reader;
    if (!query) {
      // Evidence shows all that is there, even after a crash.
      const { screen, tree } = await reader.read();
      return tree.snapshot === screen
        ? screen
        : { ...screen, elements: [...screen.elements, ...tree.elements] };
    }
    const known = query.around ? reader.last : undefined;
    const screen = ofLiveApp(known ?? (await (query.refs ? reader.recent() : reader.read())));
    const asksServer = query.focused && this.#device.focusedFrame && !reader.webView;
    if (!asksServer) return screen;
    const frame = (await this.#device.focusedFrame?.())?.join();
    const elements = screen.elements.map((one) =>
      one.accepts && one.frame.join() === frame ? { ...one, focused: true } : one,
    );
    return { ...screen, elements };
  }

  changed(): Promise<void> {
    this.#reader.noteTimePassed();
    return delay(PAUSE_MS);
  }

  reach(ref: string, options: ReachOptions): Promise<Reach> {
    return this.#aim.reach(ref, options);
  }

  async pointer(actions: PointerAction[]): Promise<void> {
    for (const { phase, point } of actions) {
      if (phase === 'move') this.#drag?.stroke.moveTo(point);
      else await this.#lift(phase === 'up' ? point : undefined);
    }
    if (this.#drag) return;
    const before = this.#reader.last ?? (await this.#reader.read());
    const { viewport } = before.screen;
    const perform = (gesture: Gesture): Promise<void> => this.#perform(keptOn(viewport, gesture));
    for (const gesture of this.#finger.follow(actions, viewport)) await perform(gesture);
    const begun = this.#device.keepsFingerDown && this.#finger.takeStroke(viewport);
    if (begun)
      this.#drag = { stroke: new LiveStroke(perform, begun.from, begun.to, begun.hold), before };
  }

  touch(moments: Point[][]): Promise<void> {
    const paths = (moments[0] ?? []).map((_, finger) =>
      moments.flatMap((moment) => moment[finger] ?? []),
    );
    return this.#perform(strokeAlong(paths));
  }

  async scroll(from: Point, by: Point): Promise<void> {
    if (by.x !== 0 || by.y !== 0) await this.#aim.scroll(from, by);
  }

  async keys(action: KeyAction): Promise<void> {
    // A device gets an input method's text once it is finished.
    if (action.kind === 'compose' || ('text' in action && action.text === '')) return;
    const { webView } = this.#reader;
    if (webView && action.kind === 'press' && action.keys !== 'Enter') throw notInWebView();
    const text = 'text' in action ? action.text : '\n';
    await this.#input(() => {
      if (webView) return webView.type(text);
      return action.kind === 'press'
        ? this.#device.press(action.keys)
        : this.#device.type(text, () => this.#focused());
    });
  }

  async focus(ref: string, caret?: 'end'): Promise<void> {
    if (caret)
      return this.#reader.webView
        ? undefined
        : this.#input(async () => this.#device.caretToEnd?.());
    if ((await this.#focused())?.ref === ref) return;
    const element = this.#reader.last?.tree.get(ref);
    const reach = await this.reach(ref, { purpose: 'look' });
    if (!element?.accepts || !('point' in reach))
      throw new UserError('On a device only a field takes the focus, so no key was sent.');
    await this.#perform(tapAt(reach.point));
    // The keyboard may move the field, and with it its place in the tree.
    const isIt = (field?: UiElement): boolean =>
      field !== undefined &&
      (field.ref === ref || (field.identifier !== null && field.identifier === element.identifier));
    if (!(await comesTrue(FOCUS_SECONDS, async () => isIt(await this.#focused()))))
      throw new UserError('The field would not take the focus, so no key was sent.');
  }

  async replaceText(field: UiElement, text: string): Promise<void> {
    const { webView } = this.#reader;
    if (!field.focused) await this.focus(field.ref);
    await this.#input(() => webView?.fill(text) ?? this.#device.replaceText(field, text));
  }

  async back(): Promise<void> {
    const device = this.#device;
    if (device.back) return this.#input(async () => device.back?.());
    const { elements } = ofLiveApp(await this.#reader.read());
    const button = elements.findLast(({ identifier }) => identifier === 'BackButton');
    if (!button)
      throw new UserError(
        'There is no screen to go back to.',
        "`tap` on the screen's own back button",
      );
    await this.#perform(tapAt(centreOf(button.frame)));
  }

  async exchanges(unansweredToo = false): Promise<Exchange[]> {
    const { exchanges, waiting } = this.#collector;
    return [...exchanges, ...(unansweredToo ? waiting : [])];
  }

  override async seesRequests(): Promise<boolean> {
    return this.#collector.hasHeard;
  }

  async screenshot(blackOut: string[]): Promise<Picture> {
    const earlier = this.#reader.last;
    let data = await this.#device.screenshot();
    if (blackOut.length > 0) {
      // It may have moved while the picture was taken, so both of its places are painted.
      const later = await this.#reader.read();
      const frames = [earlier, later]
        .flatMap((look) => (look ? [...look.screen.elements, ...look.tree.elements] : []))
        .flatMap(({ ref, frame }) => (blackOut.includes(ref) ? [frame] : []));
      data = blackedOut(data, frames, later.screen.viewport);
    }
    return { data: new Uint8Array(data), format: 'png' };
  }

  async frames(onFrame: (picture: Picture) => void): Promise<void> {
    void watchScreen(
      this.#device,
      onFrame,
      AbortSignal.any([this.#closed.signal, this.#device.lost]),
    );
  }

  async pointedAt(point: Point): Promise<Pointed | undefined> {
    const { tree } = this.#drag?.before ?? this.#reader.last ?? (await this.#reader.read());
    const [top] = pickIn(tree, point, true);
    return top && { ref: top.ref, cursor: 'default', scroller: scrollerAt(tree, point)?.ref };
  }

  async pick(point: Point, purpose: PickPurpose = 'act'): Promise<string[]> {
    const isToAct = purpose !== 'look';
    const { tree } =
      this.#drag?.before ?? (await (isToAct ? this.#reader.read() : this.#reader.recent()));
    const overlay = isToAct ? await this.#device.overlay(tree) : undefined;
    if (overlay && holdsPoint(overlay.frame, point)) return [];
    return pickIn(tree, point, isToAct).map(({ ref }) => ref);
  }

  explain(error: unknown): unknown {
    if (!(error instanceof NoAnswer)) return error;
    const message = error.message.replace('The app', this.#device.info.name);
    return new UserError(message, 'look for an app that hangs or a device that is overloaded');
  }

  async close(): Promise<void> {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#collector.close();
    const undone = Promise.allSettled([this.#lift(), this.device.close()]);
    await Promise.race([undone, delay(CLOSING_MS, undefined, { ref: false })]);
    await this.#lease.release();
  }

  async #start(launch: Launch, awaitsScreen: boolean): Promise<void> {
    const reader = this.#reader;
    reader.isAppExpected = false;
    this.#collector.giveUpWaiting();
    await this.#input(() => this.#device.launch(launch));
    reader.isAppExpected = true;
    if (awaitsScreen)
      await comesTrue(
        READY_SECONDS,
        async () => ofLiveApp(await reader.read()).elements.length >= 2,
      );
    reader.noteInput();
  }

  async #lift(point?: Point): Promise<void> {
    const drag = this.#drag;
    this.#drag = undefined;
    await drag?.stroke.lift(point);
  }

  async #focused(): Promise<UiElement | undefined> {
    const { elements } = await this.snapshot({ focused: true });
    return elements.findLast(({ focused, accepts }) => focused && accepts);
  }

  #perform(gesture: Gesture): Promise<void> {
    const { webView } = this.#reader;
    const [[point, further] = []] = gesture.paths;
    if (webView && (!point || further)) throw notInWebView();
    return this.#input(async () => {
      if (!webView || !point) return this.#device.perform(gesture);
      for (let count = 0; count < gesture.times; count++) await webView.tap(point);
    });
  }

  async #input(send: () => Promise<void>): Promise<void> {
    this.#aim.noteTouch();
    this.watch.noteInput();
    await send().finally(() => this.#reader.noteInput());
  }
}

function notInWebView(): UserError {
  return new UserError('Inside `web`, input is limited to taps, `type` and `fill`.');
}

import { setTimeout as delay } from 'node:timers/promises';
import type { Frame, Point, Snapshot, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { centreOf, holdsPoint, overlapOf } from '../../language/element/geometry.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type {
  App,
  KeyAction,
  PointerAction,
  Reach,
  ReachOptions,
} from '../../language/steps/app.ts';
import type { Capability } from '../../language/steps/capabilities.ts';
import type { Driver, Picture, Pointed } from '../../engine/driver.ts';
import { TreeWatch } from '../tree-watch.ts';
import { lacking, WithoutBrowser } from '../without-browser.ts';
import { FAKE_VIEWPORT, type FakeNode, FakeScreen } from './fake-screen.ts';

export const FAKE_CAPABILITIES: ReadonlySet<Capability> = new Set<Capability>(['hover', 'options']);

const VIEWPORT_FRAME: Frame = [0, 0, FAKE_VIEWPORT.width, FAKE_VIEWPORT.height];
/** The fake app is not drawn, so its picture is one white pixel. */
const BLANK_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==';

export class FakeDriver extends WithoutBrowser implements Driver {
  readonly capabilities = FAKE_CAPABILITIES;
  readonly touch = lacking;
  readonly exchanges = lacking;
  protected readonly watch = new TreeWatch({
    read: () => this.snapshot(),
    recent: () => this.snapshot(),
    stillMs: 0,
  });
  readonly #screen: FakeScreen;
  readonly #actions: string[];

  constructor(nodes: FakeNode[], actions: string[]) {
    super();
    this.#screen = new FakeScreen(nodes);
    this.#actions = actions;
  }

  async launch(): Promise<void> {}

  explain(error: unknown): unknown {
    return error;
  }

  async close(): Promise<void> {}

  async snapshot(): Promise<Snapshot> {
    return { elements: this.#screen.elements(), viewport: FAKE_VIEWPORT };
  }

  changed(): Promise<void> {
    return delay(10);
  }

  async reach(ref: string, { purpose, at }: ReachOptions): Promise<Reach> {
    const tree = new ElementTree(await this.snapshot());
    const element = tree.get(ref);
    if (!element) return { state: 'gone' };
    const [x, y] = element.frame;
    const inSight = overlapOf(element.frame, VIEWPORT_FRAME);
    if (!inSight) {
      if (purpose === 'look') return { state: 'offscreen' };
      this.#screen.scrollBy(y - FAKE_VIEWPORT.height / 2);
      return this.reach(ref, { purpose: 'look', at });
    }
    const point = Array.isArray(at) ? { x: x + at[0], y: y + at[1] } : centreOf(inSight);
    const [cover = element] = this.#stackAt(point);
    const isOwn = cover.ref === ref || tree.ancestorsOf(cover).includes(element);
    return isOwn ? { state: 'ready', point } : { state: 'covered', point, cover };
  }

  async pointer(actions: PointerAction[]): Promise<void> {
    for (const { phase, point } of actions) {
      const [top] = this.#stackAt(point);
      const node = top && this.#screen.nodeOf(top.ref);
      if (phase !== 'up' || !node || node.disabled) continue;
      this.#actions.push(`tap ${node.label}`);
      this.#screen.focus = node;
      if (node.role === 'checkbox') node.checked = !node.checked;
      node.onTap?.();
    }
  }

  async scroll(_from: Point, by: Point): Promise<void> {
    this.#screen.scrollBy(by.y);
  }

  async keys(action: KeyAction): Promise<void> {
    const field = this.#screen.focus?.role === 'textbox' ? this.#screen.focus : undefined;
    if (action.kind === 'press') {
      this.#actions.push(`press ${action.keys}`);
      if (field && action.keys === 'Backspace') field.value = field.value?.slice(0, -1);
    } else if (field && action.kind !== 'compose') {
      field.value = (field.value ?? '') + action.text;
    }
  }

  async focus(ref: string): Promise<void> {
    this.#screen.focus = this.#screen.nodeOf(ref);
  }

  async replaceText({ ref }: UiElement, text: string): Promise<void> {
    await this.focus(ref);
    if (this.#screen.focus) this.#screen.focus.value = text;
  }

  /** It has no custom selects. */
  async openList(): Promise<undefined> {}

  /** Only its screen scrolls. */
  async scrollArea(): Promise<undefined> {}

  async optionsOf(ref: string): ReturnType<App['optionsOf']> {
    const { options = [], value = options[0] } = this.#screen.nodeOf(ref) ?? {};
    return {
      multiple: false,
      options: options.map((label) => ({
        label,
        value: label,
        selected: label === value,
        disabled: false,
      })),
    };
  }

  async chooseOptions(ref: string, [position = 0]: number[]): Promise<void> {
    const node = this.#screen.nodeOf(ref);
    if (node) node.value = node.options?.[position];
  }

  async back(): Promise<void> {
    throw new UserError('There is no page to go back to.');
  }

  async relaunch(): Promise<void> {
    this.#actions.push('relaunch');
    this.#screen.focus = undefined;
    this.#screen.scrollBy(-Infinity);
  }

  async screenshot(): Promise<Picture> {
    return { data: Buffer.from(BLANK_PNG, 'base64'), format: 'png' };
  }

  async frames(onFrame: (picture: Picture) => void): Promise<void> {
    onFrame(await this.screenshot());
  }

  async pointedAt(point: Point): Promise<Pointed | undefined> {
    const [top] = this.#stackAt(point);
    return top && { ref: top.ref, cursor: 'default', scroller: undefined };
  }

  async pick(point: Point): Promise<string[]> {
    return this.#stackAt(point).map(({ ref }) => ref);
  }

  #stackAt(point: Point): UiElement[] {
    return this.#screen
      .elements()
      .filter(({ frame }) => holdsPoint(frame, point))
      .reverse();
  }
}

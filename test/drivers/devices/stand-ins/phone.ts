// What the Android and iOS stand-ins share: one app of widgets in a scrolling column, with hit-tested touches.
import { EventEmitter } from 'node:events';

export const APP_ID = 'org.example.shop';

const holds = ([x, y, width, height], point) =>
  point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;

/**
 * A widget has a `role` (button, textbox, checkbox, heading, listitem, wheel, webview) and may have
 * `id`, `label`, `value`, `children`, `onTap`, and the flags `checked`, `disabled`, `secure`,
 * `hidden`, `overlay` and `popup`, which is an overlay in a window of its own. The first is the title bar, which does not scroll.
 */
export class Phone extends EventEmitter {
  /** Gives the widgets at each launch. */
  app = () => [];
  /** The input that reached it, such as `tap Pay`. */
  actions = [];
  /** Every command and request, by its first words. */
  calls = [];
  isInstalled = true;
  /** What the app keeps from one launch to the next. */
  data = {};
  nodes;
  launch;
  pid = 4000;
  isInFront = false;
  isLocked = false;
  isLandscape = false;
  isKeyboardUp = false;
  clipboard = '';
  focus;
  isAllSelected = false;
  scrolled = 0;
  crash;
  /** What its recorder writes. */
  video = Buffer.from('a finished video');
  /** Called on each read of the tree. */
  onRead = () => {};

  constructor({ width, height, row, cutout = 0 }) {
    super();
    Object.assign(this, { portrait: { width, height }, row, cutout });
  }

  get size() {
    const { width, height } = this.portrait;
    return this.isLandscape ? { width: height, height: width } : { width, height };
  }

  /** The app's window. In landscape it leaves out the cutout. */
  get window() {
    const left = this.isLandscape ? this.cutout : 0;
    return [left, 0, this.size.width - left, this.size.height];
  }

  get list() {
    const [x, , width, height] = this.window;
    return [x, this.row, width, height - this.row];
  }

  get keyboard() {
    const { width, height } = this.size;
    return this.isKeyboardUp
      ? [0, Math.round(height * 0.6), width, Math.round(height * 0.4)]
      : undefined;
  }

  get isRunning() {
    return this.nodes !== undefined;
  }

  start(launch) {
    this.stop();
    Object.assign(this, { launch, crash: undefined, isInFront: true, pid: this.pid + 1 });
    this.nodes = this.app(this);
  }

  stop() {
    Object.assign(this, {
      nodes: undefined,
      focus: undefined,
      isKeyboardUp: false,
      isInFront: false,
      scrolled: 0,
    });
  }

  show(nodes) {
    Object.assign(this, { nodes, focus: undefined, isKeyboardUp: false, scrolled: 0 });
  }

  die(cause) {
    this.stop();
    this.crash = cause;
  }

  /** `{ title, rows, overlays }`, each as `{ node, frame, children }`. */
  layout() {
    const [title, ...rest] =
      this.isInFront && !this.isLocked ? this.nodes : [{ role: 'heading', label: 'Home' }];
    const [x, , width] = this.window;
    let y = this.row - this.scrolled;
    const place = (node) => {
      const top = y;
      y += node.role === 'webview' ? this.row * 6 : this.row;
      const children = (node.children ?? []).filter(({ hidden }) => !hidden).map(place);
      return {
        node,
        frame: [x + (node.indent ?? 0), top, width - (node.indent ?? 0), y - top],
        children,
      };
    };
    const shown = rest.filter(({ hidden }) => !hidden);
    const rows = shown.filter(({ overlay }) => !overlay).map(place);
    this.contentHeight = y + this.scrolled - this.row;
    const bar = [x, this.size.height - 2 * this.row, width, 2 * this.row];
    const overlays = shown
      .filter(({ overlay }) => overlay)
      .map((node) => ({ node, frame: node.overlay === 'bar' ? bar : this.window, children: [] }));
    return { title: { node: title, frame: [x, 0, width, this.row], children: [] }, rows, overlays };
  }

  boxes() {
    const { title, rows, overlays } = this.layout();
    const flat = (box) => [box, ...box.children.flatMap(flat)];
    return [...rows.flatMap(flat), title, ...overlays];
  }

  nodeAt(point) {
    return this.boxes().findLast(({ frame }) => holds(frame, point))?.node;
  }

  /** Each finger is `{ from, to, held, rested }`, with times in milliseconds. */
  touch([finger, second]) {
    const { from, to, held, rested } = finger;
    if (!holds([0, 0, this.size.width, this.size.height], from))
      return this.actions.push('touch outside the screen');
    if (this.alert) return this.actions.push('touch behind the alert');
    if (this.keyboard && holds(this.keyboard, from))
      return this.actions.push('touch on the keyboard');
    const node = this.nodeAt(from);
    const name = node?.label ?? node?.id ?? 'nothing';
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    if (second) {
      const span = (a, b) => [Math.hypot(a.x - b.x, a.y - b.y), Math.atan2(b.y - a.y, b.x - a.x)];
      const [[before, angle], [after, turned]] = [span(from, second.from), span(to, second.to)];
      return this.actions.push(
        `two fingers on ${name}: ×${(after / before).toFixed(1)}, ${(turned - angle).toFixed(1)} rad`,
      );
    }
    if (Math.hypot(dx, dy) < this.row / 5)
      return held >= 500 ? this.actions.push(`long press ${name}`) : this.#tap(node, name);
    if (held >= 500) return this.actions.push(`drag ${name} to ${this.nodeAt(to)?.label}`);
    if (Math.abs(dx) > Math.abs(dy)) {
      this.actions.push(`swipe ${dx < 0 ? 'left' : 'right'} on ${name}`);
      return node?.onSwipe?.();
    }
    if (!holds(this.list, from) || node?.overlay) return undefined;
    const fling = rested < 100 ? 2 : 1;
    const end = Math.max(this.contentHeight - this.list[3], 0);
    this.scrolled = Math.min(Math.max(this.scrolled - dy * fling, 0), end);
  }

  write(text) {
    for (const character of text) {
      const field = this.focus;
      if (character === '\n') this.#submit();
      else if (field) {
        const kept = this.isAllSelected ? [] : [...(field.value ?? '')];
        field.value = (character === '\b' ? kept.slice(0, -1) : [...kept, character]).join('');
        this.isAllSelected = false;
      }
    }
  }

  chord(letter) {
    if (letter === 'a') this.isAllSelected = true;
    if (letter === 'c' && this.isAllSelected) this.clipboard = this.focus?.value ?? '';
    if (letter === 'v') this.write(this.clipboard);
  }

  /** What a field shows. */
  shown({ value = '', secure }) {
    return secure ? '•'.repeat([...value].length) : value;
  }

  #submit() {
    this.actions.push('press Enter');
    this.focus?.onSubmit?.();
  }

  #tap(node, name) {
    if (!node || node.disabled) return;
    this.actions.push(`tap ${name}`);
    if (node.role === 'textbox')
      Object.assign(this, { focus: node, isKeyboardUp: true, isAllSelected: false });
    if (node.role === 'checkbox') node.checked = !node.checked;
    node.onTap?.();
  }
}

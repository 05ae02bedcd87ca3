import type { Snapshot, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type { Device, Reading } from './device.ts';
import type { WebView } from './web-view.ts';

/** A question about an element that was only just found is answered from the same read. */
const FRESH_MS = 500;

export interface Look extends Reading {
  /** Inside a WebView, its page alone. */
  tree: ElementTree;
  /** How the app has ended, if it has. */
  end: string | undefined;
  at: number;
}

/** Reads a device's screen, and remembers the last two reads since any input. */
export class ScreenReader {
  last: Look | undefined;
  previous: Look | undefined;
  webView: WebView | undefined;
  isAppExpected = false;
  onResize: () => void = () => {};
  readonly #device: Device;
  readonly #patience: number;
  readonly #refs = new Map<string, string>();
  #size = '';
  #inputs = 0;
  #isFresh = false;

  constructor(device: Device, patience: number) {
    this.#device = device;
    this.#patience = patience;
  }

  async read(): Promise<Look> {
    const inputs = this.#inputs;
    const reading = await this.#device.read(this.#patience);
    const { screen } = reading;
    const end = this.isAppExpected ? await this.#device.endOfApp(reading) : undefined;
    const page = end === undefined ? await this.webView?.read() : undefined;
    this.#name(screen.elements, 'native');
    this.#name(page ?? [], 'page');
    const tree = new ElementTree(page ? { ...screen, elements: page } : screen);
    const look = { ...reading, tree, end, at: performance.now() };
    if (inputs === this.#inputs)
      [this.previous, this.last, this.#isFresh] = [this.last, look, true];
    const size = JSON.stringify(screen.viewport);
    if (this.#size !== size && this.#size !== '') this.onResize();
    this.#size = size;
    return look;
  }

  async recent(): Promise<Look> {
    const { last } = this;
    return last && this.#isFresh && performance.now() - last.at < FRESH_MS ? last : this.read();
  }

  noteTimePassed(): void {
    this.#isFresh = false;
  }

  noteInput(): void {
    this.#inputs++;
    this.last = this.previous = undefined;
  }

  /** A device names no node, so one is known again by its place among those of its kind and id. */
  #name(elements: UiElement[], root: string): void {
    const [renamed, counts] = [new Map<string | null, string>(), new Map<string, number>()];
    for (const element of elements) {
      const parent = renamed.get(element.parent) ?? null;
      const kind = `${parent ?? root}/${element.traits[0]}#${element.identifier}`;
      const twins = counts.get(kind) ?? 0;
      counts.set(kind, twins + 1);
      const ref = this.#refs.get(`${kind}:${twins}`) ?? `d${this.#refs.size}`;
      this.#refs.set(`${kind}:${twins}`, ref);
      renamed.set(element.ref, ref);
      Object.assign(element, { ref, parent });
    }
  }
}

/** What is left on the screen by an app that has crashed must pass no check. */
export function ofLiveApp({ end, tree }: Look): Snapshot {
  if (end !== undefined)
    throw new UserError(end, 'look at the `deviceLog` of a run that captures it');
  return tree.snapshot;
}

import type { DriverEvent } from '../driver.ts';
import type { Snapshot } from '../../language/element/element.ts';

const withoutFragment = (url: string): string => url.replace(/#.*/s, '');

/** The signs that one app has crashed. */
export class Crashes {
  #uncaught: string | undefined;
  readonly #failing = new Map<string, number>();

  note(event: DriverEvent): void {
    if (event.type === 'console' && event.isUncaught)
      this.#uncaught ??= event.text.replace(/\n[^]*/, '');
    if (event.type !== 'request' || event.status === null) return;
    if (event.status >= 500) this.#failing.set(withoutFragment(event.url), event.status);
    else this.#failing.delete(withoutFragment(event.url));
  }

  /** Only the exceptions from now on count. */
  forgive(): void {
    this.#uncaught = undefined;
  }

  on({ url = '', elements, withinByFrame }: Snapshot): string | undefined {
    const status = this.#failing.get(withoutFragment(url));
    if (status) return `The page came with status ${status}`;
    // A device's tree keeps its window when all in it is gone.
    const isBlank = withinByFrame
      ? !elements.some(({ label, control }) => control || label)
      : elements.length === 0;
    return this.#uncaught ?? (isBlank ? 'The screen is blank' : undefined);
  }
}

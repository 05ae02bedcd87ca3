// A service worker gets a page's request before any mock does, and may send it on as its own.
import type { Request } from 'playwright';
import { compileRegex } from '../../../language/element/patterns.ts';
import type { Mock } from '../../../language/steps/requests.ts';

/** A worker's copy is sent between the page's request and its answer, by clocks that differ a little. */
const SLACK_MS = 20;
const MOST_REMEMBERED = 200;

/** A script for a service worker, which then leaves alone what is sent to a mock's address. */
export function lettingThrough(mocks: Mock[]): string {
  const partsOf = (pattern = ''): string[] => {
    const { source, flags } = compileRegex(pattern);
    return [source, flags];
  };
  const addresses = mocks.map(({ match: { method, url, path, urlMatches, pathMatches } }) => ({
    method: method?.toUpperCase(),
    url,
    path,
    urls: partsOf(urlMatches),
    paths: partsOf(pathMatches),
  }));
  return `(() => {
  const key = Symbol.for('reins.mocks'), isFirst = !(key in globalThis);
  globalThis[key] = ${JSON.stringify(addresses)};
  if (isFirst) addEventListener('fetch', (event) => {
    const { method, url } = event.request, path = new URL(url).pathname;
    const fits = (one) => (one.method ?? method) === method && (one.url ?? url) === url &&
      (one.path ?? path) === path && RegExp(...one.urls).test(url) && RegExp(...one.paths).test(path);
    if (globalThis[key].some(fits)) event.stopImmediatePropagation();
  });
})()`;
}

interface Answered {
  key: string;
  isCopy: boolean;
  from: number;
  to: number;
}

/** Tells a request that a service worker only passed on, which the browser reports twice. */
export class PassedOn {
  #unpaired: Answered[] = [];

  /** Whether its twin has been answered already. */
  isSecond(request: Request, status: number, isFromWorker: boolean): boolean {
    const isCopy = request.serviceWorker() !== null;
    if (!isCopy && !isFromWorker) return false;
    const key = `${request.method()} ${request.url()} ${status}`;
    const now: Answered = { key, isCopy, from: request.timing().startTime, to: Date.now() };
    const twin = this.#unpaired.findIndex((other) => {
      const [copy, own] = isCopy ? [now, other] : [other, now];
      const isMeanwhile = copy.from >= own.from - SLACK_MS && copy.from <= own.to;
      return other.key === key && other.isCopy !== isCopy && isMeanwhile;
    });
    this.#unpaired =
      twin < 0
        ? [...this.#unpaired.slice(-MOST_REMEMBERED), now]
        : this.#unpaired.toSpliced(twin, 1);
    return twin >= 0;
  }
}

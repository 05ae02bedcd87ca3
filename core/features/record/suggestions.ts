import { quote } from '../../language/element/describe.ts';
import { collapseSpace, type UiElement } from '../../language/element/element.ts';
import { overlapOf } from '../../language/element/geometry.ts';
import { escapeRegex } from '../../language/element/patterns.ts';
import { orderlessKey } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';
import { fixedPathRegex } from '../../language/element/ranking/volatility.ts';
import type { Driver, DriverEvent } from '../../engine/driver.ts';
import { tellsTime } from '../../engine/effect/likeness.ts';
import { isWrite } from '../../engine/effect/requests.ts';
import type { Locator } from './locate.ts';
import { check, type Offer, pageOffers, textChecks } from './offers.ts';
import type { SecretStore } from '../../services/studio/secret-store.ts';

const TEXTS_OFFERED = 3;
const EVENTS_OFFERED = 2;
const LONGEST_TEXT = 80;
const TELLING_ROLES = ['alert', 'status', 'heading'];

/** Offers assertions on what has changed since the last step began. */
export class Suggestions {
  readonly #app: Driver;
  readonly #locator: Locator;
  readonly #secrets: SecretStore;
  #before: ElementTree | undefined;
  #events: Offer[] = [];
  #taken = new Set<string>();

  constructor(app: Driver, locator: Locator, secrets: SecretStore) {
    this.#app = app;
    this.#locator = locator;
    this.#secrets = secrets;
  }

  /** Takes the screen as it is before an input. */
  startFrom(tree: ElementTree): void {
    [this.#before, this.#events, this.#taken] = [tree, [], new Set()];
  }

  noteTaken(step: Offer['step']): void {
    this.#taken.add(orderlessKey(step));
  }

  noteDownload(name: string): void {
    // The figures in a file's name are mostly a date or a key.
    const nameMatches = `^${escapeRegex(name).replace(/\d+/g, '\\d+')}$`;
    this.#events.unshift(check(`${name} is downloaded`, { download: { nameMatches } }));
  }

  /** Reading says little about a step, so only requests that may change data are offered. */
  noteRequest({ method, url, status }: Extract<DriverEvent, { type: 'request' }>): void {
    if (status === null || !isWrite(method)) return;
    const path = new URL(url).pathname;
    if (this.#secrets.conceal(path) !== path) return;
    const pattern = fixedPathRegex(path);
    const place = pattern.includes('[^/]+') ? { pathMatches: `^${pattern}$` } : { path };
    this.#events.push(
      check(`${method} ${path} gave ${status}`, { request: { method, ...place, status } }),
    );
  }

  async offers(): Promise<Offer[]> {
    const before = this.#before;
    if (!before) return [];
    const tree = new ElementTree(await this.#app.snapshot());
    const hasMoved = tree.snapshot.url !== before.snapshot.url;
    const offers = hasMoved ? pageOffers(tree.snapshot, this.#secrets).slice(0, 1) : [];
    for (const element of newTexts(before, tree).slice(0, TEXTS_OFFERED))
      offers.push(...(await this.#offerOn(tree, element)));
    const byStep = new Map(
      [...offers, ...this.#events.slice(0, EVENTS_OFFERED)].map((offer) => [
        orderlessKey(offer.step),
        offer,
      ]),
    );
    return [...byStep].flatMap(([key, offer]) => (this.#taken.has(key) ? [] : [offer]));
  }

  async #offerOn(tree: ElementTree, element: UiElement): Promise<Offer[]> {
    // A check by its markup would pass whatever it says.
    const best = (await this.#locator.rank(tree, element)).find(({ selector }) => !selector.css);
    if (!best || best.grade === 'fragile') return [];
    const title = `${quote(this.#secrets.phrase(tree.visibleText(element)))} is shown`;
    const { selector, grade } = best;
    // A selector that rests on the text checks it already.
    const [onText] =
      grade === 'stable'
        ? textChecks({ tree, element, selector, textlessSelector: selector }, this.#secrets)
        : [];
    if (onText)
      return [{ ...onText, title: onText.title.startsWith('Text is') ? title : onText.title }];
    const namesText = [selector.name, selector.label, selector.labelMatches, selector.text].some(
      Boolean,
    );
    return namesText ? [check(title, { exists: this.#secrets.phraseSelector(selector) })] : [];
  }
}

/** Most telling first. */
function newTexts(before: ElementTree, now: ElementTree): UiElement[] {
  const wording = ({ identifier, text }: UiElement): string =>
    `${identifier} ${collapseSpace(text)}`;
  const seen = new Set(before.elements.map(wording));
  const { width, height } = now.snapshot.viewport;
  const weight = (element: UiElement): number => {
    const isTelling = [element, ...now.ancestorsOf(element)].some(({ role }) =>
      TELLING_ROLES.includes(role ?? ''),
    );
    return (
      Number(isTelling) * 2 +
      Number(element.identifier !== null) -
      Number(element.role === 'button' || element.role === 'link') * 2
    );
  };
  return now.elements
    .filter(
      (element) =>
        /[\p{L}\d]/u.test(element.text) && !element.accepts && !seen.has(wording(element)),
    )
    .filter(
      (element) =>
        now.visibleText(element).length <= LONGEST_TEXT &&
        overlapOf(element.frame, [0, 0, width, height]),
    )
    .filter(({ identifier, text }) => identifier !== null || !/[\da-f]{8}/i.test(text))
    .filter(({ text }) => !tellsTime(text))
    .sort((a, b) => weight(b) - weight(a));
}

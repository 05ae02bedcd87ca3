// How a recorded cleanup begins. It must work wherever a failure has left the app.
import { steady } from '../../../engine/effect/likeness.ts';
import type { Session } from '../../../engine/session/session.ts';
import { fixedPathRegex, looksGenerated } from '../../../language/element/ranking/volatility.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import type { Entry } from '../journal.ts';
import { relativeToApp } from '../recorder.ts';

export class CleanupStart {
  /** Opens the page. The next run will not share a record's key, so there it only checks the kind of page. */
  readonly step: Step;
  readonly #url: string;
  readonly #variables: string[];
  readonly #spelled: (url: string) => string;

  constructor(url: string, { target, vars }: Session, secrets: SecretStore) {
    this.#url = url;
    this.#variables = [...vars.values()];
    this.#spelled = (address) => secrets.phraseGiven(relativeToApp(address, target.url));
    const { pathname, hash } = new URL(url);
    const kind = `${fixedPathRegex(pathname)}(\\?.*)?${fixedPathRegex(hash.replace(/\?.*/, ''))}`;
    this.step = this.#opening(url) ?? {
      assert: [{ url: { matches: secrets.phrase(`//[^/]+${kind}($|[?#])`) } }],
    };
  }

  /** One step for the start and the first input together, where that input only opened another page. */
  joinedWith({ step, element, effect }: Entry): Step | undefined {
    if (step.navigate !== undefined) return step;
    const href = step.tap && !step.dialog ? element?.attributes.href : undefined;
    const link = href ? URL.parse(href, this.#url) : null;
    if (!link || !effect || effect.requests.some(({ isWrite }) => isWrite)) return undefined;
    const arrival = steady(
      `the address ${link.pathname}${link.search}${link.hash}`,
      this.#variables,
    );
    return effect.came.some(({ says }) => says === arrival) ? this.#opening(link.href) : undefined;
  }

  #opening(url: string): Step | undefined {
    const navigate = this.#spelled(url);
    const parts = navigate.replace(/^\w+:\/\/[^/]+/, '').split(/[/?&=#]/);
    return parts.some((part) => looksGenerated(`/${part}`)) ? undefined : { navigate };
  }
}

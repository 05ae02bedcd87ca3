import type { Driver } from '../../../engine/driver.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import { type Step, withMainSelector } from '../../../language/steps/step.ts';
import type { Located, Locator } from '../locate.ts';

import { Hovers } from './hovers.ts';
import { Scrolls } from './scrolls.ts';

/** The hovers and scrolls on the way to the next target, of which only those with an effect are kept. */
export class Approach {
  readonly hovers: Hovers;
  readonly scrolls: Scrolls;
  readonly #secrets: SecretStore;

  constructor(app: Driver, locator: Locator, secrets: SecretStore) {
    this.hovers = new Hovers(app, locator, secrets);
    this.scrolls = new Scrolls(app, locator);
    this.#secrets = secrets;
  }

  /** The pointer is now where a replay's would be. */
  reset(): void {
    this.hovers.reset();
    this.scrolls.reset();
  }

  /** The scroll and the hover that had an effect and led to no element. */
  async leftOver(tree: ElementTree): Promise<Step[]> {
    const hovers = await this.hovers.restedOn();
    const turn = this.scrolls.withEffect(tree, this.hovers.revealed);
    this.reset();
    return [...turn, ...hovers.map(({ target }) => ({ hover: target }))];
  }

  /** The steps without which a replay would not find the target, or with `mustBeInView`, not see it. */
  async stepsTo({ tree, element, selectors }: Located, mustBeInView = false): Promise<Step[]> {
    const hovers = await this.hovers.leadingTo(element);
    const { selector, ref } = hovers[0] ?? { selector: selectors[0]?.selector, ref: element.ref };
    const scroll = selector && (await this.scrolls.stepTo(selector, ref, mustBeInView));
    return [
      ...(scroll
        ? [withMainSelector(scroll, this.#secrets.phraseSelector(selector))]
        : this.scrolls.withEffect(tree, this.hovers.revealed)),
      ...hovers.map(({ target }) => ({ hover: target })),
    ];
  }
}

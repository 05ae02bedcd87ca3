// Picks in a select that the page draws itself: opens its list, looks for the option and taps it.
import { describeElement, quote } from '../../element/describe.ts';
import { collapseSpace, takesText, type UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { centreOf } from '../../element/geometry.ts';
import type { Selector } from '../../element/selector.ts';
import type { DrawnOption, OpenList } from '../../element/open-list.ts';
import { readElement } from '../app.ts';
import type { StepContext } from '../definition.ts';
import { Unmet } from '../waiting/screen.ts';
import { deliverTap } from './pointer.ts';
import { SCROLLER_STRIDE } from './scroll.ts';

export const OPTIONS_LISTED = 12;
const MOST_SCROLLS = 200;

export function isCustomSelect({ role, accepts, attributes }: UiElement): boolean {
  const opensList = /^(listbox|menu|true)$/.test(attributes['aria-haspopup'] ?? '');
  return accepts !== 'options' && (role === 'combobox' || role === 'listbox' || opensList);
}

export class CustomSelect {
  readonly #sel: Selector;
  readonly #by: 'label' | 'value';
  readonly #context: StepContext;
  readonly #seen = new Set<string>();
  #select: UiElement;

  constructor(select: UiElement, sel: Selector, by: 'label' | 'value', context: StepContext) {
    this.#select = select;
    this.#sel = sel;
    this.#by = by;
    this.#context = context;
  }

  async pick(names: string[]): Promise<void> {
    for (const name of names) {
      const isOneOfSeveral = await this.#pickOne(name);
      if (!isOneOfSeveral && names.length > 1) throw this.#failure('takes only one option');
    }
    // A list for several options stays open, and would cover what comes next.
    if (this.#select.role !== 'listbox' && (await this.#list()))
      await this.#context.app.keys({ kind: 'press', keys: 'Escape' });
  }

  /** False if the list has shown that it takes only one. */
  async #pickOne(name: string): Promise<boolean> {
    const { app, screen, progress } = this.#context;
    await this.#open();
    const list = await this.#search(name);
    const [option] = this.#matches(list, name);
    // A second tap would take it out again. Some lists call the highlighted option selected.
    if (!option || (option.selected && (list.multiple || list.shown.includes(option.label))))
      return true;
    await screen.poll(() => this.#tap(name), progress.renewed());
    await screen.awaitQuiet('draw', progress.renewed());
    return screen.poll(async () => {
      const after = await app.openList(this.#select.ref);
      if (!after) return list.multiple;
      const [now] = this.#matches(after, name);
      const isTaken = !now || now.selected || after.shown.includes(option.label);
      return isTaken || this.#unmet(`did not take the option ${this.#show(name)}`);
    }, progress.renewed());
  }

  #list(): Promise<OpenList | undefined> {
    return this.#context.app.openList(this.#select.ref);
  }

  async #open(): Promise<void> {
    const { app, screen, progress } = this.#context;
    const wasOpen = await screen.poll(async () => {
      // Its label may change with its choice.
      const select =
        (await readElement(app, this.#select.ref)) ?? (await screen.findOne(this.#sel));
      if (select instanceof Unmet) return select;
      this.#select = select;
      if (await this.#list()) return true;
      const found = await screen.findOne(this.#sel);
      const aim = found instanceof Unmet ? found : await screen.aimAt(found);
      const tapped = aim instanceof Unmet ? aim : await deliverTap(aim, this.#context);
      if (tapped instanceof Unmet) return tapped;
      this.#select = tapped.element;
      return false;
    }, progress.renewed());
    if (!wasOpen) await screen.awaitQuiet('draw', progress.renewed());
  }

  /** Leaves the option drawn, unless the list has dropped it for being chosen. */
  async #search(name: string): Promise<OpenList> {
    const { screen, progress } = this.#context;
    const select = (await readElement(this.#context.app, this.#select.ref)) ?? this.#select;
    const filters = takesText(select) && !('readonly' in select.attributes) && this.#by === 'label';
    let list = await this.#listWith(name);
    if (!list && filters) {
      await this.#type(select, name);
      list = await this.#listWith(name);
      // It may filter by something other than what it shows.
      if (!list) await this.#type(select, '');
    }
    // Options often arrive after the list does.
    return (
      list ??
      screen.poll(async () => {
        const found = await this.#scrollTo(name);
        if (found) return found;
        if (this.#seen.size === 0 && !(await this.#list())) return this.#unmet('opened no list');
        const offered = [...this.#seen].slice(0, OPTIONS_LISTED).map((one) => this.#show(one));
        const remedy =
          this.#by === 'value'
            ? '`label`, as the page may not tell the values of its options'
            : offered.length > 0
              ? `one of ${offered.join(', ')}`
              : undefined;
        return this.#unmet(`has no option ${this.#show(name)}`, remedy);
      }, progress.renewed())
    );
  }

  async #type(select: UiElement, text: string): Promise<void> {
    const { app, screen, progress } = this.#context;
    this.#context.willType(select, text);
    await app.replaceText(select, text);
    await screen.awaitQuiet('scroll', progress.renewed());
  }

  async #listWith(name: string): Promise<OpenList | undefined> {
    const list = await this.#list();
    if (!list) return undefined;
    for (const { label } of list.options) this.#seen.add(label);
    const isChosen = list.multiple && list.shown.includes(collapseSpace(name));
    return isChosen || this.#matches(list, name).length > 0 ? list : undefined;
  }

  /** A list opens at its chosen option, so both ways are tried. */
  async #scrollTo(name: string): Promise<OpenList | undefined> {
    const { app, screen, progress } = this.#context;
    let moves = 0;
    for (const way of [1, -1]) {
      for (let before: string | undefined; ; moves++) {
        const found = await this.#listWith(name);
        if (found) return found;
        const list = await this.#list();
        const area = list && (await app.scrollArea('y', this.#select.ref));
        const now = JSON.stringify([list?.place, list?.options.map(({ label }) => label)]);
        if (!area || now === before) break;
        if (moves >= MOST_SCROLLS)
          throw this.#failure(
            `has no option ${this.#show(name)} within ${MOST_SCROLLS} scrolls`,
            '`tap` it, `scroll` to the option with a higher maxScrolls, and `tap` that',
          );
        before = now;
        await app.scroll(centreOf(area), { x: 0, y: way * area[3] * SCROLLER_STRIDE });
        if (!(await this.#listWith(name))) await screen.awaitQuiet('scroll', progress.renewed());
      }
    }
    return undefined;
  }

  async #tap(name: string): Promise<unknown> {
    const { app, screen } = this.#context;
    const current = async (): Promise<DrawnOption[]> => this.#matches(await this.#list(), name);
    const [option, twin] = await current();
    const element = await readElement(app, option?.ref);
    if (twin) return this.#unmet(`has several options ${this.#show(name)}`);
    if (!option || !element) return this.#unmet(`has no option ${this.#show(name)}`);
    if (option.disabled) return this.#unmet(`has the option ${this.#show(name)} disabled`);
    const aim = await screen.aimAt(element);
    if (aim instanceof Unmet) return aim;
    // Scrolling to it may have given its node to another option.
    await screen.awaitQuiet('draw');
    const [again] = await current();
    if (again?.ref !== option.ref) return this.#unmet('keeps redrawing its options');
    return deliverTap(aim, this.#context);
  }

  /** An option with a second line of text also goes by its first. */
  #matches(list: OpenList | undefined, name: string): DrawnOption[] {
    const options = list?.options ?? [];
    if (this.#by === 'value') return options.filter(({ value }) => value === name);
    const wanted = collapseSpace(name);
    const whole = options.filter(({ label }) => label === wanted);
    return whole.length > 0 ? whole : options.filter(({ lines }) => lines[0] === wanted);
  }

  #show(name: string): string {
    return quote(name, this.#context.screen.conceal);
  }

  #unmet(state: string, remedy?: string): Unmet {
    return this.#context.screen.unfit(this.#select, state, remedy);
  }

  #failure(state: string, remedy?: string): UserError {
    const name = describeElement(this.#select, this.#context.screen.conceal);
    return new UserError(`${name} ${state}.`, remedy);
  }
}

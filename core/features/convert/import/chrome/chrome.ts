// A recording of Chrome DevTools' Recorder, as @puppeteer/replay runs it.
import type { z } from 'zod';
import { escapeRegex } from '../../../../language/element/patterns.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import { DEFAULT_ID_ATTRIBUTE } from '../../../../language/scenario/settings.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import {
  addressIn,
  type Draft,
  type Entry,
  giveUp,
  lost,
  readPositions,
  type Setting,
  siteOf,
  type Source,
} from '../conversion.ts';
import type { Ledger } from '../ledger.ts';
import { PageScript } from '../page-script.ts';
import type { Secrets } from '../secrets.ts';
import { cssString, first, FRAMES_COUNTED, frameAt, inside, sturdiest } from '../web-selectors.ts';
import { waitForElement } from './wait-for-element.ts';
import {
  type Chain,
  type Command,
  command,
  isOneOf,
  isStructural,
  matchesOf,
  namesOf,
  type recording,
  selectorOf,
} from './words.ts';

/** The Recorder notes a click's duration from here on. */
const HOLD_MS = 350;
/** Puppeteer sets a longer text at once. */
const MOST_KEYS = 99;
const MODIFIER = /^(Shift|Control|Alt|Meta)(Left|Right)?$/;
const KEYS: Record<string, string> = { ' ': 'Space', '\r': 'Enter', '\n': 'Enter' };
const ACTS_ON_ELEMENT = ['click', 'doubleClick', 'hover', 'change'];
/** Where a click lands on one of these makes no difference. */
const PLAIN_CONTROLS = 'button|a|link|select|checkbox|radio|tab|menuitem|option|textbox|searchbox';
const THIS_PAGE = 'performance.timeOrigin + location.href';
const NOT_IN_FRAME = 'A script runs in the page, and not in its frames.';

type Steps = z.output<typeof recording>['steps'];

class Reader {
  readonly #idAttribute: string;
  readonly #site: string | undefined;
  readonly #secrets: Secrets;
  /** Each modifier that is down, and whether anything was done with it. */
  readonly #held = new Map<string, boolean>();
  #tab = 'main';
  /** What must come before the step that is being read. */
  #before: Entry[] = [];

  constructor({ target }: Setting, site: string | undefined, secrets: Secrets) {
    this.#idAttribute = target?.idAttribute ?? DEFAULT_ID_ATTRIBUTE;
    [this.#site, this.#secrets] = [site, secrets];
  }

  read(step: Command, timeout: number | undefined): Entry[] {
    this.#before = step.frame?.some(Boolean) ? [lost(FRAMES_COUNTED)] : [];
    const action = this.#withNavigation(step, [this.#action(step)].flat());
    return [...this.#move(step), ...this.#before, ...action].map((one) =>
      typeof one === 'string' || !timeout || 'if' in one
        ? one
        : { ...one, timeout: timeout / 1000 },
    );
  }

  /** Keys go wherever the focus is. */
  #move({ target = 'main', type = '' }: Command): Entry[] {
    if (type.startsWith('key')) return [];
    const stays = (target || 'main') === this.#tab;
    this.#tab = type === 'close' ? 'main' : target || 'main';
    if (stays) return [];
    if (!target || target === 'main') return [{ switchTab: { index: 0 } }];
    const address = addressIn(target, this.#site);
    const origin = address === target ? '' : '\\w+://[^/]+';
    const move = { switchTab: { urlMatches: asLiteral(`^${origin}${escapeRegex(address)}$`) } };
    if (origin) return [move];
    // The Recorder names a frame of another site as it does a tab.
    const css = asLiteral(`iframe[src^=${cssString(URL.parse(target)?.origin ?? target)}]`);
    return [{ if: { condition: { exists: { css, negate: true } }, then: [move] } }];
  }

  #isInFrame({ frame = [], target = 'main' }: Command): boolean {
    return (
      frame.length > 0 || (/^https?:/.test(target) && addressIn(target, this.#site) === target)
    );
  }

  /** Puppeteer awaits any navigation, whatever address and title were recorded. */
  #withNavigation(step: Command, entries: Entry[]): Entry[] {
    if (!step.assertedEvents?.length || step.type === 'navigate') return entries;
    if (this.#isInFrame(step) || step.type === 'close')
      return [...entries, lost('No step checks that it leads to another page.')];
    const after = new PageScript();
    after.failIf(
      `${THIS_PAGE} === ${after.arg('page', '${vars.page}')}`,
      "'The page did not navigate'",
    );
    return [new PageScript().add(THIS_PAGE).step('page'), ...entries, after.step()];
  }

  #selector({ frame = [] }: Command, chain: Chain, key: 'name' | 'label'): Selector | undefined {
    const own = selectorOf(chain, this.#idAttribute, key);
    return own && inside(own, frame.map(frameAt));
  }

  #element(step: Command): Selector {
    const { selectors = [], type } = step;
    // The text of a field is its value, which a later step changes.
    const isField = type === 'change' || isOneOf(step, 'input|textarea|select');
    const best = sturdiest(
      selectors
        .filter((chain) => !isField || !chain.at(-1)?.startsWith('text/'))
        .map((chain) => this.#selector(step, chain, 'name')),
    );
    // The Recorder offers several, which each find one element. Of a person's own, the first match counts.
    if (best) return selectors.length > 1 ? best : first(best);
    const script = new PageScript();
    const [finding, found] = script.locate(this.#matches(step, script), 'element');
    this.#before.push(finding);
    return found;
  }

  #matches(step: Command, script: PageScript): string {
    const chains = step.selectors?.filter(isStructural) ?? [];
    return chains.length === 0 || this.#isInFrame(step)
      ? giveUp('None of its selectors has an equivalent.')
      : matchesOf(chains, script);
  }

  #modifiers(): string[] {
    for (const name of this.#held.keys()) this.#held.set(name, true);
    return [...this.#held.keys()];
  }

  #pointer(step: Command): object {
    const { offsetX: x, offsetY: y } = step;
    const isAimed = x !== undefined && y !== undefined && !isOneOf(step, PLAIN_CONTROLS);
    return {
      ...this.#element(step),
      at: isAimed ? [Math.round(x), Math.round(y)] : undefined,
      modifiers: this.#held.size > 0 ? this.#modifiers() : undefined,
    };
  }

  #action(step: Command): Entry | Entry[] {
    const { type, url = '', button = 'primary', duration = 0 } = step;
    switch (type) {
      case 'navigate':
        if (/^(chrome|edge|about|chrome-search):/.test(url))
          return `The browser's own page ${url} is left out.`;
        if (step.frame?.length) giveUp('No step opens an address in a frame.');
        return { navigate: asLiteral(addressIn(url, this.#site)) };
      case 'setViewport':
        return [
          ...(step.isMobile || step.hasTouch || (step.deviceScaleFactor || 1) !== 1
            ? [lost('Its touch, its pixel ratio or its phone mode: see runsOn.browser.emulate.')]
            : []),
          { setViewport: { width: step.width, height: step.height } },
        ];
      case 'click':
      case 'doubleClick':
        if (button === 'secondary' && type === 'click') return { rightTap: this.#pointer(step) };
        if (button !== 'primary') giveUp(`No step presses the ${button} button so.`);
        if (type === 'doubleClick') return { doubleTap: this.#pointer(step) };
        return duration >= HOLD_MS
          ? { longPress: { sel: this.#pointer(step), duration: Math.round(duration) / 1000 } }
          : { tap: this.#pointer(step) };
      case 'hover':
        return { hover: this.#element(step) };
      case 'change':
        return this.#change(step);
      case 'keyDown':
      case 'keyUp':
        return this.#key(step);
      case 'close':
        return { closeTab: {} };
      case 'waitForElement':
        return this.#waitForElement(step);
      case 'waitForExpression':
        return this.#waitForExpression(step);
      case 'scroll':
        return this.#scroll(step);
      case 'emulateNetworkConditions':
        if (!step.download && !step.upload) giveUp('No step takes the browser offline.');
        return step.download === -1 && step.upload === -1 && !step.latency
          ? 'The network is not slowed.'
          : lost('The slower network. `reins run --chaos` delays requests.');
      default:
        return giveUp(
          type === 'customStep'
            ? 'Only an extension knows this step.'
            : 'The Recorder has no such step.',
        );
    }
  }

  #key({ type, key = '' }: Command): Entry[] {
    const modifier = MODIFIER.exec(key)?.[1];
    if (!modifier)
      return type === 'keyUp'
        ? []
        : [{ press: asLiteral([...this.#modifiers(), KEYS[key] ?? key].join('+')) }];
    const wasAlone = this.#held.get(modifier) === false;
    if (type === 'keyDown') this.#held.set(modifier, false);
    else this.#held.delete(modifier);
    return type === 'keyUp' && wasAlone ? [{ press: modifier }] : [];
  }

  #change(step: Command): Entry {
    const value = step.value ?? giveUp('It has no value.');
    const text = this.#secrets.spell(asLiteral(value), namesOf(step));
    const sel = this.#element(step);
    this.#modifiers();
    if (isOneOf(step, 'select')) return { selectOption: { sel, option: text } };
    const isNoList = isOneOf(step, 'input|textarea|textbox|searchbox|spinbutton');
    const byKeys = value.length <= MOST_KEYS || undefined;
    return { fill: { into: sel, text, byKeys, orSelect: isNoList ? undefined : true } };
  }

  #waitForElement(step: Command): Entry[] {
    const properties = asLiteral(step.properties);
    if (typeof properties?.value === 'string')
      properties.value = this.#secrets.spell(properties.value, namesOf(step));
    return waitForElement(
      { ...step, properties },
      (chain) => this.#selector(step, chain, 'label'),
      this.#isInFrame(step),
    );
  }

  #waitForExpression(step: Command): Entry {
    const expression = step.expression ?? giveUp('It has no expression.');
    if (step.frame?.length) giveUp(NOT_IN_FRAME);
    return new PageScript()
      .add('const holds = await (', expression, ');')
      .failIf('!holds', "'The expression does not hold'")
      .step();
  }

  #scroll(step: Command): Entry {
    const { x = 0, y = 0, selectors } = step;
    if (step.frame?.length || (selectors && !selectors.some(isStructural)))
      return lost('The scroll. An action still scrolls to its element.');
    const script = new PageScript();
    if (selectors) script.find(this.#matches(step, script));
    return script.add(`${selectors ? 'element' : 'window'}.scroll(${x}, ${y});`).step();
  }
}

/** The Recorder may note a text in parts, and each part of a password would become a secret. */
function goesOn(steps: Steps, at: number): boolean {
  const step = steps[at];
  let next = at + 1;
  while (steps[next]?.type === 'keyUp' || MODIFIER.test(String(steps[next]?.key))) next++;
  const placeOf = (one: Steps[number] | undefined): string =>
    JSON.stringify([one?.type, one?.target, one?.frame, [one?.selectors].flat()[0]]);
  return (
    typeof step?.value === 'string' &&
    step.value !== '' &&
    !step.assertedEvents &&
    placeOf(step) === placeOf(steps[next]) &&
    String(steps[next]?.value).startsWith(step.value)
  );
}

/** `press` also lets the key go, so it is what leads to the next page. */
function withEventsOnKeyDown(steps: Steps): Steps {
  const isPair = (down: Steps[number] | undefined, up: Steps[number] | undefined): boolean =>
    down?.type === 'keyDown' && up?.type === 'keyUp' && down.key === up.key;
  return steps.map((step, at) => {
    const next = steps[at + 1];
    if (isPair(step, next) && next?.assertedEvents)
      return { ...step, assertedEvents: next.assertedEvents };
    return isPair(steps[at - 1], step) ? { ...step, assertedEvents: undefined } : step;
  });
}

export function fromChrome(
  source: Source,
  { title, timeout, steps }: z.output<typeof recording>,
  ledger: Ledger,
  setting: Setting,
): Draft {
  const positions = readPositions(source);
  const urls = steps.map((step) => String(step.url));
  const site = siteOf(urls, setting.target);
  const reader = new Reader(setting, site, ledger.secrets);
  const entries = withEventsOnKeyDown(steps).flatMap((step, at) => {
    const position = positions.at(0, ['steps', at]);
    const { data, error } = command.safeParse(step);
    if (ACTS_ON_ELEMENT.includes(step.type) && (data?.selectors?.length ?? 0) > 1)
      ledger.lose(
        position,
        `step ${at + 1}, ${step.type}`,
        'An action keeps the sturdiest of its selectors, and does not fall back on the others.',
      );
    return ledger.convert(position, String(at), JSON.stringify(steps[at]), () => {
      if (!data) giveUp(`Its ${error.issues[0]?.path.join('.')} is of the wrong kind.`);
      return step.type === 'change' && goesOn(steps, at)
        ? []
        : reader.read(data, data.timeout || timeout);
    });
  });
  return {
    format: 'a Chrome recording',
    url: site,
    scenarios: [{ name: asLiteral(title?.trim() || 'Recording'), steps: entries }],
  };
}

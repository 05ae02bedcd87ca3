// A recording of Chrome DevTools' Recorder, as @puppeteer/replay runs it.
import { z } from 'zod';
import { escapeRegex } from '../../../language/element/patterns.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { DEFAULT_ID_ATTRIBUTE } from '../../../language/scenario/settings.ts';
import { selector as selectorSchema } from '../../../language/steps/schema/selector-schema.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import {
  addressIn,
  type Draft,
  type Entry,
  giveUp,
  readPositions,
  type Setting,
  type Source,
} from './conversion.ts';
import type { Ledger } from './ledger.ts';
import { fromCss, fromXpath, sturdiest } from './web-selectors.ts';

/** A slower click is a hold. */
const HOLD_MS = 700;
const MODIFIER = /^(Shift|Control|Alt|Meta)(Left|Right)?$/;
const KEYS: Record<string, string> = { ' ': 'Space', '\r': 'Enter', '\n': 'Enter' };

export const recording = z.object({
  title: z.string().optional(),
  timeout: z.number().optional(),
  steps: z.array(z.looseObject({ type: z.string() })).min(1),
});

const command = z
  .object({
    type: z.string(),
    target: z.string(),
    frame: z.array(z.number()),
    timeout: z.number(),
    selectors: z.array(z.union([z.string(), z.array(z.string())])),
    url: z.string(),
    value: z.string(),
    key: z.string(),
    button: z.string(),
    operator: z.string(),
    visible: z.boolean(),
    isMobile: z.boolean(),
    attributes: z.record(z.string(), z.string()),
    properties: z.record(z.string(), z.unknown()),
    duration: z.number(),
    offsetX: z.number(),
    offsetY: z.number(),
    count: z.number(),
    width: z.number(),
    height: z.number(),
    download: z.number(),
    upload: z.number(),
    latency: z.number(),
  })
  .partial();
type Command = z.output<typeof command>;

function partOf(written: string, idAttribute: string): Selector | undefined {
  const [, kind, rest = written] = /^(aria|text|xpath|pierce)\/(.*)$/s.exec(written) ?? [];
  if (kind === 'xpath') return fromXpath(rest, idAttribute);
  if (kind === 'text') return rest.trim() ? { text: rest.trim() } : undefined;
  if (kind !== 'aria') return fromCss(rest, idAttribute);
  const [, name = rest, role] = /^(.*)\[role=["']([^"']+)["']\]$/s.exec(rest) ?? [];
  // Icon fonts put their code points into Chrome's names, and Chrome has roles that ARIA has not.
  const label = name.replace(/\p{Co}/gu, '').trim();
  const isAria =
    role &&
    role !== 'generic' &&
    selectorSchema.safeParse({ role }).success &&
    /^[a-z]+$/.test(role) &&
    role !== 'image';
  return label || isAria ? { ...(isAria && { role }), ...(label && { label }) } : undefined;
}

class Reader {
  readonly #setting: Setting;
  readonly #held = new Set<string>();
  #tab = 'main';

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  read(step: Command, timeout = step.timeout): Entry[] {
    const { target = 'main', type } = step;
    const entries = [this.#action(step)]
      .flat()
      .map((one) =>
        typeof one === 'string' || !timeout || 'sleep' in one
          ? one
          : { ...one, timeout: timeout / 1000 },
      );
    const moves = target !== this.#tab && type !== 'keyUp' && !step.frame?.length;
    if (moves) this.#tab = target;
    if (type === 'close') this.#tab = 'main';
    return [
      ...(moves
        ? [
            {
              switchTab:
                target === 'main'
                  ? { index: 0 }
                  : { urlMatches: asLiteral(`^${escapeRegex(target)}$`) },
            },
          ]
        : []),
      ...entries,
    ];
  }

  /** A chain goes from the outermost element inwards. Its nameless ends add nothing to a click. */
  #element({ selectors = [], type }: Command): Selector {
    const idAttribute = this.#setting.target?.idAttribute ?? DEFAULT_ID_ATTRIBUTE;
    const offered = selectors.map((chain) => {
      const written = [chain].flat();
      // The text of a field is its value, which a later step changes.
      if (type === 'change' && written.at(-1)?.startsWith('text/')) return undefined;
      const parts = written.map((part) => partOf(part, idAttribute));
      if (parts.includes(undefined)) return undefined;
      return parts.reduce((within, part) => ({ ...part, within }));
    });
    return asLiteral(sturdiest(offered) ?? giveUp('None of its selectors has an equivalent.'));
  }

  #pointer(step: Command): object {
    const { selectors = [], offsetX, offsetY } = step;
    const isSurface = selectors.flat().some((one) => /\bcanvas\b[^ /]*$/.test(one));
    return {
      ...this.#element(step),
      at: isSurface ? [offsetX, offsetY] : undefined,
      modifiers: this.#held.size > 0 ? [...this.#held] : undefined,
    };
  }

  #action(step: Command): Entry | Entry[] {
    const { type, url = '', key = '', button = 'primary', duration = 0 } = step;
    const modifier = MODIFIER.exec(key)?.[1];
    switch (type) {
      case 'navigate':
        if (/^(chrome|edge|about|chrome-search):/.test(url))
          return `The browser's own page ${url} is left out.`;
        return {
          navigate: asLiteral(addressIn(url, URL.parse(this.#setting.target?.url ?? '')?.origin)),
        };
      case 'setViewport':
        return [
          ...(step.isMobile ? ['It was recorded as a phone: see runsOn.browser.emulate.'] : []),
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
        if (!modifier) return { press: asLiteral([...this.#held, KEYS[key] ?? key].join('+')) };
        this.#held.add(modifier);
        return [];
      case 'keyUp':
        this.#held.delete(modifier ?? '');
        return [];
      case 'close':
        return { closeTab: {} };
      case 'waitForElement':
        return { assert: this.#checks(step) };
      case 'emulateNetworkConditions':
        return step.download === -1 && step.upload === -1 && !step.latency
          ? 'The network is not slowed.'
          : giveUp('No step slows the network. `reins run --chaos` delays requests.');
      case 'scroll':
        return giveUp(
          'No step scrolls to a pixel. An action scrolls to its element by itself, so this can often go.',
        );
      case 'waitForExpression':
        return giveUp('A scenario runs no JavaScript.');
      default:
        return giveUp(
          type === 'customStep'
            ? 'Only an extension knows this step.'
            : 'The Recorder has no such step.',
        );
    }
  }

  /** The recording does not say whether the field is a list, though a selector may. */
  #change(step: Command): Entry {
    const [sel, text] = [this.#element(step), asLiteral(step.value ?? giveUp('It has no value.'))];
    const isA = (names: string): boolean =>
      (step.selectors ?? [])
        .flat()
        .some((one) =>
          new RegExp(`(^(?!aria/|text/)(.*[ >/])?|role=")(${names})\\b[^ >/]*$`).test(one),
        );
    if (isA('select')) return { selectOption: { sel, option: text } };
    return {
      fill: {
        into: sel,
        text,
        orSelect: isA('input|textarea|textbox|searchbox|spinbutton') ? undefined : true,
      },
    };
  }

  #checks(step: Command): object[] {
    const { count = 1, operator = '>=', visible = true, attributes = {}, properties = {} } = step;
    const sel = this.#element(step);
    const details = [
      ...Object.entries(attributes).map(([name, equals]) => ({
        attribute: { sel, ...asLiteral({ name, equals }) },
      })),
      ...Object.entries(asLiteral(properties)).map(([name, equals]) => {
        if (name === 'value') return { value: { sel, equals } };
        if (name === 'innerText' || name === 'textContent') return { text: { sel, equals } };
        if (name === 'disabled') return equals ? { disabled: sel } : { enabled: sel };
        if (name === 'checked')
          return equals
            ? { selected: sel }
            : { exists: { ...sel, traits: ['selected'], negate: true } };
        return giveUp(`No assertion reads the property ${name}.`);
      }),
    ];
    if (details.length > 0 && (count !== 1 || !visible))
      giveUp('An assertion on properties takes one element, which is there.');
    if (operator === '>=' && count === 1)
      return [{ exists: { ...sel, negate: visible ? undefined : true } }, ...details];
    // `visible: false` turns the whole condition round.
    const bounds = visible
      ? { '>=': { atLeast: count }, '<=': { atMost: count }, '==': { equals: count } }
      : { '>=': { atMost: count - 1 }, '<=': { atLeast: count + 1 } };
    return [
      {
        count: {
          sel,
          ...(bounds[operator as '>='] ?? giveUp('No assertion says that a count differs.')),
        },
      },
      ...details,
    ];
  }
}

export function fromChrome(
  source: Source,
  { title, timeout, steps }: z.output<typeof recording>,
  ledger: Ledger,
  setting: Setting,
): Draft {
  const [positions, reader] = [readPositions(source), new Reader(setting)];
  const entries = steps.flatMap((step, at) =>
    ledger.convert(positions.at(0, ['steps', at]), String(at), JSON.stringify(step), () => {
      const { data, error } = command.safeParse(step);
      return data
        ? reader.read(data, data.timeout ?? (timeout === 5000 ? undefined : timeout))
        : giveUp(`Its ${error.issues[0]?.path.join('.')} is of the wrong kind.`);
    }),
  );
  const url = steps.map((step) => String(step.url)).find((one) => /^https?:/.test(one));
  return {
    format: 'a Chrome recording',
    url,
    scenarios: [{ name: asLiteral(title?.trim() || 'Recording'), steps: entries }],
  };
}

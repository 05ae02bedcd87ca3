// Maestro's commands, other than those that hold commands.
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { type Entry, giveUp, setVariable } from '../conversion.ts';
import {
  absence,
  type Args,
  argsOf,
  conditionOf,
  COPIED,
  isTrue,
  numberOf,
  type Scope,
  selectorOf,
  textOf,
  visibility,
} from './words.ts';

const MOST_COPIES = 100;
/** Without a count, Maestro erases this many characters. */
const ERASES_ALL = 50;
const TYPED = '${vars.random}';
const KEYS: Record<string, Entry> = {
  enter: { press: 'Enter' },
  backspace: { press: 'Backspace' },
  tab: { press: 'Tab' },
  escape: { press: 'Escape' },
  back: { back: {} },
  home: { pressButton: 'home' },
  'volume up': { pressButton: 'volumeUp' },
  'volume down': { pressButton: 'volumeDown' },
};
const ORIENTATIONS: Record<string, string> = {
  portrait: 'portrait',
  landscapeleft: 'landscape',
  landscaperight: 'landscape',
};

export interface Context {
  scope: Scope;
  isWeb: boolean;
}

export function copies(count: unknown, scope: Scope, entries: Entry[]): Entry[] {
  const times = numberOf(count, scope);
  if (typeof times !== 'number' || times > MOST_COPIES)
    giveUp(`Steps are repeated by copying them, a fixed number of times up to ${MOST_COPIES}.`);
  return Array.from({ length: times }, () => entries).flat();
}

const secondsOf = (millis: unknown, scope: Scope): number | undefined =>
  millis === undefined
    ? undefined
    : numberOf(millis, scope) / 1000 || giveUp('Its timeout must be a fixed number.');
const pairOf = (written: unknown): number[] =>
  String(written)
    .split(',')
    .map((one) => parseFloat(one));
const isShare = (written: unknown): boolean => String(written).includes('%');

function tap(
  action: 'tap' | 'doubleTap' | 'longPress',
  written: unknown,
  { scope }: Context,
): Entry[] {
  const { point, repeat = '1', optional, ...rest } = argsOf(written, 'text');
  if (point !== undefined && ('id' in rest || 'text' in rest)) {
    if (isShare(point)) giveUp('A point inside an element is given in pixels, as `at`.');
  } else if (point !== undefined) {
    if (action !== 'tap' || !isShare(point))
      giveUp('Only a tap goes to a point, given as shares of the screen.');
    const [x = 0, y = 0] = pairOf(point);
    return copies(repeat, scope, [{ tapPoint: { x: x / 100, y: y / 100 } }]);
  }
  const sel = selectorOf(rest, scope);
  const aimed = { ...sel, at: point === undefined ? undefined : pairOf(point) };
  const steps = copies(repeat, scope, [
    action === 'longPress' ? { longPress: { sel: aimed, duration: 3 } } : { [action]: aimed },
  ]);
  return isTrue(optional) ? [{ if: { condition: { exists: sel }, then: steps } }] : steps;
}

function swipe(written: unknown, { scope }: Context): Entry {
  const { direction, from, start, end } = argsOf(written, 'direction');
  if (direction !== undefined)
    return {
      swipe: {
        on: from === undefined ? undefined : selectorOf(from, scope),
        direction: textOf(direction, scope).toLowerCase(),
        amount: 0.4,
      },
    };
  const [[x1 = 0, y1 = 0], [x2 = 0, y2 = 0]] = [pairOf(start), pairOf(end)];
  if (!isShare(start)) return { swipe: { from: [x1, y1], to: [x2, y2] } };
  const [across, down] = [x2 - x1, y2 - y1];
  const isAcross = Math.abs(across) > Math.abs(down);
  const way = isAcross ? (across > 0 ? 'right' : 'left') : down > 0 ? 'down' : 'up';
  return {
    swipe: { direction: way, amount: Math.abs(isAcross ? across : down) / 100 },
    from: `From ${String(start)} to ${String(end)}; this one goes through the centre`,
  };
}

function random(charset: string, length: unknown, { scope }: Context, text = TYPED): Entry[] {
  return [
    {
      generate: {
        random: { string: { length: numberOf(length ?? '8', scope), charset } },
        into: { var: 'random' },
      },
    },
    { type: { text } },
  ];
}

function check(written: unknown, checks: object[]): Entry {
  return isMap(written) && isTrue(written.optional)
    ? `An optional check, which could fail nothing: ${JSON.stringify(written)}`
    : { assert: checks };
}

type Converter = (written: unknown, context: Context) => Entry | Entry[];
const word: Converter = (_written, context) => random('alpha', '8', context);
const link: Converter = (written, { scope, isWeb }) => ({
  [isWeb ? 'navigate' : 'openUrl']: textOf(argsOf(written, 'link').link, scope),
});
const refused =
  (reason: string): Converter =>
  () =>
    giveUp(reason);
const [script, model] = [
  refused('A scenario runs no JavaScript.'),
  refused('No model has a say in a verdict.'),
];

const COMMANDS: Record<string, Converter> = {
  tapOn: (written, context) => tap('tap', written, context),
  doubleTapOn: (written, context) => tap('doubleTap', written, context),
  longPressOn: (written, context) => tap('longPress', written, context),
  assertVisible: (written, { scope }) => check(written, visibility(written, scope)),
  assertNotVisible: (written, { scope }) => check(written, [absence(written, scope)]),
  extendedWaitUntil(written, { scope }) {
    const { visible, notVisible, timeout } = argsOf(written, 'visible');
    const entry = check(written, [
      ...(visible === undefined ? [] : visibility(visible, scope)),
      ...(notVisible === undefined ? [] : [absence(notVisible, scope)]),
    ]);
    return typeof entry === 'string' ? entry : { ...entry, timeout: secondsOf(timeout, scope) };
  },
  assertScreenshot(written, { scope }) {
    const { path, thresholdPercentage = '95', cropOn } = argsOf(written, 'path');
    const baseline = textOf(path, scope)
      .replace(/^.*\//, '')
      .replace(/(\.png)?$/, '.png');
    const threshold = Number((100 - numberOf(thresholdPercentage, scope)).toFixed(4));
    return {
      assert: [
        {
          visual: {
            baseline,
            element: cropOn === undefined ? undefined : selectorOf(cropOn, scope),
            compare: 'pixelmatch',
            threshold,
          },
        },
      ],
    };
  },
  inputText: (written, { scope }) => ({
    type: { text: textOf(argsOf(written, 'text').text ?? '', scope) },
  }),
  inputRandomText: (written, context) => random('alpha', argsOf(written, 'length').length, context),
  inputRandomNumber: (written, context) =>
    random('numeric', argsOf(written, 'length').length, context),
  inputRandomEmail: (_written, context) => random('hex', '10', context, `${TYPED}@example.com`),
  inputRandomPersonName: word,
  inputRandomCityName: word,
  inputRandomCountryName: word,
  inputRandomColorName: word,
  eraseText(written, { scope }) {
    const { charactersToErase: count = String(ERASES_ALL) } = argsOf(written, 'charactersToErase');
    return numberOf(count, scope) >= ERASES_ALL
      ? [{ press: 'ControlOrMeta+A' }, { press: 'Backspace' }]
      : copies(count, scope, [{ press: 'Backspace' }]);
  },
  pressKey: (written, { scope }) =>
    KEYS[textOf(argsOf(written, 'key').key, scope).toLowerCase()] ??
    giveUp('No step presses this key.'),
  back: () => ({ back: {} }),
  hideKeyboard: () => 'hideKeyboard: on Android, a keyboard that hides the next target is closed.',
  copyTextFrom(written, { scope }) {
    const sel = selectorOf(written, scope);
    return { wait: { for: sel }, extract: { [COPIED]: { sel, prop: 'text' } } };
  },
  // Maestro's clipboard is its own, and not the device's.
  setClipboard(written, { scope }) {
    const text = textOf(argsOf(written, 'text').text, scope);
    return /(?<!\$)\$\{/.test(text)
      ? giveUp('It needs a text without variables.')
      : setVariable(COPIED, JSON.stringify(text));
  },
  pasteText: () => ({ type: { text: `\${vars.${COPIED}}` } }),
  scroll: () => ({ swipe: { direction: 'up', amount: 0.4 } }),
  swipe,
  scrollUntilVisible(written, { scope }) {
    const { element, direction } = argsOf(written, 'element');
    return {
      scroll: {
        to: selectorOf(element, scope),
        direction: direction === undefined ? undefined : textOf(direction, scope).toLowerCase(),
      },
    };
  },
  waitForAnimationToEnd: (written, { scope }) => ({
    wait: { until: 'settled', timeout: secondsOf(argsOf(written, 'timeout').timeout, scope) },
  }),
  openLink: link,
  openBrowser: link,
  setLocation(written, { scope }) {
    const { latitude, longitude } = argsOf(written, 'latitude');
    return { setLocation: { lat: numberOf(latitude, scope), lon: numberOf(longitude, scope) } };
  },
  setOrientation: (written, { scope }) => ({
    setOrientation:
      ORIENTATIONS[
        textOf(argsOf(written, 'orientation').orientation, scope).toLowerCase().replaceAll('_', '')
      ] ?? giveUp('A device is turned to portrait or landscape.'),
  }),
  clearKeychain: () => ({ clearKeychain: {} }),
  takeScreenshot: (written, { scope }) => ({
    wait: { until: 'settled' },
    capture: ['screenshot'],
    from: `takeScreenshot ${textOf(argsOf(written, 'path').path, scope)}`,
  }),
  startRecording: () => ({ wait: { until: 'settled' }, capture: ['video'] }),
  stopRecording: () => 'stopRecording: the video ends with the scenario.',
  action: (written, context) => convertCommand(textOf(written, context.scope), '', context),
  assertTrue: (written, { scope }) =>
    check(written, [conditionOf(argsOf(written, 'condition').condition, scope)]),
  runScript: script,
  evalScript: script,
  assertWithAI: model,
  assertNoDefectsWithAI: model,
  extractTextWithAI: model,
};

export function convertCommand(name: string, written: unknown, context: Context): Entry | Entry[] {
  return Object.hasOwn(COMMANDS, name)
    ? (COMMANDS[name]?.(written, context) ?? [])
    : giveUp('No step does this.');
}

export function textsOf(map: unknown, scope: Scope): Record<string, string> {
  return Object.fromEntries(
    Object.entries((isMap(map) ? map : {}) satisfies Args).map(([name, value]) => [
      name,
      textOf(value, scope),
    ]),
  );
}

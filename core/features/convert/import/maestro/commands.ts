// Maestro's commands, other than those that hold commands.
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { addressIn, type Entry, giveUp, lost, setVariable } from '../conversion.ts';
import {
  absence,
  type Args,
  argsOf,
  conditionOf,
  COPIED,
  guarded,
  isTrue,
  numberOf,
  type Scope,
  selectorOf,
  statelessSelector,
  statesOf,
  textOf,
  visibility,
} from './words.ts';

const MOST_COPIES = 100;
/** Without a count, Maestro erases this many characters. */
const ERASES_ALL = 50;
/** Maestro scrolls for 20 s unless it is told otherwise, and Reins 15 times. */
const SECONDS_PER_SCROLL = 20 / 15;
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
  /** The origin that the target stands for. */
  site: string | undefined;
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
  if (point !== undefined && ['id', 'text', 'css'].some((key) => key in rest)) {
    if (isShare(point)) giveUp('A point inside an element is given in pixels, as `at`.');
  } else if (point !== undefined) {
    if (action !== 'tap' || !isShare(point))
      giveUp('Only a tap goes to a point, given as shares of the screen.');
    const [x = 0, y = 0] = pairOf(point);
    return copies(repeat, scope, [{ tapPoint: { x: x / 100, y: y / 100 } }]);
  }
  const [sel, states] = [statelessSelector(rest, scope), statesOf(rest, scope)];
  const aimed = { ...sel, at: point === undefined ? undefined : pairOf(point) };
  const steps = copies(repeat, scope, [
    action === 'longPress' ? { longPress: { sel: aimed, duration: 3 } } : { [action]: aimed },
  ]);
  if (isTrue(optional)) return guarded(visibility(rest, scope), steps);
  return states.length > 0 ? [{ assert: states }, ...steps] : steps;
}

function swipe(written: unknown, { scope }: Context): Entry | Entry[] {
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
  const isCentred = x1 === 50 && y1 === 50 && across * down === 0;
  return [
    ...(isCentred
      ? []
      : [lost(`The swipe goes ${way} from the centre, and not from ${String(start)}.`)]),
    { swipe: { direction: way, amount: Math.abs(isAcross ? across : down) / 100 } },
  ];
}

function scrollUntilVisible(written: unknown, { scope }: Context): Entry[] {
  const { element, direction, timeout, optional } = argsOf(written, 'element');
  if (isTrue(optional)) giveUp('A scroll that finds nothing fails its scenario.');
  const seconds = secondsOf(timeout, scope);
  const maxScrolls = seconds && Math.ceil(seconds / SECONDS_PER_SCROLL);
  const states = statesOf(element, scope);
  return [
    ...(seconds
      ? [lost(`Its timeout of ${seconds} s is now a limit of scrolls, ${maxScrolls}.`)]
      : []),
    {
      scroll: {
        to: statelessSelector(element, scope),
        direction: direction === undefined ? undefined : textOf(direction, scope).toLowerCase(),
        maxScrolls,
      },
    },
    ...(states.length > 0 ? [{ assert: states }] : []),
  ];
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

function check(written: unknown, checks: object[], timeout?: number): Entry {
  return isMap(written) && isTrue(written.optional)
    ? lost(
        `An optional check can fail nothing, and its wait is left out: ${JSON.stringify(written)}`,
      )
    : { assert: checks, timeout };
}

type Converter = (written: unknown, context: Context) => Entry | Entry[];
const word: Converter = (_written, context) => [
  lost('It types eight random letters, and no real name.'),
  ...random('alpha', '8', context),
];
const link: Converter = (written, { scope, isWeb, site }) => {
  const address = textOf(argsOf(written, 'link').link, scope);
  return isWeb ? { navigate: addressIn(address, site) } : { openUrl: address };
};
/** A capture belongs to a step, and this one cannot fail. */
const pauseFor = (capture: string, reason: string): Entry => ({
  sleep: { seconds: 0.1, reason },
  capture: [capture],
});
const refused =
  (reason: string): Converter =>
  () =>
    giveUp(reason);
const [script, model] = [
  refused(
    "Maestro's scripts run outside the app, with objects of their own. Use `exec` or `http`.",
  ),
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
    const checks = [
      ...(visible === undefined ? [] : visibility(visible, scope)),
      ...(notVisible === undefined ? [] : [absence(notVisible, scope)]),
    ];
    return check(written, checks, secondsOf(timeout, scope));
  },
  assertScreenshot(written, { scope }) {
    const { path, thresholdPercentage = '95', cropOn } = argsOf(written, 'path');
    const baseline = textOf(path, scope)
      .replace(/^.*\//, '')
      .replace(/(\.png)?$/, '.png');
    const threshold = Number((100 - numberOf(thresholdPercentage, scope)).toFixed(4));
    return [
      lost(`Maestro's picture is not copied. Put it in baselines/${baseline}, or approve a run.`),
      {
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
      },
    ];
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
      ? [
          lost(`It erases the whole text, and not at most ${String(count)} characters.`),
          { press: 'ControlOrMeta+A' },
          { press: 'Backspace' },
        ]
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
  scrollUntilVisible,
  waitForAnimationToEnd: (written, { scope }) => [
    lost('A screen that never comes to rest fails the step, where Maestro goes on.'),
    { wait: { until: 'settled', timeout: secondsOf(argsOf(written, 'timeout').timeout, scope) } },
  ],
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
  takeScreenshot: (written, { scope }) =>
    pauseFor('screenshot', `takeScreenshot ${textOf(argsOf(written, 'path').path, scope)}`),
  startRecording: () => pauseFor('video', 'startRecording'),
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

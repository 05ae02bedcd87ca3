// What a command says that its steps do not keep. A field that is not named here counts as lost.
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { RELATIONS } from '../../../../language/element/selector.ts';
import { argsOf, isTrue } from './words.ts';

const NESTING = [...RELATIONS, 'childOf', 'containsChild'];
const SELECTOR = [
  'text',
  'id',
  'css',
  'index',
  'enabled',
  'checked',
  'selected',
  'focused',
  ...NESTING,
];
const TAP = [...SELECTOR, 'point', 'repeat', 'optional'];
const BLOCK = ['file', 'commands', 'env'];
const LAUNCH = [
  'appId',
  'url',
  'clearState',
  'clearKeychain',
  'stopApp',
  'permissions',
  'arguments',
];

// prettier-ignore
const KEPT: Record<string, string[]> = {
  tapOn: TAP, doubleTapOn: TAP, longPressOn: TAP, copyTextFrom: SELECTOR,
  assertVisible: [...SELECTOR, 'optional'], assertNotVisible: [...SELECTOR, 'optional'],
  assertTrue: ['condition', 'optional'], assertScreenshot: ['path', 'thresholdPercentage', 'cropOn'],
  extendedWaitUntil: ['visible', 'notVisible', 'timeout', 'optional'], waitForAnimationToEnd: ['timeout'],
  inputText: ['text'], inputRandomText: ['length'], inputRandomNumber: ['length'], setClipboard: ['text'],
  eraseText: ['charactersToErase'], pressKey: ['key'], openLink: ['link'],
  swipe: ['direction', 'from', 'start', 'end'], scrollUntilVisible: ['element', 'direction', 'timeout', 'optional'],
  setLocation: ['latitude', 'longitude'], setOrientation: ['orientation'],
  takeScreenshot: ['path'], startRecording: ['path'],
  runFlow: [...BLOCK, 'when'], retry: [...BLOCK, 'maxRetries'], repeat: [...BLOCK, 'times', 'while'],
  launchApp: LAUNCH, stopApp: ['appId'], killApp: ['appId'], clearState: ['appId'], setPermissions: ['appId', 'permissions'],
};

/** Maestro's ways to wait until the app is ready, as every step does. */
const NEEDLESS = ['label', 'waitUntilVisible', 'waitToSettleTimeoutMs'];
/** Where they are off, nothing is lost. */
const SWITCHES = ['optional', 'retryTapIfNoChange', 'centerElement', 'browser', 'autoVerify'];

const REASONS: Record<string, string> = {
  optional: '`optional`: the step fails the scenario if it cannot be done.',
  retryTapIfNoChange: '`retryTapIfNoChange`: the tap is sent once.',
  centerElement: '`centerElement`: scrolling stops once the middle of the element is in view.',
  visibilityPercentage:
    '`visibilityPercentage`: scrolling stops once the middle of the element is in view.',
  index: "`index` counts in the order of the element tree, and not from the screen's top.",
  containsChild: '`containsChild`: any text that the element shows counts, in that letter case.',
};

function leftOut(written: unknown, kept: string[]): string[] {
  return Object.entries(isMap(written) ? written : {}).flatMap(([key, value]) => {
    if (NEEDLESS.includes(key) || (SWITCHES.includes(key) && !isTrue(value))) return [];
    if (!kept.includes(key)) return [REASONS[key] ?? `\`${key}\` is left out.`];
    if (key === 'when' || key === 'while')
      return leftOut(value, ['platform', 'visible', 'notVisible', 'true']);
    const isSelector = [...NESTING, 'element', 'from', 'cropOn', 'visible', 'notVisible'].includes(
      key,
    );
    const isChanged = key === 'index' || key === 'containsChild';
    return [
      ...(isChanged ? [REASONS[key] ?? ''] : []),
      ...(isSelector ? leftOut(value, SELECTOR) : []),
    ];
  });
}

export function lossesOf(name: string, written: unknown): string[] {
  return [
    ...new Set(
      leftOut(argsOf(written, 'label'), Object.hasOwn(KEPT, name) ? (KEPT[name] ?? []) : []),
    ),
  ];
}

/** Of the values that an `env` gives. */
export function patternLosses(env: unknown): string[] {
  return Object.entries(isMap(env) ? env : {})
    .filter(([, value]) => /\.[*+]|\\[dws]|\w\|\w/.test(String(value)))
    .map(([name]) => `In a selector, ${name} stands for its very text, and not for a regex.`);
}

// Kotlin, JUnit 4 and UI Automator 2.3.
import helpers from '../../../../resources/codegen/Helpers.kt?raw';
import { RELATIONS, type Selector } from '../../../language/element/selector.ts';
import { DEFAULT_MAX_SCROLLS, DIRECTIONS } from '../../../language/steps/actions/scroll.ts';
import type { Comparison } from '../../../language/steps/assertions/compare.ts';
import { spellKeys } from '../../../language/steps/schema/key-names.ts';
import { selectorIn } from '../../../language/steps/schema/selector-schema.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import {
  capitalised,
  fixed,
  helpersFor,
  indent,
  refuse,
  spaced,
  type Language,
  type Lines,
  type Place,
  type Program,
  type Test,
} from './language.ts';
import {
  braced,
  branchWith,
  CHECKS_OUT_OF_REACH,
  foundIn,
  globPattern,
  launchOf,
  methodsOf,
  refuseWebOptions,
  STEPS_OUT_OF_REACH,
  textIn,
} from './native.ts';
import { boundOf, offsetOf, operatorOf, type Stroke } from './operands.ts';
import { type CheckWriters, lacking, spelled, type StepWriters } from './spelled.ts';

const DECLARED = /^private fun (\w+)/m;
// prettier-ignore
const ROLE_CLASSES = new Map(Object.entries({
  textbox: '.*(EditText|AutoComplete(TextView)?)', radio: '.*RadioButton', checkbox: '.*(CheckBox|CheckedTextView)',
  switch: '.*(Switch(Compat)?|ToggleButton)', slider: '.*(Seek|Rating)Bar', progressbar: '.*ProgressBar',
  list: '.*(List|Grid|Recycler)View', button: '.*Button',
}));
// prettier-ignore
const KEYS = new Map(Object.entries({
  Enter: 'ENTER', Tab: 'TAB', Space: 'SPACE', Backspace: 'DEL', Delete: 'FORWARD_DEL', Escape: 'ESCAPE',
  ArrowUp: 'DPAD_UP', ArrowDown: 'DPAD_DOWN', ArrowLeft: 'DPAD_LEFT', ArrowRight: 'DPAD_RIGHT',
  'ControlOrMeta+A': 'A, KeyEvent.META_CTRL_ON', 'ControlOrMeta+C': 'C, KeyEvent.META_CTRL_ON', 'ControlOrMeta+V': 'V, KeyEvent.META_CTRL_ON',
  home: 'HOME', volumeUp: 'VOLUME_UP', volumeDown: 'VOLUME_DOWN', appSwitch: 'APP_SWITCH',
}));
// prettier-ignore
const IMPORTS = [
  'android.content.Intent', 'android.net.Uri', 'android.os.SystemClock', 'android.view.KeyEvent',
  'androidx.test.ext.junit.runners.AndroidJUnit4', 'androidx.test.platform.app.InstrumentationRegistry',
  ...['By', 'BySelector', 'StaleObjectException', 'UiDevice', 'UiObject2', 'Until'].map((name) => `androidx.test.uiautomator.${name}`),
  'java.util.regex.Pattern', 'org.junit.Assert.assertTrue', 'org.junit.Assert.fail', 'org.junit.Ignore', 'org.junit.Test', 'org.junit.runner.RunWith',
];
const RESERVED =
  'device vars params row as break class continue do else false for fun if in interface is null object package return super this throw true try typealias typeof val var when while fail check error repeat run wait notify listOf mapOf toString hashCode';

const text = textIn({
  escape: (run) =>
    run.replaceAll('$', '\\$').replace(/(?! )[\p{C}\p{Z}]/gu, (one) =>
      one
        .split('')
        .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
        .join(''),
    ),
  embed: (expression) => `\${${expression}}`,
  inRegex: (expression) => `Pattern.quote(${expression})`,
});
const int = (value: number | string): string =>
  typeof value === 'number' ? String(Math.round(value)) : `${text(value)}.toInt()`;
const millis = (seconds: number | string): string =>
  typeof seconds === 'number'
    ? int(seconds * 1000)
    : `(${text(seconds)}.toDouble() * 1000).toLong()`;
const map = (values: Record<string, string>, maker = 'mapOf'): string =>
  `${maker}(${Object.entries(values)
    .map(([key, value]) => `${text(asLiteral(key))} to ${text(value)}`)
    .join(', ')})`;
const pattern = (regex: string): string => `Pattern.compile(${text(regex)})`;
const key = (name: string): string =>
  `device.pressKeyCode(KeyEvent.KEYCODE_${KEYS.get(name) ?? refuse('This key')})`;

/** BySelectors of which any will do, as a label is a text or a description. */
function alternatives(selector: Selector): string[] {
  const { id, idMatches, role, label, labelMatches, value, traits = [], within } = selector;
  if (selector.name !== undefined) refuse('`name`');
  for (const key of ['near', 'css', ...RELATIONS] as const) if (selector[key]) refuse(`\`${key}\``);
  if (within?.index !== undefined) refuse('`index` inside `within`');
  const names = [
    label !== undefined && `(${text(label)})`,
    labelMatches !== undefined && `(${pattern(foundIn(labelMatches))})`,
    selector.text !== undefined && `Contains(${text(selector.text)})`,
  ].filter((one) => one !== false);
  // A BySelector takes each of its criteria once.
  if (names.length > 1 || (id !== undefined && idMatches !== undefined))
    refuse('Such a combination of fields');
  const holds = (name: string): string[] =>
    role === 'button' || selector.text === undefined || !(id ?? idMatches ?? role)
      ? []
      : [`.hasDescendant(By.text${name})`];
  const choices = [
    id !== undefined && [`.res(id(${[id].flat().map(text).join(', ')}))`],
    idMatches !== undefined && [`.res(${pattern(`(.*/)?(${globPattern(idMatches)})`)})`],
    // In Compose, a button's text is a node of its own.
    role &&
      !(role === 'button' && (names[0] ?? id)) && [
        `.clazz(${pattern(ROLE_CLASSES.get(role) ?? refuse(`The role ${role}`))})`,
      ],
    ...names.map((name) => [
      `.text${name}`,
      ...(value === undefined ? [`.desc${name}`] : []),
      ...holds(name),
    ]),
    value !== undefined && [`.desc(${text(value)})`],
    ...traits.map((trait) =>
      trait === 'selected'
        ? ['.checked(true)', '.selected(true)']
        : trait === 'notEnabled'
          ? ['.enabled(false)']
          : refuse(`The trait ${trait}`),
    ),
    within && alternatives(within).map((above) => `.hasAncestor(${above})`),
  ].filter((one) => Array.isArray(one));
  return choices.reduce(
    (all, options) => all.flatMap((start) => options.map((option) => start + option)),
    ['By'],
  );
}

const by = (sel: Selector): string =>
  [...alternatives(sel), ...(sel.index === undefined ? [] : [`index = ${int(sel.index)}`])].join(
    ', ',
  );
const find = (sel: Selector, { timeout }: Place): string =>
  `find(${by(sel)}${timeout === undefined ? '' : `, timeout = ${millis(timeout)}`})`;
const share = (value: number): string => (Number.isInteger(value) ? `${value}.0` : String(value));

function stroke(args: Stroke, place: Place): string {
  return `swipe(${args.on ? find(args.on, place) : 'null'}, ${offsetOf(args).map(share).join(', ')})`;
}

const STEPS: StepWriters = {
  ...STEPS_OUT_OF_REACH,
  ...lacking(
    'rotate',
    'setClipboard',
    'clearClipboard',
    'setPickerValue',
    'background',
    'foreground',
  ),
  tap: (target, place) => `${find(selectorIn(target), place)}.click()`,
  doubleTap: (target, place) =>
    `${find(selectorIn(target), place)}.visibleCenter.let { centre -> repeat(2) { device.click(centre.x, centre.y) } }`,
  longPress: ({ sel, duration }, place) =>
    `${find(selectorIn(sel), place)}.click(${millis(duration)})`,
  tapPoint: ({ x, y }) =>
    `device.click((device.displayWidth * ${share(fixed(x))}).toInt(), (device.displayHeight * ${share(fixed(y))}).toInt())`,
  setChecked: ({ sel, checked }, place) => `setChecked(${find(sel, place)}, ${fixed(checked)})`,
  fill: ({ into, text: typed }, place) => `${find(into, place)}.text = ${text(typed)}`,
  type: ({ into, text: typed, submit }, place) => [
    ...(into ? [`${find(into, place)}.click()`] : []),
    `append(${text(typed)})`,
    ...(fixed(submit) ? [key('Enter')] : []),
  ],
  press(args, place) {
    const { keys, on } = typeof args === 'string' ? { keys: args, on: undefined } : args;
    return [...(on ? [`${find(on, place)}.click()`] : []), key(spellKeys(keys))];
  },
  clear: ({ into }, place) => `${find(into, place)}.clear()`,
  delete: ({ into, count }, place) =>
    `${find(into, place)}.let { it.text = valueOf(it)?.dropLast(${int(count)}) }`,
  select: ({ into }, place) => [`${find(into, place)}.click()`, key('ControlOrMeta+A')],
  copy: () => key('ControlOrMeta+C'),
  paste: ({ into }, place) => [`${find(into, place)}.click()`, key('ControlOrMeta+V')],
  scroll({ to, within, direction = 'down', maxScrolls = DEFAULT_MAX_SCROLLS }, place) {
    const way = DIRECTIONS[direction].map((sign) => share(0 - sign * 0.4)).join(', ');
    return `scrollUntil(${within ? find(within, place) : 'null'}, ${way}, ${int(maxScrolls)}) { matches(${by(to)}).isNotEmpty() }`;
  },
  dragTo: ({ from, to }, place) =>
    `${find(selectorIn(from), place)}.drag(${find(selectorIn(to), place)}.visibleCenter)`,
  swipe: (args, place) =>
    'from' in args
      ? `device.swipe(${[...args.from, ...args.to].map(int).join(', ')}, 40)`
      : stroke(args, place),
  drag: stroke,
  pinch: ({ sel, scale }, place) =>
    `${find(sel, place)}.pinch${fixed(scale) < 1 ? 'Close' : 'Open'}(${(1 - Math.min(scale, 1 / scale)).toFixed(2)}f)`,
  back: () => 'device.pressBack()',
  relaunch: ({ env = {} }) => `launch(${map(env)})`,
  wait: ({ until }, { timeout, target }) =>
    until === 'settled'
      ? `device.waitForIdle(${millis(timeout ?? target.timeout)})`
      : until === 'screenChanged'
        ? `assertTrue("The screen did not change", device.waitForWindowUpdate(null, ${millis(timeout ?? target.timeout)}))`
        : refuse('This wait'),
  sleep: ({ seconds }) => `SystemClock.sleep(${millis(seconds)})`,
  if: branchWith((condition) => `(${condition})`),
  openUrl: (url) => `openUrl(${text(url)})`,
  setOrientation: (way) => `device.setOrientation${capitalised(way)}()`,
  pressButton: key,
};

const eventually = (condition: string, { timeout }: Place): string =>
  `eventually${timeout === undefined ? '' : `(${millis(timeout)})`} { ${condition} }`;
const one = (sel: Selector): string => `matches(${by(sel)}).singleOrNull()`;
const state = (test: string) => (sel: Selector, place: Place) =>
  eventually(`${one(sel)}${test}`, place);
const compared =
  (read: string) =>
  ({ sel, ...wanted }: Comparison & { sel: Selector }, place: Place): string => {
    const [operator, operand] = operatorOf(wanted);
    const seen = `${read}(${one(sel)})`;
    return eventually(
      operator === 'equals'
        ? `${seen} == ${text(operand)}`
        : `${seen}?.contains(${operator === 'matches' ? `Regex(${text(operand)})` : text(operand)}) == true`,
      place,
    );
  };

const CHECKS: CheckWriters = {
  ...CHECKS_OUT_OF_REACH,
  exists: (args, place) =>
    eventually(
      `matches(${by('sel' in args ? args.sel : selectorIn(args))}).is${fixed(args.negate) ? '' : 'Not'}Empty()`,
      place,
    ),
  count({ sel, ...bound }, place) {
    const [operator, figure] = boundOf(bound);
    return eventually(`matches(${by(sel)}).size ${operator} ${int(figure)}`, place);
  },
  value: compared('valueOf'),
  label: compared('labelOf'),
  text: compared('textOf'),
  enabled: state('?.isEnabled == true'),
  disabled: state('?.isEnabled == false'),
  focused: state('?.isFocused == true'),
  visible: state(' != null'),
  selected: state('?.let { it.isChecked || it.isSelected } == true'),
};

function methods(test: Test): Lines[] {
  const { scenario, opening, body, cleanup } = test;
  const endings = cleanup.flatMap(({ on, lines }) =>
    on === 'always' ? lines : braced(`if (${on === 'success' ? '' : '!'}passed) {`, lines),
  );
  const steps =
    cleanup.length > 0
      ? [
          'var passed = false',
          'try {',
          ...indent([...body, 'passed = true'], 4),
          ...braced('} finally {', endings),
        ]
      : body;
  return methodsOf(test, [...opening, ...steps], {
    test: (name, lines) => [
      '@Test',
      ...(scenario.skip ? [`@Ignore(${text(scenario.skip)})`] : []),
      ...braced(`fun ${name}() {`, lines),
    ],
    shared: (name, lines) => braced(`private fun ${name}(row: Map<String, String>) {`, lines),
    map,
  });
}

function file({ name, target, routines, tests }: Program): string {
  const members = spaced([
    [
      `private val appId = ${text(asLiteral(target.device.appId))}`,
      'private val instrumentation = InstrumentationRegistry.getInstrumentation()',
      'private val device = UiDevice.getInstance(instrumentation)',
      `private val vars: MutableMap<String, String> = ${map(asLiteral(target.vars), 'mutableMapOf')}`,
    ],
    ...tests.flatMap(methods),
    ...routines.map((one) =>
      braced(
        `private fun ${one.name}(${one.params.length > 0 ? 'params: Map<String, String>' : ''}) {`,
        one.body,
      ),
    ),
  ]);
  const needed = helpersFor(
    members,
    helpers.replaceAll('Long = 5000', `Long = ${millis(target.timeout)}`),
    DECLARED,
  );
  const code = [
    '@RunWith(AndroidJUnit4::class)',
    ...braced(`class ${capitalised(name)} {`, spaced([members, needed])),
  ].join('\n');
  const imports = IMPORTS.filter((one) => new RegExp(`\\b${one.split('.').at(-1)}\\b`).test(code));
  return `${imports.map((one) => `import ${one}\n`).join('')}\n${code}\n`;
}

export const uiautomator: Language = spelled({
  title: 'UI Automator',
  platform: 'android',
  suffix: 'Test.kt',
  reserved: [
    ...RESERVED.split(' '),
    ...helpers.split('\n').flatMap((line) => DECLARED.exec(line)?.[1] ?? []),
  ],
  steps: STEPS,
  checks: CHECKS,
  withOptions(lines, place) {
    refuseWebOptions(place);
    const reads = Object.entries(place.step.extract ?? {}).map(
      ([name, { sel, prop = 'value' }]) => {
        const found = find(sel, place);
        return `vars[${text(asLiteral(name))}] = ${prop === 'identifier' ? `${found}.resourceName.substringAfterLast('/')` : `${prop}Of(${found}).orEmpty()`}`;
      },
    );
    return [...lines, ...reads];
  },
  opening(scenario, target) {
    const { env, deeplink } = launchOf(scenario, target);
    return [`launch(${map(env)})`, ...(deeplink ? [`openUrl(${text(deeplink)})`] : [])];
  },
  call: (name, values) => [`${name}(${values.length > 0 ? map(Object.fromEntries(values)) : ''})`],
  comment: (line) => `// ${line}`,
  fail: (reason) => `fail(${text(reason)})`,
  file,
});

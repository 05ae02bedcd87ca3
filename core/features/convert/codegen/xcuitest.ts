import helpers from '../../../../resources/codegen/Helpers.swift?raw';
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

const DECLARED = /^private func (\w+)/m;
// prettier-ignore
const ROLE_TYPES = new Map(Object.entries({
  button: ['button'], listitem: ['cell'], tablist: ['tabBar'], navigation: ['navigationBar'], toolbar: ['toolbar'],
  img: ['image'], textbox: ['textField', 'secureTextField', 'textView'], searchbox: ['searchField'], switch: ['switch'],
  link: ['link'], slider: ['slider'], list: ['table', 'collectionView'], dialog: ['alert', 'sheet'],
  radiogroup: ['segmentedControl'], spinbutton: ['pickerWheel'],
}));
const TYPES = [...[...ROLE_TYPES.values()].flat(), 'staticText', 'scrollView', 'picker', 'other'];
const KEYS = new Map(
  Object.entries({
    Enter: '"\\n"',
    Tab: '"\\t"',
    Space: '" "',
    Backspace: 'XCUIKeyboardKey.delete.rawValue',
  }),
);
const RESERVED =
  'app vars params row name break case catch class continue default defer deinit do else enum extension fallthrough false for func guard if import in init inout internal is as let nil operator private protocol public repeat return self static struct subscript super switch throw throws true try typealias var where while run wait setUp tearDown';

const text = textIn({
  escape: (run) =>
    run.replace(
      /(?! )[\p{C}\p{Z}]/gu,
      (one) => `\\u{${one.toWellFormed().codePointAt(0)?.toString(16)}}`,
    ),
  embed: (expression) => `\\(${expression})`,
  inRegex: (expression) => `NSRegularExpression.escapedPattern(for: ${expression})`,
});
const number = (value: number | string, type = 'Double'): string =>
  typeof value === 'number' ? String(value) : `${type}(${text(value)})!`;
const map = (values: Record<string, string>): string =>
  `[${
    Object.entries(values)
      .map(([key, value]) => `${text(asLiteral(key))}: ${text(value)}`)
      .join(', ') || ':'
  }]`;
const list = (values: string[]): string => `[${values.map(text).join(', ')}]`;
const limit = ({ timeout }: Place): string =>
  timeout === undefined ? '' : `, timeout: ${number(timeout)}`;

/** The matches, as an XCUIElementQuery. */
function query(selector: Selector): string {
  const { id, idMatches, role, label, labelMatches, value, traits = [], within } = selector;
  if (selector.name !== undefined) refuse('`name`');
  for (const key of ['near', 'css', ...RELATIONS] as const) if (selector[key]) refuse(`\`${key}\``);
  const [first, ...states] = [...(role ? [role] : []), ...traits];
  const types =
    first === undefined
      ? undefined
      : role
        ? (ROLE_TYPES.get(role) ?? refuse(`The role ${role}`))
        : TYPES.includes(first)
          ? [first]
          : void states.push(first);
  const tests: [format: string, argument?: string][] = [];
  if (types?.[1])
    tests.push([
      'elementType IN %@',
      `[${types.map((type) => `XCUIElement.ElementType.${type}.rawValue`).join(', ')}]`,
    ]);
  if (Array.isArray(id)) tests.push(['identifier IN %@', list(id)]);
  if (idMatches !== undefined) tests.push(['identifier MATCHES %@', text(globPattern(idMatches))]);
  if (labelMatches !== undefined) tests.push(['label MATCHES %@', text(foundIn(labelMatches))]);
  if (value !== undefined) tests.push(['value == %@', text(value)]);
  if (selector.text !== undefined) tests.push(['label CONTAINS %@', text(selector.text)]);
  for (const state of states)
    tests.push([
      state === 'selected'
        ? 'selected == true'
        : state === 'notEnabled'
          ? 'enabled == false'
          : refuse(`The trait ${state}`),
    ]);
  const scope =
    within &&
    (within.index === undefined
      ? query(within)
      : `pick(${query(within)}, ${number(within.index, 'Int')})`);
  const given = [
    types?.length === 1 && `.${types[0]}`,
    typeof id === 'string' && `id: ${text(id)}`,
    label !== undefined && `label: ${text(label)}`,
    scope && `within: ${scope}.descendants(matching: .any)`,
  ];
  const all = `elements(${given.filter(Boolean).join(', ')})`;
  if (tests.length === 0) return all;
  const values = tests.flatMap(([, argument]) => argument ?? []);
  return `${all}.matching(NSPredicate(format: "${tests.map(([format]) => format).join(' AND ')}", argumentArray: [${values.join(', ')}]))`;
}

const at = ({ index }: Selector): string =>
  index === undefined ? '' : `, at: ${number(index, 'Int')}`;
const find = (sel: Selector, place: Place): string =>
  `find(${query(sel)}${at(sel)}${limit(place)})`;
const point = (x: string, y: string): string =>
  `app.coordinate(withNormalizedOffset: .zero).withOffset(CGVector(dx: ${x}, dy: ${y}))`;

function stroke(args: Stroke, place: Place): string {
  const [x, y] = offsetOf(args);
  return `swipe(${args.on ? find(args.on, place) : 'app'}, by: CGVector(dx: ${x}, dy: ${y}))`;
}

const STEPS: StepWriters = {
  ...STEPS_OUT_OF_REACH,
  ...lacking('select', 'copy', 'paste'),
  tap: (target, place) => `${find(selectorIn(target), place)}.tap()`,
  doubleTap: (target, place) => `${find(selectorIn(target), place)}.doubleTap()`,
  longPress: ({ sel, duration }, place) =>
    `${find(selectorIn(sel), place)}.press(forDuration: ${number(duration)})`,
  tapPoint: ({ x, y }) =>
    `app.coordinate(withNormalizedOffset: CGVector(dx: ${number(x)}, dy: ${number(y)})).tap()`,
  setChecked: ({ sel, checked }, place) => `setChecked(${find(sel, place)}, ${fixed(checked)})`,
  fill: ({ into, text: typed }, place) => `fill(${find(into, place)}, with: ${text(typed)})`,
  type: ({ into, text: typed, submit }, place) => [
    ...(into ? [`${find(into, place)}.tap()`] : []),
    `app.typeText(${text(typed + (fixed(submit) ? '\n' : ''))})`,
  ],
  press(args, place) {
    const { keys, on } = typeof args === 'string' ? { keys: args, on: undefined } : args;
    return [
      ...(on ? [`${find(on, place)}.tap()`] : []),
      `app.typeText(${KEYS.get(spellKeys(keys)) ?? refuse('This key')})`,
    ];
  },
  clear: ({ into }, place) => `fill(${find(into, place)}, with: "")`,
  delete: ({ into, count }, place) => `erase(${find(into, place)}, count: ${number(count, 'Int')})`,
  scroll({ to, within, direction = 'down', maxScrolls = DEFAULT_MAX_SCROLLS }, place) {
    const [x, y] = DIRECTIONS[direction].map((sign) => 0 - sign * 0.4);
    return `scroll(${within ? find(within, place) : 'app'}, to: ${query(to)}${at(to)}, by: CGVector(dx: ${x}, dy: ${y}), most: ${number(maxScrolls, 'Int')})`;
  },
  dragTo: ({ from, to }, place) =>
    `${find(selectorIn(from), place)}.press(forDuration: 1, thenDragTo: ${find(selectorIn(to), place)})`,
  swipe: (args, place) =>
    'from' in args
      ? `${point(number(args.from[0]), number(args.from[1]))}.press(forDuration: 0.05, thenDragTo: ${point(number(args.to[0]), number(args.to[1]))})`
      : stroke(args, place),
  drag: stroke,
  pinch: ({ sel, scale }, place) =>
    `${find(sel, place)}.pinch(withScale: ${fixed(scale)}, velocity: ${scale < 1 ? -1 : 1})`,
  rotate: ({ sel, radians }, place) =>
    `${find(sel, place)}.rotate(${fixed(radians)}, withVelocity: ${radians < 0 ? -1 : 1})`,
  back: () => 'app.navigationBars.buttons.element(boundBy: 0).tap()',
  relaunch: ({ env = {}, args = [] }) =>
    `launch(environment: ${map(env)}, arguments: ${list(args)})`,
  wait: ({ until }, place) =>
    typeof until === 'string'
      ? `waitForScreen(changed: ${until === 'screenChanged'}${limit(place)})`
      : refuse('This wait'),
  sleep: ({ seconds }) => `Thread.sleep(forTimeInterval: ${number(seconds)})`,
  if: branchWith((condition) => condition),
  openUrl: (url) => `XCUIDevice.shared.system.open(URL(string: ${text(url)})!)`,
  setClipboard: (args) => `UIPasteboard.general.string = ${text(args.text)}`,
  clearClipboard: () => 'UIPasteboard.general.items = []',
  setOrientation: (way) =>
    `XCUIDevice.shared.orientation = .${way === 'landscape' ? 'landscapeLeft' : way}`,
  pressButton: (button) =>
    button === 'home' ? 'XCUIDevice.shared.press(.home)' : refuse('This button'),
  setPickerValue: ({ sel, value }, place) =>
    `${find(sel, place)}.adjust(toPickerWheelValue: ${text(value)})`,
  background: () => 'XCUIDevice.shared.press(.home)',
  foreground: () => 'app.activate()',
};

const eventually = (condition: string, { timeout }: Place): string =>
  `eventually${timeout === undefined ? '' : `(timeout: ${number(timeout)})`} { ${condition} }`;
const one = (sel: Selector): string => `only(${query(sel)}${at(sel)})`;
const counted = (sel: Selector): string => `count(${query(sel)}${at(sel)})`;
const state = (test: string) => (sel: Selector, place: Place) =>
  eventually(`${one(sel)}?.${test}`, place);
const compared =
  (read: string) =>
  ({ sel, ...wanted }: Comparison & { sel: Selector }, place: Place): string => {
    const [operator, operand] = operatorOf(wanted);
    const seen = `${read}(${one(sel)})`;
    const tests = {
      equals: `${seen} == ${text(operand)}`,
      contains: `${seen}?.contains(${text(operand)}) == true`,
      matches: `${seen}?.range(of: ${text(operand)}, options: .regularExpression) != nil`,
    };
    return eventually(tests[operator], place);
  };

const CHECKS: CheckWriters = {
  ...CHECKS_OUT_OF_REACH,
  exists: (args, place) =>
    eventually(
      `${counted('sel' in args ? args.sel : selectorIn(args))} ${fixed(args.negate) ? '==' : '>'} 0`,
      place,
    ),
  count({ sel, ...bound }, place) {
    const [operator, figure] = boundOf(bound);
    return eventually(`${counted(sel)} ${operator} ${number(figure, 'Int')}`, place);
  },
  value: compared('valueOf'),
  label: compared('labelOf'),
  text: compared('textOf'),
  enabled: state('isEnabled == true'),
  disabled: state('isEnabled == false'),
  visible: state('isHittable == true'),
  focused: state('value(forKey: "hasKeyboardFocus") as? Bool == true'),
  selected: (sel, place) => eventually(`isOn(${one(sel)})`, place),
};

function methods(test: Test): Lines[] {
  const { scenario, opening, body, cleanup } = test;
  // XCTest runs these blocks last to first.
  const endings = cleanup
    .toReversed()
    .flatMap(({ on, lines }) =>
      braced(
        'addTeardownBlock { [self] in',
        on === 'always'
          ? lines
          : braced(`if testRun?.totalFailureCount ${on === 'success' ? '==' : '!='} 0 {`, lines),
      ),
    );
  const skip = scenario.skip ? [`try XCTSkipIf(true, ${text(scenario.skip)})`] : [];
  return methodsOf(test, [...opening, ...endings, ...body], {
    test: (name, lines) =>
      braced(`func test${capitalised(name)}()${skip.length > 0 ? ' throws' : ''} {`, [
        ...skip,
        ...lines,
      ]),
    shared: (name, lines) => braced(`private func ${name}(_ row: [String: String]) {`, lines),
    map,
  });
}

function file({ name, target, routines, tests }: Program): string {
  const members = spaced([
    [
      `private let app = XCUIApplication(${target.device.appId && `bundleIdentifier: ${text(asLiteral(target.device.appId))}`})`,
      `private var vars: [String: String] = ${map(asLiteral(target.vars))}`,
    ],
    braced('override func setUp() {', ['continueAfterFailure = false']),
    ...tests.flatMap(methods),
    ...routines.map((one) =>
      braced(
        `private func ${one.name}(${one.params.length > 0 ? '_ params: [String: String]' : ''}) {`,
        one.body,
      ),
    ),
  ]);
  const needed = helpersFor(
    members,
    helpers.replaceAll('TimeInterval = 5', `TimeInterval = ${target.timeout}`),
    DECLARED,
  );
  return [
    'import XCTest',
    '',
    ...braced(`final class ${capitalised(name)}: XCTestCase {`, spaced([members, needed])),
    '',
  ].join('\n');
}

export const xcuitest: Language = spelled({
  title: 'XCUITest',
  platform: 'ios',
  suffix: 'Tests.swift',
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
        return `vars[${text(asLiteral(name))}] = ${prop === 'identifier' ? `${found}.identifier` : `${prop}Of(${found})`}`;
      },
    );
    return [...lines, ...reads];
  },
  opening(scenario, target) {
    const { env, args, deeplink } = launchOf(scenario, target);
    return [
      `launch(environment: ${map(env)}, arguments: ${list(args)})`,
      ...(deeplink ? [`XCUIDevice.shared.system.open(URL(string: ${text(deeplink)})!)`] : []),
    ];
  },
  call: (name, values) => [`${name}(${values.length > 0 ? map(Object.fromEntries(values)) : ''})`],
  comment: (line) => `// ${line}`,
  fail: (reason) => `XCTFail(${text(reason)})`,
  file,
});

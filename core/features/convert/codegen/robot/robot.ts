// Robot Framework 7 with its Browser library.
import type { Target } from '../../../../project/target.ts';
import { escapeRegex } from '../../../../language/element/patterns.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import type { Comparison } from '../../../../language/steps/assertions/compare.ts';
import { spellKeys } from '../../../../language/steps/schema/key-names.ts';
import {
  type PointerTarget,
  selectorIn,
} from '../../../../language/steps/schema/selector-schema.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import {
  capitalised,
  fixed,
  indent,
  lacking,
  partsOf,
  plain,
  refuse,
  spaced,
  type CheckWriters,
  type Language,
  type Lines,
  type Place,
  type Program,
  type StepWriters,
  type Test,
} from '../language.ts';
import { actsOnField, browserOf } from '../web.ts';
import { amount, cell, regexCell, row, selectorCell, variableOf } from './cells.ts';
import { boundOf, offsetOf, operatorOf, type Stroke } from '../operands.ts';

const of = (sel: Selector, { target, step }: Place, isField = actsOnField(step)): string =>
  selectorCell(sel, target.idAttribute, isField);
const keyword = (name: string): string =>
  capitalised(name).replace(/(?<=\p{Ll})(?=[\p{Lu}\d])/gu, ' ');
const nonEmpty = (lines: Lines): Lines =>
  indent(lines.some((line) => !line.startsWith('#')) ? lines : [...lines, 'No Operation'], 4);
const pressKey = (keys: string): string => row('Keyboard Key', 'press', cell(keys));

const click =
  (...options: string[]) =>
  (target: PointerTarget, place: Place): string => {
    const { at, modifiers = [] } = target;
    const [button = 'left', ...more] = options;
    const named = [
      ...more,
      ...(at ? [`position_x=${amount(at[0])}`, `position_y=${amount(at[1])}`] : []),
      ...(fixed(place.step.force) ? ['force=True'] : []),
    ];
    const selector = of(selectorIn(target), place);
    if (named.length + modifiers.length === 0)
      return row('Click', selector, button !== 'left' && button);
    return row('Click With Options', selector, button, ...modifiers, ...named);
  };

/** The library keeps a secret out of its log only if it is given by name. */
function entry(
  verb: 'Fill' | 'Type',
  selector: string,
  text: string,
  ...options: string[]
): string {
  const [only, more] = partsOf(text);
  const isSecret = typeof only === 'object' && only.namespace === 'secrets' && !more;
  return row(
    `${verb} ${isSecret ? 'Secret' : 'Text'}`,
    selector,
    isSecret ? `%${only.name}` : cell(text),
    ...options,
  );
}

function stroke(args: Stroke, { target }: Place): number[] {
  const { width, height } = target.browser.viewport;
  return offsetOf(args).map((share, axis) => Math.round(share * (axis === 0 ? width : height)));
}

const STEPS: StepWriters = {
  // prettier-ignore
  ...lacking(
    'tapPoint', 'wheel', 'selectText', 'upload', 'pinch', 'rotate', 'switchTab', 'closeTab', 'explore', 'forEach',
    'web', 'setMocks', 'email', 'parseJson', 'totp', 'generate', 'openUrl', 'setLocation',
    'setClipboard', 'clearClipboard', 'setOrientation', 'pressButton', 'setPickerValue',
    'handleSystemAlert', 'push', 'overrideStatusBar', 'clearStatusBar', 'background',
    'foreground', 'clearKeychain', 'eval', 'exec',
  ),
  tap: click(),
  doubleTap: click('left', 'clickCount=2'),
  rightTap: click('right'),
  longPress: ({ sel, duration }, place) =>
    click('left', `delay=${amount(duration, 's')}`)(sel, place),
  hover: (target, place) =>
    row('Hover', of(selectorIn(target), place), ...(target.at ?? []).map((one) => amount(one))),
  setChecked: ({ sel, checked }, place) =>
    row(fixed(checked) ? 'Check Checkbox' : 'Uncheck Checkbox', of(sel, place)),
  selectOption: ({ sel, option, label }, place) =>
    row(
      'Select Options By',
      of(sel, place),
      label === undefined ? 'value' : 'label',
      ...[label ?? option ?? []].flat().map(cell),
    ),
  fill: ({ into, text, orSelect }, place) =>
    orSelect ? refuse('`orSelect`') : entry('Fill', of(into, place), text),
  type: ({ into, text, submit }, place) => [
    ...(into ? [row('Press Keys', of(into, place), 'End')] : []),
    entry('Type', 'css=*:focus', text, 'clear=False'),
    ...(fixed(submit) ? [pressKey('Enter')] : []),
  ],
  press(args, place) {
    const { keys, on } = typeof args === 'string' ? { keys: args, on: undefined } : args;
    const spelled = plain(keys) === undefined ? keys : spellKeys(keys);
    return on ? row('Press Keys', of(on, place), cell(spelled)) : pressKey(spelled);
  },
  clear: ({ into }, place) => row('Clear Text', of(into, place)),
  delete: ({ into, count }, place) => [
    row('Press Keys', of(into, place), 'End'),
    row('Repeat Keyword', amount(count), pressKey('Backspace')),
  ],
  select: ({ into }, place) => row('Press Keys', of(into, place), 'ControlOrMeta+A'),
  copy: () => pressKey('ControlOrMeta+C'),
  paste: ({ into }, place) => row('Press Keys', of(into, place), 'End', 'ControlOrMeta+V'),
  scroll: ({ to }, place) => row('Scroll To Element', of(to, place)),
  dragTo: ({ from, to, via, hold }, place) =>
    (from.at ?? to.at ?? via ?? hold)
      ? refuse('`at`, `via` or `hold` in a drag')
      : row('Drag And Drop', of(selectorIn(from), place), of(selectorIn(to), place), 'steps=8'),
  swipe(args, place) {
    if ('from' in args)
      return [
        row('Mouse Button', 'down', ...args.from.map((one) => amount(one))),
        row('Mouse Move', ...args.to.map((one) => amount(one)), 'steps=8'),
        row('Mouse Button', 'up'),
      ];
    const [x = 0, y = 0] = stroke(args, place);
    return row(
      'Scroll By',
      args.on ? of(args.on, place) : '${None}',
      `vertical=${-y}`,
      `horizontal=${-x}`,
    );
  },
  drag: (args, place) =>
    row(
      'Drag And Drop Relative To',
      of(args.on ?? { css: 'html' }, place),
      ...stroke(args, place).map(String),
      'steps=8',
    ),
  navigate: (address) => row('Go To', cell(address)),
  back: () => 'Go Back',
  forward: () => 'Go Forward',
  reload: () => 'Reload',
  relaunch: () => row('Go To', '${APP_URL}'),
  setViewport: ({ width, height }) => row('Set Viewport Size', amount(width), amount(height)),
  wait: ({ until }) =>
    until === 'settled'
      ? row('Run Keyword And Ignore Error', 'Wait For Load State', 'networkidle')
      : refuse('This wait'),
  sleep: ({ seconds, reason }) => row('Sleep', amount(seconds, 's'), cell(reason)),
  if({ condition }, place) {
    const [check, ...more] = place.check(condition);
    if (more.length > 0) refuse('This condition');
    const otherwise = place.nested('else');
    return [
      row('${holds}=', 'Holds Now', check),
      row('IF', '$holds'),
      ...nonEmpty(place.nested('then')),
      ...(otherwise.length > 0 ? ['ELSE', ...nonEmpty(otherwise)] : []),
      'END',
    ];
  },
};

function compared(wanted: Comparison, tidy: (text: string) => string = String): string {
  const [operator, operand] = operatorOf(wanted);
  if (operator === 'matches') return row('matches', regexCell(operand));
  return row(operator === 'equals' ? '==' : '*=', cell(tidy(operand)));
}

const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();
const inState = (state: string) => (sel: Selector, place: Place) =>
  row('Get Element States', of(sel, place), 'contains', state);

const CHECKS: CheckWriters = {
  // prettier-ignore
  ...lacking(
    'download', 'request', 'requestSequence', 'event', 'responseSchema', 'visual', 'clipboard',
    'intact', 'compare',
  ),
  exists: (args, place) =>
    row(
      'Get Element Count',
      of('sel' in args ? args.sel : selectorIn(args), place),
      fixed(args.negate) ? '==' : '>',
      '0',
    ),
  count({ sel, ...bound }, place) {
    const [operator, figure] = boundOf(bound);
    return row('Get Element Count', of(sel, place), operator, amount(figure));
  },
  value: ({ sel, ...wanted }, place) =>
    row('Get Property', of(sel, place, true), 'value', compared(wanted)),
  text: ({ sel, ...wanted }, place) => row('Get Text', of(sel, place), compared(wanted, collapsed)),
  label: ({ sel, equals, contains, matches }, place) => {
    const named =
      equals === undefined
        ? { labelMatches: matches ?? escapeRegex(plain(contains ?? '') ?? refuse('A token here')) }
        : { label: equals };
    return row('Get Element Count', of({ ...sel, ...named }, place), '==', '1');
  },
  enabled: inState('enabled'),
  disabled: inState('disabled'),
  focused: inState('focused'),
  visible: inState('visible'),
  selected: (sel, place) =>
    row(
      'Get Element Count',
      of({ ...sel, traits: [...(sel.traits ?? []), 'selected'] }, place, true),
      '==',
      '1',
    ),
  attribute: ({ sel, name, absent, ...wanted }, place) =>
    absent
      ? row(
          'Get Attribute Names',
          of(sel, place),
          'validate',
          `${JSON.stringify(/^[\w:-]+$/.exec(name)?.[0] ?? refuse('Such a name'))} not in value`,
        )
      : row('Get Attribute', of(sel, place), cell(name), compared(wanted)),
  url: (wanted) => row('Get Url', compared(wanted)),
  title: (wanted) => row('Get Title', compared(wanted, collapsed)),
};

const waitsOf = (seconds: number): Lines =>
  ['Set Browser Timeout', 'Set Retry Assertions For'].map((name) =>
    row(name, amount(seconds || 0.1, 's'), 'scope=Test'),
  );

function withOptions(lines: Lines, place: Place): Lines {
  const { step, timeout, target } = place;
  if (step.dialog) refuse('`dialog`');
  const reads = Object.entries(step.extract ?? {}).flatMap(([name, { sel, prop = 'value' }]) => {
    const selector = of(sel, place, prop === 'value');
    const read = {
      value: row('Get Property', selector, 'value'),
      identifier: row('Get Attribute', selector, cell(target.idAttribute)),
      text: row('Get Text', selector),
      label: row('Get Text', selector),
    };
    return [
      row('${read}=', read[prop]),
      row('VAR', variableOf({ namespace: 'vars', name }), '${read}', 'scope=TEST'),
    ];
  });
  return timeout === undefined
    ? [...lines, ...reads]
    : [...waitsOf(timeout), ...lines, ...reads, ...waitsOf(target.timeout)];
}

const routine = (name: string, params: string[], body: Lines): Lines => [
  name,
  ...indent(params.length > 0 ? [row('[Arguments]', ...params)] : [], 4),
  ...nonEmpty(body),
];

function testsOf({ scenario, title, name, rows, opening, body, cleanup }: Test): {
  tests: Lines[];
  keywords: Lines[];
} {
  const columns = Object.keys(rows?.[0] ?? {});
  const params = columns.map((column) => variableOf({ namespace: 'row', name: column }));
  const steps = [...(scenario.skip ? [row('Skip', cell(scenario.skip))] : []), ...opening, ...body];
  const ending = cleanup.flatMap(({ on, lines }) =>
    on === 'always'
      ? lines
      : [
          row('IF', `$TEST_STATUS == "${on === 'success' ? 'PASS' : 'FAIL'}"`),
          ...nonEmpty(lines),
          'END',
        ],
  );
  const test = (heading: string, lines: Lines, values: string[]): Lines => [
    cell(heading),
    ...indent(
      [...(scenario.tags.length > 0 ? [row('[Tags]', ...scenario.tags.map(cell))] : [])],
      4,
    ),
    ...nonEmpty(lines),
    ...indent(
      ending.length > 0 ? [row('[Teardown]', `Clean Up After ${keyword(name)}`, ...values)] : [],
      4,
    ),
  ];
  const tests = rows?.map((cells, at) => {
    const values = columns.map((column) => cell(cells[column] ?? ''));
    const heading = partsOf(title)
      .map((part) => (typeof part === 'string' ? asLiteral(part) : (cells[part.name] ?? '')))
      .join('');
    return test(
      `${heading} [row ${at + 1}]`,
      [row(`Scenario ${keyword(name)}`, ...values)],
      values,
    );
  });
  return {
    tests: tests ?? [test(title, steps, [])],
    keywords: [
      rows ? routine(`Scenario ${keyword(name)}`, params, steps) : [],
      ending.length > 0 ? routine(`Clean Up After ${keyword(name)}`, params, ending) : [],
    ],
  };
}

const HOLDS_NOW = routine(
  'Holds Now',
  ['@{check}'],
  [
    row('${before}=', 'Set Retry Assertions For', '0s', 'scope=Test'),
    row('${holds}=', 'Run Keyword And Return Status', '@{check}'),
    row('Set Retry Assertions For', '${before}', 'scope=Test'),
    row('RETURN', '${holds}'),
  ],
);

function file({ target, routines, tests }: Program): string {
  const written = tests.map(testsOf);
  const own = routines.map(({ name, params, body }) =>
    routine(
      `Do ${keyword(name)}`,
      params.map((param) => variableOf({ namespace: 'params', name: param })),
      body,
    ),
  );
  const keywords = [...own, ...written.flatMap((one) => one.keywords)];
  const asks = [...keywords, ...written.flatMap((one) => one.tests)]
    .flat()
    .some((line) => line.includes('Holds Now'));
  const open = routine(
    'Open The App',
    ['&{context}'],
    [
      row('New Context', 'baseURL=${APP_URL}', 'reducedMotion=reduce', '&{context}'),
      row(
        'Set Assertion Formatters',
        '{"Get Text": ["normalize spaces", "strip", "apply to expected"]}',
      ),
      row('New Page', '${APP_URL}'),
    ],
  );
  const variables = Object.entries(target.vars).map(([name, value]) =>
    row(variableOf({ namespace: 'vars', name }), cell(asLiteral(value))),
  );
  const lines = spaced([
    [
      '*** Settings ***',
      row(
        'Library',
        'Browser',
        `timeout=${target.timeout}s`,
        `retry_assertions_for=${target.timeout}s`,
      ),
    ],
    ['*** Variables ***', row('${APP_URL}', cell(asLiteral(target.url))), ...variables],
    ['*** Test Cases ***', ...spaced(written.flatMap((one) => one.tests))],
    ['*** Keywords ***', ...spaced([...keywords, open, asks ? HOLDS_NOW : []])],
  ]);
  return `${withDistinctVariables(lines.join('\n'))}\n`;
}

/** To Robot, `first_name` and `firstName` are one variable. */
function withDistinctVariables(code: string): string {
  const spellings = new Map<string, string[]>();
  return code.replace(/(?<=(?<!\\)(?:\\\\)*\$\{|[(+]\$)(?:row|param|var)_[\p{L}\d_]*/gu, (name) => {
    const key = name.toLowerCase().replaceAll('_', '');
    const known = [...new Set([...(spellings.get(key) ?? []), name])];
    spellings.set(key, known);
    return known[0] === name ? name : `${name}_no${known.indexOf(name) + 1}`;
  });
}

function opening(scenario: Test['scenario'], target: Target): Lines {
  const { emulate, viewport, locale, timezone, colorScheme } = browserOf(scenario, target);
  const { headers, basicAuth, proxy, ignoreHttpsErrors } = target.access;
  if (scenario.preconditions?.clock) refuse('`clock`');
  if (emulate !== 'desktop') refuse('`emulate`');
  if (basicAuth ?? proxy ?? target.clientCertificate ?? Object.keys(headers).length > 0)
    refuse("The target's headers, credentials or proxy");
  const size = `viewport={"width": ${fixed(viewport.width)}, "height": ${fixed(viewport.height)}}`;
  return [
    row(
      'Open The App',
      size,
      `locale=${cell(locale)}`,
      `timezoneId=${cell(timezone)}`,
      `colorScheme=${colorScheme}`,
      ignoreHttpsErrors && 'ignoreHTTPSErrors=True',
    ),
  ];
}

export const robot: Language = {
  title: 'Robot Framework',
  platform: 'web',
  suffix: '.robot',
  reserved: [],
  steps: STEPS,
  checks: CHECKS,
  withOptions,
  opening,
  call: (name, values) => [row(`Do ${keyword(name)}`, ...values.map(([, value]) => cell(value)))],
  comment: (line) => `# ${line}`,
  fail: (reason) => row('Fail', cell(reason)),
  file,
};

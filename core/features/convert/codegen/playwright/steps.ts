import path from 'node:path';
import { portablePath } from '../../../../base/files.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import { functionOf } from '../../../../base/script-function.ts';
import { commandOf, scriptOf } from '../../../../language/steps/actions/code.ts';
import { DEFAULT_MAX_SCROLLS, DIRECTIONS } from '../../../../language/steps/actions/scroll.ts';
import { spellKeys } from '../../../../language/steps/schema/key-names.ts';
import {
  type PointerTarget,
  selectorIn,
} from '../../../../language/steps/schema/selector-schema.ts';
import type { Step } from '../../../../language/steps/step.ts';
import {
  indent,
  lacking,
  plain,
  refuse,
  type Lines,
  type Place,
  type StepWriters,
} from '../language.ts';
import { actsOnField } from '../web.ts';
import { limit, matcher, requestCount } from './checks.ts';
import { locator } from './locators.ts';
import {
  call,
  Code,
  data,
  flag,
  maybe,
  member,
  number,
  PAGE,
  quote,
  regex,
  text,
} from './values.ts';
import type { Stroke } from '../operands.ts';

/** How long a condition is given, as Playwright needs some time to judge one at all. */
const GLANCE_SECONDS = 0.25;

const awaited = (name: string, ...values: unknown[]): string => `await ${call(name, ...values)};`;
const of = (sel: Selector, { step }: Place): Code => locator(sel, { isField: actsOnField(step) });
const forced = (place: Place): object => ({
  force: maybe(place.step.force, flag),
  ...limit(place),
});
const point = ([x, y]: number[]): object => ({ x: number(x ?? 0), y: number(y ?? 0) });
const aim = ({ at, modifiers }: PointerTarget): object => ({
  position: at && point(at),
  modifiers,
});
const setVar = (name: string, value: string): string => `${member('vars', name)} = ${value};`;

export const block = (head: string, lines: Lines, tail = '}'): Lines => [
  head,
  ...indent(lines, 2),
  tail,
];

const inTab = (lines: Lines): Lines => block('await inTab(page, async (page) => {', lines, '});');

const pointer =
  (method: string, more?: object) =>
  (target: PointerTarget, place: Place): string =>
    awaited(`${locator(selectorIn(target)).source}.${method}`, {
      ...more,
      ...aim(target),
      ...forced(place),
    });

const keysIn = (into: Selector, place: Place, keys: string): Lines => [
  awaited('enter', of(into, place), limit(place)),
  keys,
];
const key = (keys: string): string => awaited('page.keyboard.press', keys);

function stroke(name: string, { on, direction, amount = 0.125 }: Stroke): string {
  const [x, y] = DIRECTIONS[direction].map((sign) => (sign === 0 ? 0 : number(amount, sign)));
  return awaited(name, locator(on ?? { css: 'html' }), { x, y });
}

function generated({ random, datetime = {} }: NonNullable<Step['generate']>): string {
  const { string, int, float } = random ?? {};
  if (string) return call('randomText', number(string.length), string.charset ?? 'alnum');
  if (int)
    return `String(${call('randomInt', number(int.min), new Code(`${number(int.max).source} + 1`))})`;
  if (float) {
    const value = `(${data(number(float.min))} + Math.random() * (${data(number(float.max))} - (${data(number(float.min))})))`;
    return float.precision === undefined
      ? `String${value}`
      : call(`${value}.toFixed`, number(float.precision));
  }
  if (random) return 'randomUUID()';
  const {
    format,
    timezone = 'UTC',
    offsetSeconds,
    offsetMinutes,
    offsetHours,
    offsetDays,
  } = datetime;
  const shift = [
    [offsetSeconds, 1],
    [offsetMinutes, 60],
    [offsetHours, 3600],
    [offsetDays, 86_400],
  ].flatMap(([count, unit]) => (count ? [number(count, unit).source] : []));
  const time = new Code(
    call('shiftedTime', new Code('Date.now()'), timezone, new Code(shift.join(' + ') || '0')),
  );
  return format
    ? call('strftime', format, time)
    : `${call('strftime', '%FT%T%z', time)}.replace(/\\d\\d$/, ':$&')`;
}

function mailbox({ target }: Place): object {
  return target.mailbox ?? refuse('Mail without services.mailbox in the config');
}

export const STEPS: StepWriters = {
  // prettier-ignore
  ...lacking(
    'explore', 'web', 'openUrl', 'setLocation', 'setClipboard', 'clearClipboard',
    'setOrientation', 'pressButton', 'setPickerValue', 'handleSystemAlert', 'push',
    'overrideStatusBar', 'clearStatusBar', 'background', 'foreground', 'clearKeychain',
  ),
  tap: pointer('click'),
  doubleTap: pointer('dblclick'),
  rightTap: pointer('click', { button: 'right' }),
  hover: pointer('hover'),
  longPress: ({ sel, duration }, place) =>
    pointer('click', { delay: number(duration, 1000) })(sel, place),
  tapPoint: ({ x, y }) => awaited('clickAt', PAGE, point([x, y])),
  setChecked: ({ sel, checked }, place) =>
    awaited(
      'setChecked',
      locator(sel, { isField: true, hiddenWillDo: true }),
      flag(checked),
      limit(place),
    ),
  selectOption({ sel, option, label }, place) {
    const wanted = [label ?? option ?? []]
      .flat()
      .map((one) => (label === undefined ? { value: one } : { label: one }));
    return awaited(
      `${of(sel, place).source}.selectOption`,
      wanted.length === 1 ? wanted[0] : wanted,
      forced(place),
    );
  },
  upload({ sel, files, drop }, place) {
    if (drop) refuse('`drop`');
    const paths = [files]
      .flat()
      .map((name) => portablePath(place.target.root, path.resolve(path.dirname(place.file), name)));
    return awaited('upload', locator(sel, { hiddenWillDo: true }), paths, limit(place));
  },
  fill: ({ into, text: typed, orSelect }, place) =>
    orSelect
      ? awaited('fillOrSelect', of(into, place), typed, limit(place))
      : awaited(`${of(into, place).source}.fill`, typed, forced(place)),
  type: ({ into, text: typed, submit }, place) => [
    ...(into ? [awaited('enter', of(into, place), limit(place))] : []),
    awaited('page.keyboard.type', typed),
    ...(submit ? [`${submit === true ? '' : `if (${flag(submit).source}) `}${key('Enter')}`] : []),
  ],
  press(args, place) {
    const { keys, on } = typeof args === 'string' ? { keys: args, on: undefined } : args;
    const spelled = plain(keys) === undefined ? keys : spellKeys(keys);
    return on ? awaited(`${locator(on).source}.press`, spelled, limit(place)) : key(spelled);
  },
  clear: ({ into }, place) => awaited(`${of(into, place).source}.clear`, forced(place)),
  delete: ({ into, count }, place) =>
    keysIn(
      into,
      place,
      `for (let left = ${number(count).source}; left > 0; left--) ${key('Backspace')}`,
    ),
  select: ({ into }, place) => keysIn(into, place, key('ControlOrMeta+A')),
  copy: () => key('ControlOrMeta+C'),
  paste: ({ into }, place) => keysIn(into, place, key('ControlOrMeta+V')),
  scroll({ to, within, direction = 'down', maxScrolls = DEFAULT_MAX_SCROLLS }) {
    const [x, y] = DIRECTIONS[direction];
    return awaited('scrollUntil', locator(to, { isCounted: true }), {
      x,
      y,
      most: number(maxScrolls),
      within: within && locator(within),
    });
  },
  selectText: (args) =>
    awaited(
      'selectText',
      locator(args.in, { isField: true }),
      'range' in args
        ? { range: args.range.map((end) => number(end)) }
        : { text: args.text, index: maybe(args.index, number) },
    ),
  wheel: ({ on, by, times }) =>
    awaited('turnWheel', locator(selectorIn(on)), point(by), {
      at: on.at && point(on.at),
      times: maybe(times, number),
      modifiers: on.modifiers,
    }),
  dragTo: ({ from, to, via, hold }) =>
    awaited('dragOnto', locator(selectorIn(from)), locator(selectorIn(to)), {
      from: from.at && point(from.at),
      to: to.at && point(to.at),
      via: via?.map(point),
      hold: maybe(hold, number),
      modifiers: to.modifiers ?? from.modifiers,
    }),
  swipe: (args) =>
    'from' in args
      ? awaited('dragBetween', PAGE, point(args.from), point(args.to))
      : stroke('swipe', args),
  drag: (args) => stroke('dragBy', args),
  pinch: ({ sel, scale }) => awaited('twoFingers', locator(sel), { scale: number(scale) }),
  rotate: ({ sel, radians }) => awaited('twoFingers', locator(sel), { radians: number(radians) }),
  navigate: (address) => awaited('page.goto', address),
  back: () => awaited('page.goBack'),
  forward: () => awaited('page.goForward'),
  reload: () => awaited('page.reload'),
  relaunch: ({ env, args }) =>
    (env ?? args) ? refuse('`env` or `args`') : awaited('page.goto', ''),
  switchTab: ({ urlMatches, titleMatches, index }, place) =>
    awaited('switchTab', PAGE, {
      url: maybe(urlMatches, regex),
      title: maybe(titleMatches, regex),
      index: maybe(index, number),
      ...limit(place),
    }),
  closeTab: () => awaited('page.close'),
  setViewport: ({ width, height }) =>
    awaited('page.setViewportSize', { width: number(width), height: number(height) }),
  wait({ until }, place) {
    if (typeof until === 'string') return awaited(until, PAGE, limit(place));
    const { count = 1, ...wanted } = (until && 'request' in until && until.request) || {};
    return requestCount(wanted, { atLeast: count }, place);
  },
  sleep: ({ seconds }) => awaited('page.waitForTimeout', number(seconds, 1000)),
  if({ condition }, place) {
    const otherwise = place.nested('else');
    const check = place.check(condition, GLANCE_SECONDS);
    return [
      ...block(
        'if (await holdsNow(async () => {',
        place.switchesTabs ? inTab(check) : check,
        '})) {',
      ),
      ...indent(place.nested('then'), 2),
      ...(otherwise.length > 0 ? block('} else {', otherwise) : ['}']),
    ];
  },
  forEach({ sel, as }, place) {
    const ids = call('idsOf', locator(sel, { isCounted: true }), place.target.idAttribute);
    return block(
      `for (const id of await ${place.switchesTabs ? `inTab(page, (page) => ${ids})` : ids}) {`,
      [setVar(as, 'id'), ...place.nested('steps')],
    );
  },
  http({ url, method, headers, body, status, saveBody, timeout, ...others }, place) {
    const [other] = Object.keys(others);
    if (other !== undefined) return refuse(`The \`${other}\` of an http step`);
    if (Array.isArray(status) || /xx$/.test(String(status))) return refuse('A choice of statuses');
    const { api } = place.target as { api?: { url?: string; headers: object } };
    if (api?.url ?? Object.keys(api?.headers ?? {})[0])
      return refuse('An http step with `api` settings');
    const sent = `await ${call('send', url, { method, headers, body, status: maybe(status as number | undefined, number), ...(timeout && limit(place)) })}`;
    return saveBody === undefined ? `${sent};` : setVar(saveBody, sent);
  },
  setMocks: (mocks) =>
    block(
      'await setMocks(page, [',
      mocks.map(
        ({ match, respond: { status, delayMs, ...rest } = {} }) =>
          `${data({ match: matcher(match), status: maybe(status, number), ...rest, delayMs: maybe(delayMs, number) })},`,
      ),
      ']);',
    ),
  email: ({ match, extract }, place) =>
    setVar(
      extract.var,
      `await ${call('newMail', mailbox(place), { ...match, subjectMatches: maybe(match.subjectMatches, regex), bodyMatches: regex(extract.bodyMatches), ...limit(place) })}`,
    ),
  parseJson: ({ from, extract }) =>
    extract.map((one) => setVar(one.var, call('jsonAt', from, one.path))),
  eval(written) {
    const { script, args = {}, into } = scriptOf(written);
    const source = new Code(quote(functionOf(plain(script) ?? script)));
    const ran = `await ${call('runScript', PAGE, source, args, into && true)}`;
    return into ? setVar(into.var, ran) : `${ran};`;
  },
  exec(written, { step }) {
    const { command, args = [], into, timeout = step.timeout, ...options } = commandOf(written);
    const ran = `await ${call('runProgram', command, args, { ...options, timeout: number(timeout ?? 60, 1000) })}`;
    return into ? setVar(into.var, ran) : `${ran};`;
  },
  totp: ({ secret, into }) => setVar(into.var, call('totp', secret)),
  generate: (args) => setVar(args.into.var, generated(args)),
};

export function withOptions(own: Lines, place: Place): Lines {
  const { step, next, target, switchesTabs } = place;
  const { dialog, extract = {} } = step;
  const answer =
    dialog &&
    data({
      accept: flag(dialog.accept),
      text: dialog.text,
      message: maybe(dialog.messageMatches, regex),
      ...limit(place),
    });
  const reads = Object.entries(extract).map(([name, { sel, prop = 'value' }]) => {
    const found = locator(sel, { isField: prop === 'value' }).source;
    const read = {
      value: `${found}.inputValue()`,
      text: `textOf(${found})`,
      label: `labelOf(${found})`,
      identifier: `idOf(${found}, ${text(target.idAttribute)})`,
    };
    return setVar(name, `await ${read[prop]}`);
  });
  const lines = [
    ...(answer ? block(`await withDialog(page, ${answer}, async () => {`, own, '});') : own),
    ...reads,
  ];
  const needsTab =
    switchesTabs &&
    !step.if &&
    !step.forEach &&
    !step.switchTab &&
    lines.some((line) => /\bpage\b/.test(line));
  return [
    ...(next[0]?.email && !step.email && target.mailbox
      ? [awaited('markMailSeen', target.mailbox)]
      : []),
    ...(needsTab ? inTab(lines) : lines),
  ];
}

import { carriedStep } from '../carried.ts';
import { indent, type Lines, type Place } from '../language.ts';
import { plainStepOf } from './plain-steps.ts';
import { call, data } from './values.ts';

const WIDTH = 96;

export const block = (head: string, lines: Lines, tail = '}'): Lines => [
  head,
  ...indent(lines, 2),
  tail,
];

export const appOf = (target: string | undefined): string =>
  target === undefined ? 'app' : call('app.as', target);

export function writeStep(place: Place): Lines {
  const { step } = place;
  const { action, args } = carriedStep(step);
  const { timeout, force, dialog, extract, target } = step;
  const [app, options] = [appOf(target), { timeout, force, dialog, extract }];
  if (step.if) {
    const otherwise = place.nested('else');
    return [
      `if (await ${call(`${app}.holds`, step.if.condition, options)}) {`,
      ...indent(place.nested('then'), 2),
      ...(otherwise.length > 0 ? block('} else {', otherwise) : ['}']),
    ];
  }
  if (step.forEach) {
    const head = `await ${app}.forEach(${data({ ...step.forEach, steps: undefined })}, async () => {`;
    const tail = data(options) === '{}' ? '});' : `}, ${data(options)});`;
    return block(head, place.nested('steps'), tail);
  }
  return inPlaywrightsWords(place) ?? statement(`${app}.${action}`, args, options);
}

/** A long one gets a line for each entry of its list or map. */
function statement(name: string, args: unknown, options: object): Lines {
  const line = `await ${call(name, args, ...(data(options) === '{}' ? [] : [options]))};`;
  if (line.length <= WIDTH || typeof args !== 'object' || args === null) return [line];
  const tail = `${data(options) === '{}' ? '' : `, ${data(options)}`});`;
  return Array.isArray(args)
    ? block(
        `await ${name}([`,
        args.map((one) => `${data(one)},`),
        `]${tail}`,
      )
    : block(`await ${name}({`, entries(args), `}${tail}`);
}

export const entries = (map: object): Lines =>
  Object.entries(map).flatMap(([name, value]: [string, unknown]) =>
    value === undefined ? [] : `${data({ [name]: value }).slice(2, -2)},`,
  );

function inPlaywrightsWords({
  step,
  proven,
  target,
  timeout,
  switchesTabs,
}: Place): Lines | undefined {
  const plain = proven && plainStepOf(step);
  const seconds = timeout ?? target.timeout;
  if (!plain || typeof seconds !== 'number') return undefined;
  // To Playwright, 0 means for ever.
  const limit =
    seconds === target.timeout && seconds > 0 ? {} : { timeout: Math.max(seconds * 1000, 100) };
  const page = switchesTabs ? 'app.page' : 'page';
  return [plain.write(page + proven, limit, page)].flat();
}

// A project of Selenium IDE: each test is a scenario, and one that others run is a component.
import { asLiteral } from '../../../steps/tokens.ts';
import {
  type Draft,
  type Entry,
  giveUp,
  type Ledger,
  readPositions,
  type Setting,
  type Source,
} from '../conversion.ts';
import { Commands, NO_SCRIPTS } from './commands.ts';
import type { Project } from './words.ts';

const MOST_COPIES = 100;
const OPENS = ['if', 'while', 'times', 'forEach', 'do'];
const CLOSES = ['end', 'repeatIf'];

export function fromSelenium(
  source: Source,
  { url, tests, suites }: Project,
  ledger: Ledger,
  setting: Setting,
): Draft {
  const positions = readPositions(source);
  const testNamed = (name: string): number =>
    tests.findIndex((test) => test.name === name || test.id === name);
  const runBy = (at: number): number[] =>
    tests[at]?.commands
      .filter(({ command, skip }) => command === 'run' && !skip)
      .map(({ target }) => testNamed(target)) ?? [];
  const leadsTo = (from: number, goal: number): boolean => {
    const reached = new Set([from]);
    for (const one of reached) for (const next of runBy(one)) reached.add(next);
    return reached.has(goal);
  };
  const called = new Map<number, string>();
  const componentFor = (at: number): string => {
    const name =
      asLiteral(tests[at]?.name ?? '')
        .replace(/[/.$]/g, '-')
        .trim() || 'test';
    if (!called.has(at))
      called.set(at, [...called.values()].includes(name) ? `${name} ${at + 1}` : name);
    return called.get(at) ?? name;
  };

  const bodies = tests.map(({ commands }, test) => {
    const reader = new Commands(url, setting);
    const root: Entry[] = [];
    /** `times` is undefined where the block hangs on a script, and none of it can be taken as it is. */
    const blocks: { times: number | undefined; entries: Entry[] }[] = [];
    for (const [at, command] of commands.entries()) {
      const { command: name, target, value, comment, skip } = command;
      const quote = [name, target, value].filter(Boolean).join(' | ');
      const isOff = skip === true || name.startsWith('//') || name === '';
      if (comment || (isOff && quote))
        (blocks.at(-1)?.entries ?? root).push([comment, isOff && quote].filter(Boolean).join(': '));
      if (isOff) continue;
      const closed = CLOSES.includes(name) ? blocks.pop() : undefined;
      const isInScript = blocks.some(({ times }) => times === undefined);
      const times =
        name === 'times' && !isInScript && /^\d+$/.test(target) && Number(target) <= MOST_COPIES
          ? Number(target)
          : undefined;
      const entries = ledger.convert(
        positions.at(0, ['tests', test, 'commands', at]),
        `${test} ${at}`,
        quote,
        () => {
          if (times !== undefined || closed?.times !== undefined) return [];
          if ([...OPENS, ...CLOSES, 'else', 'elseIf'].includes(name))
            giveUp(`Its block hangs on a script or a variable. ${NO_SCRIPTS}`);
          if (isInScript) giveUp('It stands in a block that hangs on a script or a variable.');
          if (name !== 'run') return reader.convert(command, commands[at + 1]);
          const callee = testNamed(target);
          if (callee < 0 || leadsTo(callee, test))
            giveUp(
              callee < 0
                ? 'The project has no such test.'
                : 'The tests run each other in a circle.',
            );
          return { use: { component: componentFor(callee) } };
        },
      );
      const repeated = closed
        ? Array.from({ length: closed.times ?? 1 }, () => closed.entries).flat()
        : [];
      (blocks.at(-1)?.entries ?? root).push(...repeated, ...entries);
      if (OPENS.includes(name)) blocks.push({ times, entries: [] });
    }
    return [...root, ...blocks.flatMap(({ entries }) => entries)];
  });

  const scenarios = tests.flatMap(({ id, name }, at) => {
    const tags = suites
      .filter((suite) => suite.tests.includes(id))
      .map((suite) => asLiteral(suite.name.trim()));
    if (called.has(at) && tags.length === 0) return [];
    const steps = called.has(at) ? [{ use: { component: called.get(at) } }] : (bodies[at] ?? []);
    return {
      name: asLiteral(name.trim()) || `Test ${at + 1}`,
      tags: tags.some(Boolean) ? tags.filter(Boolean) : undefined,
      steps,
    };
  });
  const components = Object.fromEntries(
    [...called].map(([at, name]) => [name, { steps: bodies[at] ?? [] }]),
  );
  return {
    format: 'a Selenium IDE project',
    url: /^https?:/.test(url) ? url : undefined,
    components,
    scenarios,
  };
}

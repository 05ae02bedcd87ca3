// A project of Selenium IDE: each test is a scenario, and one that others run is a component.
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import {
  type Draft,
  type Entry,
  giveUp,
  lost,
  readPositions,
  type Setting,
  siteOf,
  type Source,
} from '../conversion.ts';
import type { Ledger } from '../ledger.ts';
import { Blocks } from './blocks.ts';
import { Commands } from './commands.ts';
import { Variables } from './variables.ts';
import { type Command, isOff, type Project } from './words.ts';

/** How far a command looks ahead, as for the dialog that it announces. */
const LOOK_AHEAD = 20;

const quoteOf = ({ command, target, value }: Command): string =>
  [command, target, value].filter(Boolean).join(' | ');

export function fromSelenium(
  source: Source,
  project: Project,
  ledger: Ledger,
  setting: Setting,
): Draft {
  const [{ url, tests, suites }, positions] = [project, readPositions(source)];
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
  const components = new Map<string, Entry[]>();
  const define = (wanted: string, steps: Entry[]): string => {
    const stem = wanted.replace(/[/.$]/g, '-').trim() || 'test';
    let name = stem;
    for (let count = 2; components.has(name); count++) name = `${stem} ${count}`;
    components.set(name, steps);
    return name;
  };
  const called = new Map<number, string>();
  const run = (callee: number, caller: number): Entry => {
    if (callee < 0) giveUp('The project has no such test.');
    if (leadsTo(callee, caller)) giveUp('The tests run each other in a circle.');
    if (!called.has(callee)) called.set(callee, define(tests[callee]?.name ?? '', []));
    return { use: { component: called.get(callee) } };
  };

  const opened = tests.flatMap(({ commands }) =>
    commands.filter(({ command }) => command === 'open').map(({ target }) => target.trim()),
  );
  // A project's address is often left over from another site, if no test goes there.
  const isBaseUsed = opened.some((one) => !/^https?:/i.test(one) || one.startsWith(url));
  const site = siteOf(isBaseUsed ? [url, ...opened] : [...opened, url], setting.target);
  const variables = new Variables(project);
  const context = { base: url, site, setting, variables, secrets: ledger.secrets };

  const bodies = tests.map(({ name: testName, commands }, test) => {
    const reader = new Commands(context);
    const positionOf = (at: number): ReturnType<typeof positions.at> =>
      positions.at(0, ['tests', test, 'commands', at]);
    const counted = (at: number, work: () => Entry | Entry[]): Entry[] => {
      const command = commands[at] as Command;
      return [
        ...(command.comment ? [command.comment] : []),
        ...ledger.convert(positionOf(at), `${test} ${at}`, quoteOf(command), work),
      ];
    };
    const plain = (at: number): Entry[] => {
      const command = commands[at] as Command;
      const quote = quoteOf(command);
      reader.noteSecrets(command);
      if (isOff(command))
        return [[command.comment, quote].filter(Boolean).join(': ')].filter(Boolean);
      const later = commands.slice(at + 1, at + LOOK_AHEAD).filter((one) => !isOff(one));
      if (command.command.startsWith('verify') && later.length > 0)
        ledger.lose(positionOf(at), quote, 'A `verify` that fails ends its scenario.');
      return counted(at, () => {
        if (command.command !== 'run') return reader.convert(command, later);
        reader.dialogs.forget();
        return [
          ...(reader.elements.isInFrame ? [lost('That test looks beyond the chosen frame.')] : []),
          run(testNamed(command.target), test),
        ];
      });
    };
    return new Blocks({
      commands,
      reader,
      variables,
      plain,
      counted,
      define: (name, steps) => define(`${testName}, ${name}`, steps),
    }).read();
  });
  for (const [at, name] of called) components.set(name, bodies[at] ?? []);

  for (const [at, suite] of suites.entries())
    if (suite.persistSession && suite.tests.length > 1)
      ledger.lose(
        positions.at(0, ['suites', at]),
        `suite ${suite.name}`,
        'The tests of a suite no longer share their browser and their variables.',
      );
  const scenarios = tests.flatMap(({ id, name }, at) => {
    const tags = suites
      .filter((suite) => suite.tests.includes(id))
      .map((suite) => asLiteral(suite.name.trim()));
    if (called.has(at) && tags.length === 0) {
      if (suites.every((suite) => suite.tests.length === 0))
        ledger.lose(
          positions.at(0, ['tests', at]),
          `test ${name}`,
          'A test that others run, and that is in no suite, no longer runs by itself.',
        );
      return [];
    }
    const steps = called.has(at) ? [{ use: { component: called.get(at) } }] : (bodies[at] ?? []);
    return {
      name: asLiteral(name.trim()) || `Test ${at + 1}`,
      tags: tags.some(Boolean) ? tags.filter(Boolean) : undefined,
      steps,
    };
  });
  return {
    format: 'a Selenium IDE project',
    url: site,
    components: Object.fromEntries([...components].map(([name, steps]) => [name, { steps }])),
    scenarios,
  };
}

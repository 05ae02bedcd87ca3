// A project of Selenium IDE: each test is a scenario, and one that others run is a component.
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import {
  type Draft,
  type Entry,
  giveUp,
  readPositions,
  type Setting,
  type Source,
} from '../conversion.ts';
import type { Ledger } from '../ledger.ts';
import { comparisonOf } from '../conditions.ts';
import { Commands, NO_SCRIPTS } from './commands.ts';
import { type Command, type Project, textOf } from './words.ts';

const MOST_COPIES = 100;
const OPENS = ['if', 'while', 'times', 'forEach', 'do'];
const CLOSES = ['end', 'repeatIf'];

const BRANCHES = ['elseIf', 'else'];

interface Block {
  kind: 'if' | 'times' | 'script';
  opener: Command;
  entries: Entry[];
  outer: Entry[];
  /** The newest condition of an `if`. */
  fork?: { condition: unknown; then: Entry[]; else?: Entry[] };
}

const isOff = ({ command, skip }: Command): boolean =>
  skip === true || command.startsWith('//') || command === '';
const conditionOf = ({ target }: Command): object | undefined =>
  comparisonOf(target, (written) => (/^\$\{[\w-]+\}$/.test(written) ? textOf(written) : undefined));

/** Of the block that the first of these commands opens. One that never ends counts as a script. */
function kindOf(commands: Command[]): Block['kind'] {
  const own: Command[] = [];
  let depth = 0;
  for (const one of commands.filter((command) => !isOff(command))) {
    depth += Number(OPENS.includes(one.command)) - Number(CLOSES.includes(one.command));
    if (depth === 0) break;
    if (depth === 1 && (own.length === 0 || one.command === 'elseIf')) own.push(one);
  }
  const { command, target = '' } = own[0] ?? {};
  if (depth > 0) return 'script';
  if (command === 'times' && /^\d+$/.test(target) && Number(target) <= MOST_COPIES) return 'times';
  return command === 'if' && own.every(conditionOf) ? 'if' : 'script';
}

function branch(block: Block, command: Command): void {
  const list = block.fork ? (block.fork.else = []) : block.outer;
  block.entries = list;
  if (command.command === 'else') return;
  block.fork = { condition: conditionOf(command), then: (block.entries = []) };
  list.push({ if: block.fork });
}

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
    const blocks: Block[] = [];
    const here = (): Entry[] => blocks.at(-1)?.entries ?? root;
    for (const [at, command] of commands.entries()) {
      const { command: name, target, value, comment } = command;
      const quote = [name, target, value].filter(Boolean).join(' | ');
      if (comment || (isOff(command) && quote))
        here().push([comment, isOff(command) && quote].filter(Boolean).join(': '));
      if (isOff(command)) continue;
      const isInScript = blocks.some(({ kind }) => kind === 'script');
      if (OPENS.includes(name))
        blocks.push({
          kind: isInScript ? 'script' : kindOf(commands.slice(at)),
          entries: [],
          outer: here(),
          opener: command,
        });
      const block = blocks.at(-1);
      const isControl = [...OPENS, ...CLOSES, ...BRANCHES].includes(name);
      const entries = ledger.convert(
        positions.at(0, ['tests', test, 'commands', at]),
        `${test} ${at}`,
        quote,
        () => {
          if (isControl)
            return block && block.kind !== 'script'
              ? []
              : giveUp(`Its block hangs on a script. ${NO_SCRIPTS}`);
          if (isInScript) giveUp('It stands in a block that hangs on a script.');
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
      here().push(...entries);
      if (block?.kind === 'if' && ['if', ...BRANCHES].includes(name)) branch(block, command);
      if (block && CLOSES.includes(name)) {
        blocks.pop();
        const copies = { if: 0, script: 1, times: Number(block.opener.target) }[block.kind];
        block.outer.push(...Array.from({ length: copies }, () => block.entries).flat());
      }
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

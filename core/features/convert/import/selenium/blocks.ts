// Selenium's branches and loops. A scenario has no loop, so a loop's rounds are written out.
import { UserError } from '../../../../base/errors.ts';
import { comparisonOf } from '../conditions.ts';
import { type Entry, giveUp, lost, setVariable } from '../conversion.ts';
import { PageScript } from '../page-script.ts';
import type { Commands } from './commands.ts';
import type { Variables } from './variables.ts';
import { type Command, isOff } from './words.ts';

const MOST_COPIES = 100;
/** In characters of JSON. */
const LARGEST_COPIES = 200_000;
const MOST_ROUNDS = 20;
const DEEPEST_LOOPS = 2;
const DEEPEST_BLOCKS = 20;
const OPENS = ['if', 'while', 'times', 'forEach', 'do'];
const ENDS_BODY = ['end', 'repeatIf', 'elseIf', 'else'];

export interface TestParts {
  commands: Command[];
  reader: Commands;
  variables: Variables;
  /** The steps of a command that is no part of a block's frame. */
  plain(at: number): Entry[];
  /** Counts the command, and gives the entries of `work` or a `manual` step. */
  counted(this: void, at: number, work: () => Entry | Entry[]): Entry[];
  /** Adds a component, and gives its name. */
  define(name: string, steps: Entry[]): string;
}

/** What comes before a loop, and at the start and the end of each round. */
type LoopSteps = Record<'before' | 'atStart' | 'atEnd', Entry[]>;

const isTrue = (name: string): object => ({
  compare: { text: `\${vars.${name}}`, equals: 'true' },
});

export class Blocks {
  readonly #test: TestParts;
  #at = 0;
  #depth = 0;
  /** Those around this place whose rounds a variable decides. */
  #loops = 0;
  #repeats = false;

  constructor(test: TestParts) {
    this.#test = test;
  }

  read(): Entry[] {
    const entries = this.#body();
    while (this.#next)
      entries.push(
        ...this.#test.counted(this.#at++, () => giveUp('It belongs to no block.')),
        ...this.#body(),
      );
    return entries;
  }

  get #next(): Command | undefined {
    return this.#test.commands[this.#at];
  }

  #body(): Entry[] {
    if (++this.#depth > DEEPEST_BLOCKS)
      throw new UserError(`A test has blocks more than ${DEEPEST_BLOCKS} levels deep.`);
    const entries: Entry[] = [];
    for (let next = this.#next; next; next = this.#next) {
      const name = isOff(next) ? '' : next.command;
      if (OPENS.includes(name) || ENDS_BODY.includes(name)) this.#test.reader.dialogs.forget();
      if (ENDS_BODY.includes(name)) break;
      if (name === 'if') entries.push(...this.#branch(next));
      else if (OPENS.includes(name)) entries.push(...this.#nestedLoop(next));
      else entries.push(...this.#test.plain(this.#at++));
    }
    this.#depth--;
    return entries;
  }

  /** Takes the command that ends the block. */
  #end(opener: number, name = 'end'): Entry[] {
    return this.#next?.command === name
      ? this.#test.counted(this.#at++, () => [])
      : this.#test.counted(opener, () => giveUp(`Its block has no ${name}.`));
  }

  /** The step that sets the variable to whether the condition holds. */
  #judge(condition: string, variable: string): Entry {
    const script = this.#test.reader.elements.script();
    const source = this.#test.variables.source(condition, script).replace(/;$/, '');
    return script.add(`Boolean(await (${source}))`).step(variable);
  }

  #branch({ target }: Command): Entry[] {
    const [at, { variables, counted }] = [this.#at++, this.#test];
    let condition = isTrue('holds');
    const before = counted(at, () => {
      // Only texts compare as texts.
      const plain =
        /["']\s*;?\s*$/.test(target) &&
        comparisonOf(target, (written) =>
          variables.isText(written.slice(2, -1)) ? variables.text(written) : undefined,
        );
      if (plain) condition = plain;
      return plain ? [] : this.#judge(target, 'holds');
    });
    const then = this.#body();
    const next = this.#next;
    if (next?.command === 'elseIf')
      return [...before, { if: { condition, then, else: this.#branch(next) } }];
    const otherwise =
      next?.command === 'else' ? [...counted(this.#at++, () => []), ...this.#body()] : undefined;
    return [...before, ...this.#end(at), { if: { condition, then, else: otherwise } }];
  }

  #nestedLoop(opener: Command): Entry[] {
    const [at, isNested] = [this.#at, this.#repeats];
    this.#repeats = true;
    const entries = this.#loop(opener);
    this.#repeats = isNested;
    if (!isNested || opener.command !== 'times') return entries;
    const reason =
      'It starts again in each round of the outer loop. selenium-side-runner goes on counting.';
    return [...this.#test.counted(at, () => lost(reason)), ...entries];
  }

  #loop(opener: Command): Entry[] {
    const [at, { counted }] = [this.#at++, this.#test];
    const { command: name, target } = opener;
    if (name === 'times' && /^\d+$/.test(target.trim())) {
      const body = this.#body();
      const size = Number(target) * JSON.stringify(body).length;
      const refusal = counted(at, () =>
        Number(target) > MOST_COPIES || size > LARGEST_COPIES
          ? giveUp(
              `Steps are repeated by copying them, up to ${MOST_COPIES} times if they are few.`,
            )
          : [],
      );
      const copies = Array.from({ length: refusal.some(isStep) ? 1 : Number(target) }, () => body);
      return [...refusal, ...this.#end(at), ...copies.flat()];
    }
    const [goesOn, round] = [`goesOn${++this.#loops}`, `round${this.#loops}`];
    let steps: LoopSteps | undefined;
    const opening = counted(at, () => {
      if (this.#loops > DEEPEST_LOOPS)
        giveUp(`At most ${DEEPEST_LOOPS} loops stand in each other.`);
      steps = this.#stepsOf(opener, goesOn, round);
      return [lost(`The loop fails if it needs over ${MOST_ROUNDS} rounds.`), ...steps.before];
    });
    const body = this.#body();
    this.#loops--;
    const closer = this.#next;
    const closing =
      name === 'do' && closer?.command === 'repeatIf'
        ? counted(this.#at++, () => this.#judge(closer.target, goesOn))
        : this.#end(at, name === 'do' ? 'repeatIf' : 'end');
    if (!steps) return [...opening, ...body];
    const then = [...steps.atStart, ...body, ...closing, ...steps.atEnd];
    const component = this.#test.define(`${name} ${at + 1}`, [
      { if: { condition: isTrue(goesOn), then } },
    ]);
    const limit = Number(name === 'do' ? closer?.value : opener.value) || MOST_ROUNDS;
    return [
      ...opening,
      ...Array.from({ length: Math.min(limit, MOST_ROUNDS) }, () => ({ use: { component } })),
      {
        assert: [{ compare: { text: `\${vars.${goesOn}}`, equals: 'false' } }],
        name: `The loop has ended within ${Math.min(limit, MOST_ROUNDS)} rounds`,
      },
    ];
  }

  #stepsOf({ command: name, target, value }: Command, goesOn: string, round: string): LoopSteps {
    const { variables } = this.#test;
    if (name === 'do') return { before: [setVariable(goesOn, 'true')], atStart: [], atEnd: [] };
    if (name === 'while') {
      const judge = this.#judge(target, goesOn);
      return { before: [judge], atStart: [], atEnd: [judge] };
    }
    const roundIn = (script: PageScript): string =>
      `Number(${script.arg('round', `\${vars.${round}}`)})`;
    const listIn = (script: PageScript): string =>
      variables.isSet(target.trim())
        ? variables.source(`\${${target.trim()}}`, script)
        : giveUp('Nothing sets its list.');
    const [test, count, item] = [new PageScript(), new PageScript(), new PageScript()];
    const rounds =
      name === 'times'
        ? `Math.floor(${test.arg('times', variables.text(target))})`
        : `${listIn(test)}.length`;
    const judge = test.add(`${roundIn(test)} < ${rounds}`).step(goesOn);
    return {
      before: [setVariable(round, '0'), judge],
      atStart:
        name === 'times' ? [] : variables.compute(value, item, `${listIn(item)}[${roundIn(item)}]`),
      atEnd: [count.add(`${roundIn(count)} + 1`).step(round), judge],
    };
  }
}

function isStep(entry: Entry): boolean {
  return typeof entry !== 'string';
}

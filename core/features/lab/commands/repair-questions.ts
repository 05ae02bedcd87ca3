// What `repair --write` asks of whoever sits at the terminal.
import { createInterface } from 'node:readline/promises';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { tell } from '../../../services/terminal/output.ts';
import type { Person } from '../repair/carrier.ts';
import type { Repair } from '../repair/repair.ts';
import { describeRepair } from './failed-run.ts';

export function headOf({ file, line, from, scenario }: Repair): string {
  return `${file}:${line}  ${from ? `${inlineYaml(from)}  ` : ''}in "${scenario}"`;
}

/** Empty at Ctrl-C or Ctrl-D. */
async function ask(lines: string[], question: string): Promise<string> {
  tell(lines.join('\n'));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.on('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(question).catch(() => ''), closed]);
  terminal.close();
  return answer.trim();
}

export const personAtTerminal: Person = {
  async picks(repair) {
    const { candidates, reason, evidence } = repair;
    const choices = candidates.map(
      ({ element, stoodBeside }, at) =>
        `  ${at + 1}. ${element}${stoodBeside ? '  (was there before)' : ''}`,
    );
    let lines = [headOf(repair), reason, ...evidence, ...choices];
    for (;;) {
      const answer = await ask(lines, 'Which is meant? Type its number, or Enter for none: ');
      const picked = candidates[Number(answer) - 1];
      if (picked ?? answer === '') return picked?.ref;
      lines = [`Choose from 1 to ${candidates.length}.`];
    }
  },

  async accepts(repair) {
    const lines = [headOf(repair), ...describeRepair(repair)];
    return /^y(es)?$/i.test(await ask(lines, 'Is this the action that the step means? [y/N] '));
  },
};

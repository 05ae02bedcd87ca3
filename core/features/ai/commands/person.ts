import { createInterface } from 'node:readline/promises';
import pLimit from 'p-limit';
import type { Person } from '../author/author.ts';
import { ObservedApp, Recorder } from '../../record/index.ts';
import { oneLine, printable } from '../../../results/reports/text.ts';
import type { Step } from '../../../language/steps/step.ts';
import { warn } from '../../../services/terminal/output.ts';

/** Undefined at Ctrl-C or Ctrl-D. */
async function prompt(question: string, advice: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) =>
    terminal.on('close', () => resolve(undefined)),
  );
  const asked = terminal.question(printable(`The model asks: ${oneLine(question)}\n${advice}`));
  return Promise.race([asked.catch(() => undefined), closed]).finally(() => terminal.close());
}

/** Whoever sits at the terminal. */
export const personAtTerminal: Person = {
  valueFor: async (question) =>
    (await prompt(question, 'Value, which is saved only as a placeholder: ')) || undefined,

  async takeOver(question, { session, secrets }) {
    const app = session.app();
    if (app.device || session.target.browser.headless) {
      warn(
        `To take over, ${app.device ? '' : 'run with --headed, or '}describe the goal in the Studio.`,
      );
      return undefined;
    }
    const [steps, observed] = [[] as Step[], new ObservedApp(app)];
    const sink = {
      append: (step: Step) => void steps.push(step),
      replaceLast: (step: Step) => void steps.splice(-1, 1, step),
      removeLast: () => void steps.pop(),
      warn,
    };
    const recorder = new Recorder(session, secrets, sink, observed);
    const inTurn = pLimit(1);
    let isOver = false;
    await app.observe((observation) => {
      if (isOver) return void observation.catch(() => undefined);
      observed.add(observation);
      inTurn(() => observed.replay((input) => recorder.handle(input))).catch(() =>
        warn('One input could not be recorded.'),
      );
    });
    const answer = await prompt(
      question,
      "Do that in the browser's window, then press Enter here. ",
    );
    isOver = true;
    await inTurn(() => {});
    await recorder.stop();
    session.bindings = session.bindings.with(secrets.held);
    return answer === undefined ? undefined : steps;
  },
};

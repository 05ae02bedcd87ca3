import { createInterface } from 'node:readline';
import { AgentSession } from '../agent-session.ts';
import type { Printout } from '../socket.ts';
import { printoutOf } from '../request.ts';
import { VERB_HELP } from '../usage.ts';
import { wordsOf } from '../words.ts';
import { isDevice } from '../../../project/config/device-settings.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { say } from '../../../services/terminal/output.ts';
import { OwnApp } from './own-app.ts';
import { type RunOptions, withFlags } from '../../../engine/run/run-options.ts';
import { cancelOnSignals } from '../../../services/terminal/signals.ts';
import { findTarget } from '../../../services/terminal/target-options.ts';
import { treeText } from '../../../services/terminal/tree-text.ts';

interface ReplOptions extends RunOptions {
  attach?: boolean;
}

const HELP = `${VERB_HELP}\n\nHere also: tree (every element, with its frame), help, exit`;

/** From a pipe, the first line that fails ends it, with that line's exit code. */
export async function repl(options: ReplOptions): Promise<number> {
  const { target: configured } = await findTarget([], options);
  if (options.attach && !isDevice(configured.platform))
    throw new UserError(
      '--attach joins an app on a device.',
      'driver.attach in the config, for your own Chrome',
    );
  // Without its build, an app that was wiped could not be installed again.
  const erase = options.erase ?? (!options.attach && configured.device.path !== undefined);
  const { device, ...target } = withFlags(configured, { ...options, erase });
  const appOwner = new OwnApp('`reins repl`', {
    ...target,
    device: { ...device, staysRunning: true, joins: options.attach },
  });
  const [agent, signal] = [new AgentSession(appOwner), cancelOnSignals()];
  const carryOut = async (line: string): Promise<Printout> => {
    const [verb = '', ...words] = wordsOf(line);
    if (verb === 'help') return { code: 0, out: HELP };
    const session = verb === 'tree' ? agent.pilot?.session : undefined;
    if (session)
      return {
        code: 0,
        out: treeText(session.masker.screen(await session.app(signal).snapshot()).tree.elements),
      };
    const args = ['look', 'save'].includes(verb) ? [verb, ...words] : ['--', verb, ...words];
    return printoutOf('device', args, process.cwd(), (order) => agent.handle(order, signal));
  };
  try {
    say(
      (
        await agent.handle(
          { command: 'device', words: ['start'], flags: {}, cwd: process.cwd() },
          signal,
        )
      ).text,
    );
    const { stdin: input, stdout } = process;
    const lines = createInterface({
      input,
      output: input.isTTY ? stdout : undefined,
      prompt: 'reins> ',
      signal,
    });
    lines.prompt();
    let count = 0;
    for await (const line of lines) {
      count++;
      if (/^\s*(exit|quit|stop)\s*$/.test(line)) break;
      if (!/^\s*(#|$)/.test(line)) {
        const { code, out, err } = await carryOut(line).catch((error: unknown): Printout => ({
          code: 2,
          err: explainError(error),
        }));
        say(out ?? err ?? '');
        if (code !== 0 && !input.isTTY) {
          say(`Stopped at line ${count}.`);
          lines.close();
          return code;
        }
      }
      if (input.isTTY) lines.prompt();
    }
    lines.close();
    return 0;
  } finally {
    await agent.close();
  }
}

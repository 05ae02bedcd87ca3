import { enableCompileCache } from 'node:module';
import { explainError, UserError } from '../../base/errors.ts';
import { printable } from '../../results/reports/text.ts';

const UNUSABLE_INPUT = 2;

// Much of a short command's time would go into compiling what it loads.
enableCompileCache();
// A reader that has seen enough, such as `head`, must not end the run.
process.stdout.on('error', () => undefined);

async function main([command, ...args]: string[]): Promise<void> {
  const wantsHelp = args.length === 0 || args.includes('--help') || args.includes('-h');
  if (command === 'device' && args[0] === '--daemon') {
    await (await import('../features.ts')).loadFeatures();
    return (await import('../../features/agent/commands/daemon.ts')).runDaemon(args[1] ?? '');
  }
  // An agent calls these all the time, so they go straight to the process that parses them.
  if ((command === 'device' || command === 'flow') && !wantsHelp) {
    const { code, out, err } = await (
      await import('../../features/agent/client.ts')
    ).send(command, args);
    if (out) process.stdout.write(`${out}\n`);
    if (err) process.stderr.write(`${err}\n`);
    process.exitCode = code;
  } else await (await import('./program.ts')).program.parseAsync(process.argv, { from: 'node' });
}

// Not awaited here, as what it loads may import this file's chunk.
main(process.argv.slice(2)).catch((error: unknown) => {
  // Commander has printed its own errors.
  const { exitCode, name } = Object(error) as { exitCode?: number; name?: string };
  process.exitCode = name === 'CommanderError' && exitCode === 0 ? 0 : UNUSABLE_INPUT;
  if (name === 'CommanderError') return;
  const wantsTrace = !(error instanceof UserError) && process.env.REINS_LOG_LEVEL === 'debug';
  // An error may quote a file from elsewhere.
  console.error(wantsTrace ? error : printable(explainError(error)));
});

// What becomes of a run's events, whether it runs here or on a server.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath } from '../../base/files.ts';
import type { Target } from '../../project/target.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import type { RunListener } from '../../engine/evidence/events.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import { createRunFolder, MANIFEST_NAME } from '../../engine/evidence/run-folder.ts';
import { verdictOf } from '../../engine/evidence/verdict.ts';
import { historyWriter, SqliteHistory } from '../../results/history/sqlite-history.ts';
import { githubReporter } from '../../results/reports/github.ts';
import { notifier } from '../../results/reports/notify.ts';
import { reportWriter } from '../../results/reports/reports.ts';
import { terminalReporter } from '../../results/reports/terminal.ts';
import type { RunOptions } from '../../engine/run/run-options.ts';
import { warn as print } from './output.ts';
import type { Secrets } from '../runtime/runtime.ts';

interface About {
  target: Target;
  secrets: Secrets;
  sourceName: string;
  backend: string;
  warn?: (message: string) => void;
}

/** Masked, and each only once. */
export function warner(masker: Masker): (message: string) => void {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) print(masker.text(message));
    said.add(message);
  };
}

function zipper(directory: string): RunListener {
  return async ({ type }) => {
    if (type === 'runFinished')
      await (
        await import('../../results/reports/archive.ts')
      ).zipRun(directory, `${directory}.zip`);
  };
}

/** A prefix that leaves the base is refused at once. A store that fails only warns. */
async function copierTo(
  address: string,
  prefix: string | undefined,
): Promise<(directory: string) => RunListener> {
  const [{ S3Storage }, { copyFolder, copyPrefix }] = await Promise.all([
    import('../storage/s3.ts'),
    import('../storage/transfer.ts'),
  ]);
  const [store, base] = [new S3Storage(address), copyPrefix(prefix, '').slice(0, -1)];
  return (directory) =>
    async ({ type }) => {
      if (type !== 'runFinished') return;
      await store
        .check()
        .then(() => copyFolder(directory, store, `${base}${path.basename(directory)}/`))
        .catch((error: unknown) => {
          throw new UserError(`The run was not copied to the evidence store. ${messageOf(error)}`);
        });
    };
}

export async function withReporting(
  options: RunOptions,
  { target, secrets, sourceName, backend, warn = warner(secrets.masker) }: About,
  work: (run: { runId: string; directory: string; listeners: RunListener[] }) => Promise<Manifest>,
): Promise<Manifest> {
  const { root } = target;
  const copier = options.evidenceStore
    ? await copierTo(options.evidenceStore, options.evidencePrefix)
    : undefined;
  const { runId, directory, listener } = await createRunFolder(
    options.runsDir ?? path.join(root, 'runs'),
  );
  const stream = options.json ? process.stderr : process.stdout;
  const history = new SqliteHistory(root, warn);
  const listeners = [
    listener,
    reportWriter(directory),
    ...(options.zip ? [zipper(directory)] : []),
    ...(copier ? [copier(directory)] : []),
    historyWriter(history, directory),
    terminalReporter({ stream, root, directory, progress: options.progress }),
    githubReporter({ root, directory, env: secrets.environment, stream }),
    notifier({
      settings: target.notify,
      sourceName,
      backend,
      bind: (text) => secrets.bindings.bind(text),
      lastVerdict: () => history.lastVerdict(sourceName),
      warn,
    }),
  ];
  const manifest = await work({ runId, directory, listeners }).finally(() => history.close());
  if (!existsSync(path.join(directory, MANIFEST_NAME)))
    throw new UserError(
      `The run ${manifest.ok ? 'passed' : 'failed'}, but its results could not be stored.`,
      `make room, then \`reins report ${runId}\` for those that were`,
    );
  stream.write(`${verdictOf(manifest)}  ${displayPath(path.join(directory, MANIFEST_NAME))}\n`);
  return manifest;
}

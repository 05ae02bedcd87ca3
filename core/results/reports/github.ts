import { appendFile } from 'node:fs/promises';
import path from 'node:path';
import { fileError, portablePath } from '../../base/files.ts';
import type { Environment } from '../../project/project.ts';
import { duration } from '../../base/wording.ts';
import type { RunListener } from '../../engine/evidence/events.ts';
import { failureOf, type Manifest } from '../../engine/evidence/manifest.ts';
import { tallyOf, totalsOf, verdictOf } from '../../engine/evidence/verdict.ts';
import { HTML_NAME } from './names.ts';
import { cleanupNote, reasonOf, runFault, tellingAttempt, titleOf } from './outcome.ts';
import { cut, oneLine, printable, withoutControls } from './text.ts';

// GitHub drops a summary of over 1 MiB whole.
const SUMMARY_ROWS = 100;
const CELL_LENGTH = 500;

export interface GithubOptions {
  /** The project's folder and the run's. */
  root: string;
  directory: string;
  env: Environment;
  stream: NodeJS.WritableStream;
}

/** An annotation for each failure, and the step summary. Outside GitHub Actions it does nothing. */
export function githubReporter({ root, directory, env, stream }: GithubOptions): RunListener {
  const fromRepository = (file: string): string =>
    portablePath(env.GITHUB_WORKSPACE || root, path.resolve(root, file));

  return async (event) => {
    if (event.type !== 'runFinished' || !env.GITHUB_ACTIONS) return;
    for (const scenario of event.manifest.scenarios.filter(({ ok }) => !ok)) {
      const { file, line } = failureOf(tellingAttempt(scenario));
      const title = property(`reins: ${oneLine(titleOf(scenario))}`);
      const message = data(oneLine(reasonOf(scenario)));
      stream.write(
        `::error file=${property(fromRepository(file))},line=${line},title=${title}::${message}\n`,
      );
    }
    const fault = runFault(event.manifest);
    if (fault) stream.write(`::error title=reins::${fault}\n`);
    const file = env.GITHUB_STEP_SUMMARY;
    if (!file) return;
    const report = fromRepository(path.resolve(directory, HTML_NAME));
    await appendFile(file, summaryOf(event.manifest, report)).catch((error: unknown) => {
      throw fileError('write', file, error);
    });
  };
}

function data(text: string): string {
  return printable(text).replace(/[%\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}

function summaryOf(manifest: Manifest, report: string): string {
  const { scenarios } = manifest;
  const notable = scenarios
    .filter(({ status }) => status !== 'passed')
    .sort((a, b) => Number(a.ok) - Number(b.ok));
  const rows = notable
    .slice(0, SUMMARY_ROWS)
    .map((one) => `| ${plain(titleOf(one))} | ${one.status} | ${plain(reasonOf(one))} |`);
  const table = ['| Scenario | Status | Reason |', '| --- | --- | --- |', ...rows].join('\n');
  const paragraphs = [
    `### Reins: ${verdictOf(manifest)}, ${tallyOf(manifest).passed}/${scenarios.length} passed`,
    `${totalsOf(manifest)} in ${duration(manifest.duration_s)}, from ${plain(manifest.sourceName)}`,
    runFault(manifest),
    cleanupNote(manifest),
    rows.length > 0 && table,
    notable.length > rows.length && `And ${notable.length - rows.length} more.`,
    `Report: ${plain(report)}`,
  ];
  return `\n${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

/** Markdown that shows the text as it is, on one line, with no link, mention or emoji made of it. */
function plain(text: string): string {
  return cut(withoutControls(oneLine(text)), CELL_LENGTH).replace(
    /[\\`*_[\]<>#|~&$@]|:(?=\S)|(?<=www)\./gi,
    '\\$&',
  );
}

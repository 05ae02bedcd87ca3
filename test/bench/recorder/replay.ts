import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { runCli } from '../../e2e/fixtures/processes.ts';
import { isSame } from './play.ts';

/** The steps stay as recorded. A cleanup holds the page open until its state is read. */
export function withReading(text, url) {
  const flow = parseDocument(text);
  flow.setIn([0, 'cleanup'], [{ on: 'success', steps: [{ http: { url } }] }]);
  return String(flow);
}

async function addReading(file, url) {
  await writeFile(file, withReading(await readFile(file, 'utf8'), url));
}

/** Replays the saved flows in one `reins run`, and gives each outcome its `result`. */
export async function replayAll(outcomes, { server, project, results }) {
  const saved = outcomes.filter(({ file }) => file);
  let scenarios = [];
  if (saved.length > 0) {
    for (const { file, id } of saved)
      await addReading(join(project, file), `${server.url}${id}/finish`);
    const args = ['run', '--json', '--workers', '2', ...saved.map(({ file }) => file)];
    const { stdout, stderr } = await runCli(args, { cwd: project });
    await writeFile(join(results, 'replay.log'), stderr);
    if (!stdout) throw new Error(`The replay did not run:\n${stderr}`);
    ({ scenarios } = JSON.parse(stdout));
  }
  return outcomes.map((outcome) => {
    const { id, error, recorded, tolerance } = outcome;
    if (error) return { ...outcome, result: 'error' };
    const { ok, failure } = scenarios.find(({ scenario }) => scenario === id);
    const replayed = server.finalStates.get(id);
    if (!ok && !server.finished.has(id)) return { ...outcome, result: 'replay failed', failure };
    if (!server.finalStates.has(id))
      return { ...outcome, result: 'error', error: `The replay's state was not read: ${failure}` };
    return {
      ...outcome,
      replayed,
      result: isSame(recorded, replayed, tolerance) ? 'same' : 'differs',
    };
  });
}

import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { SqliteHistory } from '../../../core/results/history/sqlite-history.ts';

const START = Date.UTC(2031, 3, 9) / 1000;
const HOUR = 3600;

export function passing(name, more = {}) {
  return {
    scenario: name,
    key: `suite.yaml#${name}`,
    sid: `00-${name}`,
    file: 'suite.yaml',
    line: 1,
    scenarioHash: 'sha256:1',
    status: 'passed',
    ok: true,
    failure: null,
    duration_s: 2,
    steps: [],
    unreached: [],
    expect_results: [],
    artifacts: [],
    ...more,
  };
}

/** Fails at its one step, a tap. */
export function failing(name, { selector = '{ id: pay }', reason = 'No match.', ...more } = {}) {
  const step = {
    index: 0,
    title: `tap ${selector}`,
    ok: false,
    started_at: START,
    duration_s: 1,
    culprit: { selector },
    assertion_results: [],
  };
  const failure = `step 0 (tap): ${reason}`;
  return passing(name, { status: 'failed', ok: false, failure, steps: [step], ...more });
}

/** A run that starts so many hours after START. */
export function runAt(hours, scenarios, more = {}) {
  const started_at = START + hours * HOUR;
  const stamp = new Date(started_at * 1000).toISOString();
  const timed = (attempt, at) => ({ started_at: started_at + at, ...attempt });
  return {
    schemaVersion: 1,
    uuid: randomUUID(),
    runId: stamp.slice(0, 19).replace(/[-:]/g, '').replace('T', '-'),
    target: 'app',
    kind: 'run',
    provenance: {},
    ok: scenarios.every(({ ok }) => ok),
    backend: 'fake',
    sourceName: 'scenarios',
    started_at,
    duration_s: 10,
    scenarios: scenarios.map(({ earlier_attempts: earlier, ...last }) => ({
      ...timed(last, earlier?.length ?? 0),
      ...(earlier && { earlier_attempts: earlier.map(timed) }),
    })),
    ...more,
  };
}

export function writeRun(root, manifest, files = {}) {
  const directory = join(root, 'runs', manifest.runId);
  for (const [name, content] of Object.entries({ 'manifest.json': manifest, ...files })) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    writeFileSync(join(directory, name), text);
  }
  return directory;
}

/** A history that keeps its `messages`, and whose `store` writes a run's folder and adds it. */
export function historyIn(root) {
  const messages = [];
  const history = new SqliteHistory(root, (message) => messages.push(message));
  onTestFinished(() => history.close());
  const store = (manifest, files) => history.add(manifest, writeRun(root, manifest, files));
  return Object.assign(history, { messages, store });
}

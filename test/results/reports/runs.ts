import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { createRunFolder } from '../../../core/engine/evidence/run-folder.ts';
import { reportWriter } from '../../../core/results/reports/reports.ts';
import { runYaml, testTarget } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

/** Markup of every report's language, a terminal's escapes, and a CI runner's commands. */
export const AWKWARD =
  '<img src=x onerror=alert(1)></script> & "q" ]]> *a* `b` [c](d) | www.e.test <!channel> \u001b[2J\u0007\r::error::1\n::error::2 ##[error]3 100%0A';
export const AWKWARD_START = '<img src=x onerror=alert(1)></script> & "q" ]]> *a* `b` [c](d) |';

/** With one retry on `shop()`, a scenario of each status. */
export const EVERY_STATUS = `
- { name: flaky, steps: [tap: { label: Late }] }
- { name: passes, tags: [smoke], steps: [tap: { label: Pay }], expect: [exists: { label: Pay }] }
- name: fails
  steps:
    - tap: { label: Pay }
    - tap: { label: Pya }
    - press: A
- { name: disappoints, steps: [], expect: [label: { sel: { id: pay }, equals: Buy }] }
- { name: skipped, skip: not built, steps: [] }
- { name: quarantined, quarantine: { reason: slow }, steps: [tap: { label: Nope }] }
`;

/** An app whose Late button is missing the first time that it opens. */
export function shop(label = 'Pay') {
  let opened = 0;
  return new FakeBackend(() => [
    { role: 'button', id: 'pay', label },
    { role: 'button', label: 'Late', hidden: opened++ === 0 },
  ]);
}

/** Settings for a matrix of fake browsers. Only the second lacks the Pay button. */
export function twoEngines() {
  const backends = [
    Object.assign(shop(), { engine: 'chromium' }),
    Object.assign(shop('Buy'), { engine: 'firefox' }),
  ];
  const browser = { ...testTarget().browser, engines: ['chromium', 'firefox'] };
  return { browser, plan: { backends } };
}

/** Runs a scenario file's text into a run folder with its reports, as the CLI does. */
export async function storeRun(
  yaml,
  backend = shop(),
  { root = tempFolder({}), plan = {}, reporters = () => [], ...settings } = {},
) {
  const { runId, directory, listener } = await createRunFolder(join(root, 'runs'));
  const listeners = [listener, reportWriter(directory), ...reporters({ root, directory })];
  const { manifest } = await runYaml(yaml, backend, {
    root,
    timeout: 0,
    keep: 'all',
    ...settings,
    plan: { runId, listeners, ...plan },
  });
  const read = (name) => readFileSync(join(directory, name), 'utf8');
  return { root, directory, manifest, read };
}

/** A run in which the scenario's name, a reason to skip and the page's text are all awkward. */
export function awkwardRun(settings = {}) {
  const text = JSON.stringify(AWKWARD);
  const yaml = `
- { name: ${text}, description: ${text}, tags: [${text}], steps: [{ from: ${text}, tap: { id: pay } }], expect: [label: { sel: { id: pay }, equals: x }] }
- { name: later, skip: ${text}, steps: [] }`;
  return storeRun(yaml, shop(AWKWARD), settings);
}

/** Stands in for stdout. */
export function capture(isTTY = false) {
  const stream = { isTTY, text: '', write: (chunk) => void (stream.text += chunk) };
  return stream;
}

/** The lines that would move a cursor, or that GitHub's runner would obey. */
export function orders(output) {
  return output.split('\n').filter((line) => /^\s*::|##\[|[^\P{Cc}\t]/u.test(line));
}

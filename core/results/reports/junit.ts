import {
  attemptsOf,
  failureOf,
  type Manifest,
  type ScenarioRecord,
} from '../../engine/evidence/manifest.ts';
import { casesOf, reasonOf } from './outcome.ts';
import { gist, withoutControls } from './text.ts';

/** In the dialect of Jenkins' schema, where `<skipped>` holds its reason as text. */
export function junitXml(manifest: Manifest): string {
  const [scenarios, { matrix }] = [casesOf(manifest), manifest];
  const suite = attributes({
    name: 'reins',
    tests: scenarios.length,
    failures: scenarios.filter(({ ok }) => !ok).length,
    errors: 0,
    skipped: scenarios.filter(isSkipped).length,
    time: manifest.duration_s,
    timestamp: new Date(manifest.started_at * 1000).toISOString().slice(0, 19),
  });
  const cases = scenarios.map((one) =>
    testCase(one, matrix && one.engine ? `reins.${one.engine}` : 'reins'),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuite ${suite}>\n${cases.join('')}</testsuite>\n`;
}

function isSkipped({ status }: ScenarioRecord): boolean {
  return status === 'skipped' || status === 'quarantined';
}

function testCase(scenario: ScenarioRecord, classname: string): string {
  const head = `  <testcase ${attributes({ name: scenario.scenario, classname, time: scenario.duration_s })}`;
  if (scenario.status === 'passed') return `${head}/>\n`;
  const reason = reasonOf(scenario);
  const log = escape(logOf(scenario));
  const children = scenario.ok
    ? [
        ...(isSkipped(scenario) ? [`<skipped>${escape(reason)}</skipped>`] : []),
        ...(scenario.status === 'skipped' ? [] : [`<system-out>${log}</system-out>`]),
      ]
    : [`<failure ${attributes({ message: gist(reason) })}>${log}</failure>`];
  return `${head}>\n${children.map((child) => `    ${child}\n`).join('')}  </testcase>\n`;
}

function logOf(scenario: ScenarioRecord): string {
  const attempts = attemptsOf(scenario).map(checkLines);
  if (attempts.length === 1) return attempts.join('');
  return attempts.map((lines, at) => `Attempt ${at + 1}\n${lines}`).join('\n\n');
}

/** A line for each step and expectation, with any reason under it. */
export function checkLines(scenario: ScenarioRecord): string {
  const checks = [
    ...scenario.steps,
    ...scenario.expect_results.map((result) => ({
      ...result,
      file: scenario.file,
      title: `expect ${result.detail}`,
    })),
  ];
  const lines = checks.map(({ ok, file, line, title, reason }) =>
    [`${ok ? 'ok  ' : 'FAIL'} ${file}:${line} ${title}`, reason].filter(Boolean).join('\n'),
  );
  if (scenario.failure && checks.every(({ ok }) => ok)) {
    const { file, line, reason } = failureOf(scenario);
    lines.push(`FAIL ${file}:${line}\n${reason}`);
  }
  return lines.join('\n');
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escape(String(value)).replace(/[\n\t]/g, reference)}"`)
    .join(' ');
}

/** XML cannot hold most control characters even as references, so they are replaced. */
function escape(text: string): string {
  return withoutControls(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, reference);
}

function reference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}

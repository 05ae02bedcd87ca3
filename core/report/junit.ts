import path from 'node:path';
import { writeWhole } from '../config/files.ts';
import type { RunListener } from '../evidence/events.ts';
import {
  countByStatus,
  failureOf,
  type Manifest,
  type ScenarioRecord,
} from '../evidence/manifest.ts';

export function junitWriter(directory: string): RunListener {
  return async (event) => {
    if (event.type === 'runFinished')
      await writeWhole(path.join(directory, 'junit.xml'), junitXml(event.manifest));
  };
}

function junitXml(manifest: Manifest): string {
  const { failed, skipped } = countByStatus(manifest);
  const suite = attributes({
    name: 'reins',
    tests: manifest.scenarios.length,
    failures: failed,
    errors: 0,
    skipped,
    time: manifest.duration_s,
    timestamp: new Date(manifest.started_at * 1000).toISOString().slice(0, 19),
  });
  const cases = manifest.scenarios.map(testCase).join('');
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuite ${suite}>\n${cases}</testsuite>\n`;
}

function testCase(scenario: ScenarioRecord): string {
  const head = `  <testcase ${attributes({ name: scenario.scenario, classname: 'reins', time: scenario.duration_s })}`;
  if (scenario.status === 'passed') return `${head}/>\n`;
  if (scenario.status === 'skipped') {
    return `${head}>\n    <skipped ${attributes({ message: scenario.skip_reason ?? '' })}/>\n  </testcase>\n`;
  }
  const checks = [
    ...scenario.steps,
    ...scenario.expect_results.map((result) => ({ ...result, title: `expect ${result.detail}` })),
  ];
  const lines = checks.map(({ ok, line, title, reason }) =>
    [`${ok ? 'ok  ' : 'FAIL'} ${scenario.file}:${line} ${title}`, reason]
      .filter(Boolean)
      .join('\n'),
  );
  if (checks.every(({ ok }) => ok)) {
    const { line, reason } = failureOf(scenario);
    lines.push(`FAIL ${scenario.file}:${line}\n${reason}`);
  }
  const message = attributes({ message: scenario.failure?.split('\n')[0] ?? '' });
  return `${head}>\n    <failure ${message}>${escape(lines.join('\n'))}</failure>\n  </testcase>\n`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escape(String(value)).replaceAll('\n', '&#10;')}"`)
    .join(' ');
}

/** XML cannot hold most control characters even as references, so they are replaced. */
function escape(text: string): string {
  return text
    .replace(/[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

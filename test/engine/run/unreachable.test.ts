import { expect, test } from 'vitest';
import { isResult } from '../../../core/results/history/attempts.ts';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { runYaml } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const answering = (status) => (_request, response) =>
  response.writeHead(status, { 'content-type': 'text/html' }).end('<p>Sorry');
const MISSING = '{ tap: { label: Brew }, timeout: 0.2 }';

test.each([
  ['a proxy in place of its first page', 503, MISSING, false],
  ['a page that takes no connection', 200, 'navigate: DEAD', false],
  ['an API that takes no connection', 200, 'http: { url: DEAD }', false],
  ["the app's own error", 500, MISSING, true],
  ['a 503 later on', 200, `navigate: /busy, ${MISSING}`, true],
])('a failure for %s', async (_name, status, steps, counts) => {
  const yaml = `- { name: A, steps: [${steps.replace('DEAD', `"${await deadAddress()}"`)}] }`;
  const pages = web.serve({ '/': answering(status), '/busy': answering(503) });
  const [record] = (await runYaml(yaml, pages)).manifest.scenarios;
  expect([record.status, isResult(record)]).toEqual(['failed', counts]);
});

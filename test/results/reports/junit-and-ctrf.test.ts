import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { validate } from 'ctrf';
import { expect, test } from 'vitest';
import { validateXML } from 'xmllint-wasm';
import { useBrowser } from './browser.ts';
import { AWKWARD, awkwardRun, EVERY_STATUS, shop, storeRun, twoEngines } from './runs.ts';

const require = createRequire(import.meta.url);
const JENKINS_SCHEMA = readFileSync(
  require.resolve('mocha-junit-reporter/test/resources/jenkins-junit.xsd'),
  'utf8',
);
const browser = useBrowser();

const junitErrors = async (xml) => (await validateXML({ xml, schema: JENKINS_SCHEMA })).errors;

/** Checks both files against their schemas, and reads them. Chromium parses the XML. */
async function validReports({ read }) {
  expect(await junitErrors(read('junit.xml'))).toEqual([]);
  const ctrf = JSON.parse(read('ctrf.json'));
  expect(validate(ctrf).errors).toEqual([]);
  const { page } = await browser.open();
  const junit = await page.evaluate((xml) => {
    const plain = (node) => ({
      ...Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value])),
      tag: node.tagName,
      text: node.textContent,
      children: [...node.children].map(plain),
    });
    return plain(new DOMParser().parseFromString(xml, 'text/xml').documentElement);
  }, read('junit.xml'));
  return { junit, ctrf: ctrf.results };
}

test('both schemas refuse what is wrong', async () => {
  const { read } = await storeRun('- { name: t, steps: [] }');
  expect(await junitErrors(read('junit.xml').replace('classname', 'kind'))).not.toEqual([]);
  expect(
    validate(JSON.parse(read('ctrf.json').replace('"status": "passed"', '"status": "ok"'))).valid,
  ).toBe(false);
});

test('every status is valid, counted, and says why', async () => {
  const run = await storeRun(EVERY_STATUS, shop(), { plan: { retries: 1 } });
  const { junit, ctrf } = await validReports(run);

  expect(junit).toMatchObject({ name: 'reins', tests: '6', failures: '3', skipped: '2' });
  expect(junit.children.map(({ name, children }) => [name, children[0]?.tag])).toEqual([
    ['flaky', 'failure'],
    ['passes', undefined],
    ['fails', 'failure'],
    ['disappoints', 'failure'],
    ['skipped', 'skipped'],
    ['quarantined', 'skipped'],
  ]);
  const [flaky, , fails, disappoints, skipped, quarantined] = junit.children.map(
    ({ children }) => children[0],
  );
  expect(flaky.message).toMatch(/^flaky, passed on attempt 2 after step 1 \(tap\): No element/);
  expect(fails.text).toContain(
    'ok   flow.yaml:6 tap { label: Pay }\nFAIL flow.yaml:7 tap { label: Pya }\nNo element',
  );
  expect(disappoints.message).toContain('to equal "Buy", but it is "Pay"');
  expect(skipped.text).toBe('not built');
  expect(quarantined.text).toMatch(/^quarantined \(slow\): step 1/);

  expect(ctrf.summary).toMatchObject({ tests: 6, passed: 2, failed: 2, skipped: 2, flaky: 1 });
  expect(ctrf.tests).toMatchObject([
    { status: 'passed', flaky: true, retries: 1, retryAttempts: [{ status: 'failed' }] },
    {
      status: 'passed',
      tags: ['smoke'],
      extra: { sid: '01-passes', expectations: [{ ok: true }] },
    },
    {
      status: 'failed',
      steps: [{ status: 'passed' }, { status: 'failed' }, { status: 'skipped' }],
    },
    { status: 'failed', extra: { expectations: [{ ok: false }] } },
    { status: 'skipped', message: 'not built' },
    { status: 'skipped', rawStatus: 'quarantined' },
  ]);
  const { attachments } = ctrf.tests[2];
  expect(attachments.map(({ contentType }) => contentType)).toContain('image/png');
  expect(attachments.filter(({ path }) => !existsSync(join(run.directory, path)))).toEqual([]);
});

test('a flaky scenario that is allowed is no JUnit failure, and keeps its attempts', async () => {
  const run = await storeRun('- { name: t, steps: [tap: { label: Late }] }', shop(), {
    plan: { retries: 1, allowFlaky: true },
  });
  expect((await validReports(run)).junit).toMatchObject({
    failures: '0',
    children: [
      {
        children: [
          { tag: 'system-out', text: expect.stringMatching(/^Attempt 1\nFAIL[^]*Attempt 2\nok/) },
        ],
      },
    ],
  });
});

test('a matrix has a case for each scenario and engine', async () => {
  const run = await storeRun('- { name: t, steps: [tap: { label: Pay }] }', shop(), twoEngines());
  const { junit, ctrf } = await validReports(run);
  expect(junit.children).toMatchObject([
    { classname: 'reins.chromium', children: [] },
    { classname: 'reins.firefox', children: [{ tag: 'failure' }] },
  ]);
  expect(ctrf.tests).toMatchObject([
    { browser: 'chromium', status: 'passed' },
    { browser: 'firefox', status: 'failed' },
  ]);
  expect(ctrf.extra.matrix.cells['flow.yaml::t']).toMatchObject({
    chromium: { ok: true },
    firefox: { ok: false, sid: 'firefox/00-t' },
  });
});

test('a shard with no scenario is valid too', async () => {
  const run = await storeRun('- { name: t, steps: [] }', shop(), {
    plan: { shard: { index: 2, total: 2 } },
  });
  const { junit, ctrf } = await validReports(run);
  expect([junit.tests, ctrf.summary.tests]).toEqual(['0', 0]);
});

test('markup and control characters stay text', async () => {
  const { junit, ctrf } = await validReports(await awkwardRun());
  const inXml = AWKWARD.replace(/[^\P{Cc}\n]/gu, '\ufffd');
  expect(junit.children).toMatchObject([
    { name: inXml, children: [{ text: expect.stringContaining('</script> &'), children: [] }] },
    { children: [{ text: inXml, children: [] }] },
  ]);
  expect(ctrf.tests).toMatchObject([{ name: AWKWARD }, { message: AWKWARD }]);
});

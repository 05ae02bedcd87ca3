import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { githubReporter } from '../../../core/results/reports/github.ts';
import { terminalReporter } from '../../../core/results/reports/terminal.ts';
import { printableJson } from '../../../core/results/reports/text.ts';
import { testTarget } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import {
  AWKWARD,
  AWKWARD_START,
  awkwardRun,
  capture,
  EVERY_STATUS,
  orders,
  shop,
  storeRun,
} from './runs.ts';

const terminal = (stream) => (place) => [terminalReporter({ ...place, stream })];

function github(variables = { GITHUB_ACTIONS: 'true' }) {
  const file = join(tempFolder({ 'summary.md': 'Earlier.' }), 'summary.md');
  const stream = capture();
  const reporters = (place) => {
    const env = { GITHUB_STEP_SUMMARY: file, GITHUB_WORKSPACE: dirname(place.root), ...variables };
    return [githubReporter({ ...place, env, stream })];
  };
  return { stream, reporters, summary: () => readFileSync(file, 'utf8') };
}

describe('the terminal', () => {
  test('gives each scenario a line, and each failure its place, reason and screen', async () => {
    const stream = capture();
    await storeRun(EVERY_STATUS, shop(), { plan: { retries: 1 }, reporters: terminal(stream) });
    expect(stream.text.replace(/[\d.]+ s\b/g, 'T').match(/^[^\sR].*/gm)).toEqual([
      '~ flaky (flaky: passed on attempt 2, T)',
      '✓ passes (T)',
      '✗ fails (2 attempts, T)',
      '✗ disappoints (2 attempts, T)',
      '- skipped (skipped: not built)',
      '! quarantined (quarantined: slow)',
      'If an element was renamed or moved, `reins repair` proposes its new selector.',
      '1 passed, 2 failed, 1 flaky, 1 skipped, 1 quarantined in T',
    ]);
    expect(stream.text).toMatch(
      /flow\.yaml:7 {2}tap \{ label: Pya \}\n {4}No element matches[^✗]*Screen of step 2: .*02-fails-retry1.*\.png\n/,
    );
  });

  test.each([
    [undefined, true],
    ['1', false],
  ])('with NO_COLOR=%s, has colour and a live line: %s', async (value, isLive) => {
    vi.stubEnv('NO_COLOR', value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const stream = capture(true);
    await storeRun('- { name: t, steps: [press: A] }', shop(), { reporters: terminal(stream) });
    expect(stream.text.includes('\u001b[32m✓')).toBe(isLive);
    expect(stream.text.includes('[0/1] t: press')).toBe(isLive);
  });

  test('takes no order from a name or a page, as lines or as JSON', async () => {
    const stream = capture();
    const { manifest } = await awkwardRun({ reporters: terminal(stream) });
    expect(stream.text).toContain(`✗ ${AWKWARD_START}`);
    expect(orders(stream.text)).toEqual([]);
    expect(orders(printableJson(manifest))).toEqual([]);
    expect(JSON.parse(printableJson(manifest)).scenarios[0].scenario).toBe(AWKWARD);
  });
});

describe('GitHub Actions', () => {
  test("gets an annotation at each failure's line, and a summary", async () => {
    const { stream, reporters, summary } = github();
    const root = join(tempFolder({}), 'web,app');
    const { manifest } = await storeRun(EVERY_STATUS, shop(), {
      root,
      plan: { retries: 1 },
      reporters,
    });
    expect(stream.text.trimEnd().split('\n')).toEqual([
      expect.stringMatching(
        /^::error file=web%2Capp\/flow.yaml,line=2,title=reins%3A flaky::flaky, /,
      ),
      expect.stringMatching(/,line=7,title=reins%3A fails::step 2 \(tap\): No element matches/),
      expect.stringMatching(/,line=9,title=reins%3A disappoints::expect: .* but it is "Pay"/),
    ]);
    expect(summary()).toMatch(/^Earlier\.\n### Reins: FAIL, 1\/6 passed\n/);
    expect(summary()).toContain('| skipped | skipped | not built |');
    expect(summary()).toContain(`Report: web,app/runs/${manifest.runId}/report.html`);
  });

  test('gets nothing elsewhere', async () => {
    const { stream, reporters, summary } = github({});
    await storeRun(EVERY_STATUS, shop(), { reporters });
    expect([stream.text, summary()]).toEqual(['', 'Earlier.']);
  });

  test('gets one annotation and plain cells from an awkward failure', async () => {
    const { stream, reporters, summary } = github();
    await awkwardRun({ reporters });
    const [, title, message] = /^::error file=[^,:]+,line=2,title=([^,:\n]+)::(.*)\n$/.exec(
      stream.text,
    );
    expect(decodeURIComponent(title)).toContain(AWKWARD_START);
    expect(decodeURIComponent(title)).toMatch(/100%0A$/);
    expect(orders(title + message)).toEqual([]);

    const blocks = new MarkdownIt({ html: true }).parse(summary(), {});
    const inlines = blocks.flatMap(({ children }) => children ?? []);
    expect(new Set(inlines.map(({ type }) => type))).toEqual(new Set(['text']));
    expect(blocks.filter(({ type }) => type === 'td_open')).toHaveLength(6);
    expect(inlines.filter(({ content }) => content.startsWith(AWKWARD_START))).toHaveLength(2);
    // GitHub makes a link of a bare address.
    expect(summary()).not.toContain('www.');
  });
});

test('a run that fails because nothing applied says so', async () => {
  const [stream, actions] = [capture(), github()];
  const { read } = await storeRun(
    '- { name: t, steps: [] }',
    Object.assign(shop(), { version: '1' }),
    {
      browser: { ...testTarget().browser, version: '>=2' },
      reporters: (place) => [...terminal(stream)(place), ...actions.reporters(place)],
    },
  );
  for (const report of [stream.text, actions.stream.text, actions.summary(), read('report.html')])
    expect(report).toContain('Nothing ran');
});

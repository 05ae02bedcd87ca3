import { expect, test } from 'vitest';
import { BRIEFLY, runYaml } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

test("a server's error is named beside the failure, and one that a mock gave is not", async () => {
  const backend = web.serve({
    '/': `<script>Promise.all([fetch('/add', { method: 'POST' }), fetch('/faked')]).then(() => document.write('<p>Oops'))</script>`,
    '/add': (_request, response) => response.writeHead(500).end(),
  });
  const flow = `- name: t
  mocks: [{ match: { path: /faked }, respond: { status: 503 } }]
  steps:
    - { wait: { for: { label: Oops } }, timeout: 20 }
    - tap: { label: Saved }
`;
  const { manifest } = await runYaml(flow, backend, BRIEFLY);
  expect(manifest.scenarios[0]).toMatchObject({
    failure: expect.stringContaining('step 1 (tap): No element matches'),
    warnings: ['POST /add answered 500.'],
  });
});

test("a failure comes with the page's errors, other tabs and idle mocks, and a pass with none", async () => {
  const page = `<button onclick="window.open('/help'); missing()">Help</button>`;
  const flow = (last) => `- name: t
  mocks: [{ match: { path: /api/teas } }]
  steps:
    - { tap: { label: Help }, timeout: 20 }
    - { switchTab: { urlMatches: help }, timeout: 20 }
    - switchTab: { index: 0 }
    - ${last}
`;
  const backend = web.serve({ '/': page, '/help': 'Help' });
  const { manifest } = await runYaml(
    flow('tap: { label: Close }') + flow('press: A'),
    backend,
    BRIEFLY,
  );
  expect(manifest.scenarios.map(({ warnings }) => warnings)).toEqual([
    [
      'The page reported: Uncaught ReferenceError: missing is not defined',
      `Another tab is open, at ${web.url}help. Steps reach it only after \`switchTab\`.`,
      'No request matched the mock { path: /api/teas }.',
    ],
    [],
  ]);
});

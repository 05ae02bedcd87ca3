import { expect, test } from 'vitest';
import { runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

const [KEY, HEX] = ['Zk3q9XbT7mW2pL5vN8cR', '9f2c4e6a8b0d1f3e5a7c9b2d4f6e8a0c1b3d5f7e'];
const ORDER = 'ORD-7G4K2M9Q55';

test.each([
  [`<table><tr><th>Order<th>API key<tr><td>${ORDER}<td><code>${KEY}</code></table>`, [KEY]],
  [
    `<table><tr><th><a href=#>Key</a><th>Order<tr><th><a href=#>${HEX}</a><td>${ORDER}</table>`,
    [HEX],
  ],
  [
    `<h2>Recovery codes</h2><ul><li>7f3a9-c21be<li>b84d0-19ef6</ul><h2>Orders</h2><p>${ORDER}`,
    ['7f3a9-c21be', 'b84d0-19ef6'],
  ],
  [`<p>Your new access token. Copy it now:</p><pre>${KEY}</pre><p>${ORDER}`, [KEY]],
])('what the screen introduces as a credential is in no file: %s', async (page, secrets) => {
  const { files } = await runYaml(
    scenarioOf('- wait: { until: settled }'),
    web.serve({ '/': page }),
    {
      keep: 'all',
    },
  );
  const all = [...files.values()].map(String).join();
  expect(all).toContain(ORDER);
  expect(secrets.filter((secret) => all.includes(secret))).toEqual([]);
});

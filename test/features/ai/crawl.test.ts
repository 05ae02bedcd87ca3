import { globSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectRefusal, stored } from '../../hosts/cli/cli.ts';
import { projectFor, servePages } from './projects.ts';

const NAV = '<a href="/">Home</a> <a href="/tools">Tools</a>';

test('maps an app in two sittings with no model, leaves alone what it must, and writes what replays', async () => {
  const deleted = [];
  const url = await servePages({
    '/': `<h1>Home</h1>${NAV} <a href="http://localhost:1/">Elsewhere</a> <button onclick="fetch('/delete')">Delete all</button>`,
    '/tools': `<h1>Tools &lt;i&gt;</h1>${NAV} <button onclick="nothing()">Export</button>`,
    '/delete': (request, response) => response.end(String(deleted.push(request.url))),
  });
  const { withoutKey: reins, cwd } = await projectFor(url, [], {
    crawl: { avoid: [{ label: 'Delete all' }] },
  });
  expectRefusal(await reins('crawl', '--max-steps', '1'), 0, '--continue tries the rest');
  const { code, stdout } = await reins('crawl', '--continue', '--json');
  const { screens, flows, crashes } = JSON.parse(stdout);
  expect([code, screens, flows.length, deleted]).toEqual([0, 2, 2, []]);
  expect(crashes).toMatchObject([
    { cause: expect.stringContaining('nothing is not defined'), reproduced: true },
  ]);
  expect(stored(cwd, 'screenmap.html')).toContain('Tools &lt;i&gt;');
  const covered = async (...files) => {
    expectRefusal(await reins('run', ...files), 0, 'PASS');
    const map = globSync('runs/*/screenmap.json', { cwd })[0];
    return JSON.parse((await reins('coverage', '--runs=runs', '--crawl', map, '--json')).stdout)
      .screens;
  };
  mkdirSync(join(cwd, 'scenarios'));
  writeFileSync(
    join(cwd, 'scenarios/home.yaml'),
    '- { name: Home, steps: [{ assert: [{ exists: { role: heading } }] }] }',
  );
  expect(await covered('scenarios/home.yaml')).toMatchObject({
    ratio: 0.5,
    unvisited: [{ url: expect.stringContaining('/tools') }],
  });
  expect(await covered(...flows)).toMatchObject({ ratio: 1, unvisited: [] });
  expectRefusal(await reins('run', crashes[0].repro), 1, 'nothing is not defined');
});

test('follows the links again after a move that only changes data, and tells screens apart by name', async () => {
  const nav = '<a href="/">Shop</a> <a href="/cart">Cart</a>';
  const url = await servePages({
    '/': `<h1>Shop</h1>${nav} <button onclick="sessionStorage.full = out.textContent = 'Added'">Add to cart</button><p id=out>`,
    '/cart': `<h1>Cart</h1>${nav} <button id=pay onclick="location = '/thanks'">Pay</button><script>pay.disabled = !sessionStorage.full</script>`,
    '/thanks': '<h1>Thank you</h1>',
  });
  const { withoutKey: reins, cwd } = await projectFor(url, []);
  expectRefusal(await reins('crawl', '--max-steps', '3'), 0, '2 untried');
  expectRefusal(await reins('crawl', '--continue'), 0, '4 flows passed a replay');
  const { screens } = JSON.parse(stored(cwd, 'screenmap.json'));
  expect(screens.map(({ name }) => name)).toEqual([
    'Shop',
    'Cart',
    'Cart (Add to cart)',
    'Thank you',
  ]);
});

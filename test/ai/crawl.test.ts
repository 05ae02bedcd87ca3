import { expect, test } from 'vitest';
import { expectRefusal, stored } from '../cli/cli.ts';
import { projectFor, servePages } from './projects.ts';

const NAV = '<a href="/">Home</a> <a href="/tools">Tools</a>';

test('maps an app in two sittings with no model, leaves alone what it must, and writes what replays @slow', async () => {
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
  expectRefusal(await reins('run', ...flows), 0, 'PASS');
  expectRefusal(await reins('run', crashes[0].repro), 1, 'nothing is not defined');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { projectFor, servePages } from '../ai/projects.ts';
import { flow, runJson } from '../../hosts/cli/cli.ts';
import { browserPath } from '../../e2e/fixtures/processes.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

test("runs in a tab of its own in the user's browser, and leaves that as it was", async () => {
  const url = await servePages({
    '/': '<p id="who" data-testid="who"></p><script>who.textContent = localStorage.user</script>',
  });
  const profile = tempFolder({});
  const own = await chromium.launchPersistentContext(profile, {
    executablePath: await browserPath(),
    args: ['--remote-debugging-port=0'],
  });
  onTestFinished(() => own.close());
  const [tab] = own.pages();
  await tab.goto(url);
  await tab.evaluate('localStorage.user = "signed in"');
  const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');

  const files = {
    'scenarios/a.yaml': flow('assert: [{ text: { sel: { id: who }, equals: signed in } }]'),
  };
  const { cwd } = await projectFor(url, [], {
    files,
    driver: { attach: `http://127.0.0.1:${port}` },
  });
  expect((await runJson([], { cwd })).manifest).toMatchObject({ ok: true, isolated: false });
  await expect.poll(() => own.pages().length).toBe(1);
  expect(await tab.evaluate('localStorage.user')).toBe('signed in');
});

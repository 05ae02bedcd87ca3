import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../e2e/fixtures/index.ts';
import { filesIn, rowsIn } from '../fixtures/outputs.ts';
import { PASSWORD, startGitea } from './gitea.ts';
import { expectAsRecordedBefore, expectEveryReplayToPass, REPLAYS } from './replays.ts';

test('a flow recorded on Gitea does the same every time, and leaves no credential', async ({
  studio,
  folder,
}) => {
  await using gitea = await startGitea(folder);
  await studio.launch();
  const project = await studio.record(`${gitea.url}user/login?redirect_to=/tester/shop/issues`);
  const { mirror } = studio;

  await mirror.type('css: "#user_name"', 'tester');
  await mirror.type('css: "#password"', PASSWORD);
  await mirror.click('{ role: button, label: Sign In }');
  await mirror.click('{ role: link, label: New Issue }');
  await mirror.type('css: "#issue_title"', 'The cart is empty');
  await mirror.type('css: textarea.markdown-text-editor', 'Add a tea first');
  await mirror.click('{ role: button, label: Create Issue }');
  await mirror.shows('css: "#comment-form"');
  await mirror.type('css: "#comment-form textarea"', 'Mended');
  await mirror.click('css: "#comment-button"');
  await mirror.shows('{ css: .render-content, text: Mended }');
  await studio.assert('{ css: .render-content p, text: Mended }', 'Is on the page');
  // The flow ends on an action, whose request must still arrive.
  await mirror.click('css: "#status-button"');
  await mirror.shows('{ css: .issue-state-label, text: Closed }');
  expect(await studio.stopRecording()).toBe('Passed');
  const file = await studio.save('Close an issue');
  await studio.close();
  console.log(await readFile(join(project, file), 'utf8'));
  await expectAsRecordedBefore(project, file);
  await expectEveryReplayToPass(project, file, { env: { PASSWORD } });

  // The recording and its verification made one each.
  const issues = await gitea.api('repos/tester/shop/issues?state=all&limit=50');
  expect(issues.map(({ title, body, state, comments }) => [title, body, state, comments])).toEqual(
    Array(REPLAYS + 2).fill(['The cart is empty', 'Add a tea first', 'closed', 1]),
  );
  const outputs = [...filesIn(project), ['rows', rowsIn(join(project, '.reins', 'history.db'))]];
  const holding = (needle) =>
    outputs.filter(([, content]) => Buffer.from(content).includes(needle)).map(([name]) => name);
  expect(gitea.credentials.size).toBeGreaterThan(REPLAYS * 2);
  expect([PASSWORD, ...gitea.credentials].flatMap(holding)).toEqual([]);
  expect(holding('name=\\"_csrf\\" value=\\"[REDACTED]\\"').length).toBeGreaterThan(REPLAYS);
});

import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { act, check, DONE, KEY } from '../features/ai/stand-ins.ts';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { serveModel, THINKS } from './fixtures/model.ts';
import { filesHolding, serveApp, writeProject } from './fixtures/projects.ts';

const PAGE = `<title>Greeter</title><h1>Greeter</h1><label>Name <input id="who"></label>
<button onclick="out.textContent = 'Hello ' + who.value">Greet</button><p id="out" data-testid="out">Nobody</p>`;
const types = ({ ref }) => [act('fill', ref('"Name"'), 'Mina')];

async function describe(studio, goal) {
  await studio.button('Describe a goal').first().click();
  await studio.page.getByLabel('Goal', { exact: true }).fill(goal);
  await studio.button('Start').click();
}

test('a model writes a flow in the mirror, is stopped, is relieved, and explains a failure', async ({
  studio,
  servePage,
  folder,
}) => {
  using model = await serveModel([
    types,
    ({ ref }) => [act('tap', ref('"Greet"')), check('text', ref('@out'), 'Hello Mina'), DONE],
    types,
    THINKS,
    types,
    THINKS,
    ({ ref }) => ({
      value: {
        blame: 'test',
        explanation: 'It is <b>renamed</b>.',
        evidence: [],
        fix: { kind: 'retarget', ref: ref('"Greet"') },
      },
    }),
  ]);
  const project = await writeProject(folder, await servePage(PAGE), {
    'old.yaml': '- name: Old\n  steps:\n    - tap: { label: Salute }\n      timeout: 0.2\n',
  });
  expect((await runCli(['run'], { cwd: project })).code).toBe(1);
  await studio.launch([project], { ANTHROPIC_API_KEY: undefined });
  const { page, mirror } = studio;
  const notices = page.getByRole('region', { name: 'Notices' });

  await studio.button('Describe a goal').first().click();
  await expect(page.getByRole('dialog')).toContainText('ANTHROPIC_API_KEY');
  await page.getByLabel('Goal', { exact: true }).fill('Greet Mina');
  await studio.button('Model settings…').click();
  await page.getByLabel('Address', { exact: true }).fill(model.url);
  await page.getByLabel('API key').fill(KEY);
  await expectAccessible(page, 'model settings');
  await studio.button('Save settings').click();

  await expect(page.getByLabel('Goal', { exact: true })).toHaveValue('Greet Mina');
  await expect(page.getByRole('dialog')).not.toContainText('ANTHROPIC_API_KEY');
  await studio.button('Start').click();
  await expect(notices).toContainText('Saved scenarios/greet-mina.yaml');
  await expect(studio.steps).toHaveCount(3);
  await expect(studio.page.getByText('Replays', { exact: true })).toBeVisible();

  await describe(studio, 'Stop early');
  await expect.poll(() => model.requests.length).toBe(4);
  await studio.button('Cancel').click();
  await expect(studio.button('Take over')).toBeHidden();
  await expect(studio.steps).toHaveCount(1);

  await describe(studio, 'Hand over');
  await expect.poll(() => model.requests.length).toBe(6);
  await studio.button('Take over').click();
  await studio.isRecording();
  await mirror.click('label: Greet');
  await mirror.shows('label: Hello Mina');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.steps).toHaveCount(2);
  expect((await readdir(join(project, 'scenarios'))).sort()).toEqual([
    'greet-mina.yaml',
    'old.yaml',
  ]);

  await (await studio.showRuns()).last().click();
  await page.getByRole('radio', { name: 'Explain' }).click();
  await studio.button('Ask the model').click();
  await expect(page.getByRole('region', { name: 'Explanation' })).toContainText(
    'It is <b>renamed</b>.',
  );
  await expectAccessible(page, 'advice');
  await studio.button('Apply the fix').click();
  await expect(notices).toContainText('Changed scenarios/old.yaml');
  expect(await readFile(join(project, 'scenarios/old.yaml'), 'utf8')).toContain('label: Greet');
  expect(await filesHolding(folder, KEY)).toEqual([]);
});

test('Explain takes a new key and can be cancelled, and a goal that fails leaves no draft', async ({
  studio,
  folder,
}) => {
  using model = await serveModel([THINKS]);
  using app = await serveApp(() => PAGE);
  const project = await writeProject(folder, app.url, {
    'old.yaml': '- name: Old\n  steps:\n    - tap: { label: Salute }\n      timeout: 0.2\n',
  });
  expect((await runCli(['run'], { cwd: project })).code).toBe(1);
  await studio.launch([project], { ANTHROPIC_API_KEY: undefined });
  const { page } = studio;
  const explanation = page.getByRole('region', { name: 'Explanation' });
  await (await studio.showRuns()).last().click();
  await page.getByRole('radio', { name: 'Explain' }).click();
  await studio.button('Ask the model').click();
  await expect(explanation).toContainText('ANTHROPIC_API_KEY');
  await studio.button('Model settings…').click();
  await page.getByLabel('Address', { exact: true }).fill(model.url);
  await page.getByLabel('API key').fill(KEY);
  await studio.button('Save settings').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(explanation.getByRole('alert')).toBeHidden();
  await studio.button('Ask the model').click();
  await expect.poll(() => model.requests.length).toBe(1);
  await expectAccessible(page, 'waiting for advice');
  await studio.button('Cancel').click();
  await expect(studio.button('Ask the model')).toBeEnabled();
  await expect(explanation.getByRole('alert')).toBeHidden();

  await page.getByRole('radio', { name: 'Flows' }).click();
  await studio.openFlow('old.yaml');
  app[Symbol.dispose]();
  await describe(studio, 'Reach nothing');
  await expect(page.getByRole('region', { name: 'Notices' })).toContainText('nothing is listening');
  await expect(page).toHaveTitle(/^old\.yaml/);
  expect(await filesHolding(join(studio.home, 'drafts'), 'Reach nothing')).toEqual([]);
});

test("a path of the map becomes a flow, and an agent's session is watched or joined", async ({
  studio,
  servePage,
  folder,
}) => {
  const url = await servePage(
    `<h1>Home</h1><button onclick="document.body.innerHTML = '<h1>Tools</h1><p data-testid=tools>None yet'">Tools</button>`,
  );
  const project = await writeProject(folder, url, {});
  const device = (...args) => runCli(['device', ...args], { cwd: project });
  await studio.launch([project]);
  const { page, mirror } = studio;

  await device('tap', 'label=Tools');
  try {
    await page.getByRole('radio', { name: 'Agent' }).click();
    await expect(page.getByRole('complementary', { name: 'Its steps' })).toContainText('Tools');
    await expect(page.getByRole('img', { name: "The agent's screen" })).toHaveJSProperty(
      'width',
      1280,
    );
    await expectAccessible(page, 'agent');
  } finally {
    await device('stop');
  }
  await expect(page.getByText("The agent's session has ended")).toBeVisible();

  await page.getByRole('radio', { name: 'Map' }).click();
  await studio.button('Crawl the app').click();
  await studio.button('Tools').click();
  await studio.button('Make it a flow').waitFor();
  await expectAccessible(page, 'map');
  await studio.button('Make it a flow').click();
  await expect(studio.steps).toHaveText([/Tools/, /tools/]);

  await studio.openApp();
  expect((await device('status')).stdout).toContain('the Studio');
  expect((await device('tap', 'label=Tools')).stdout).toContain('@tools');
  await mirror.shows('id: tools');
});

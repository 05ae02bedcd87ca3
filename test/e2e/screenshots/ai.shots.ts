// The states of the Studio with a model, which is scripted, and with a coding agent.
import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FILLS_THE_CART, KEY } from '../../features/ai/stand-ins.ts';
import { expect, runCli, test } from '../fixtures/index.ts';
import { serveModel, THINKS } from '../fixtures/model.ts';
import { writeProject } from '../fixtures/projects.ts';
import { shoot } from './shoot.ts';

const advises = ({ ref }) => ({
  value: {
    blame: 'test',
    explanation: 'The step looks for "Log in". The only button of the form reads "Sign in".',
    evidence: [],
    fix: { kind: 'retarget', ref: ref('@signin.submit') },
  },
});

test('models and agents', async ({ studio, startShop, folder }) => {
  using model = await serveModel([advises, ...FILLS_THE_CART, THINKS]);
  const project = await writeProject(folder, await startShop(), {
    'sign-in.yaml': '- name: Sign in\n  steps:\n    - tap: { label: Log in }\n      timeout: 0.2\n',
  });
  await appendFile(
    join(project, 'reins.config.yaml'),
    '    run: { secrets: [SHOP_PASSWORD] }\n    crawl: { values: { signin.password: "${secrets.SHOP_PASSWORD}" } }\n',
  );
  await writeFile(join(project, '.env'), 'SHOP_PASSWORD=oolong-2049');
  const reins = (...args) => runCli(args, { cwd: project });
  await reins('run');
  await reins('crawl', '--max-steps', '30');
  await studio.launch([project]);
  const { page } = studio;
  await studio.button('Describe a goal').first().click();
  await shoot(studio, 'ai-goal');
  await studio.button('Model settings…').click();
  await page.getByLabel('Address', { exact: true }).fill(model.url);
  await page.getByLabel('API key').fill(KEY);
  await shoot(studio, 'ai-settings');
  await studio.button('Save settings').click();
  await page.getByRole('dialog', { name: 'Describe a goal' }).getByText('Cancel').click();
  await (await studio.showRuns()).last().click();
  await page.getByRole('radio', { name: 'Explain' }).click();
  await studio.button('Ask the model').click();
  await studio.button('Apply the fix').waitFor();
  await shoot(studio, 'ai-explain');
  await page.getByRole('radio', { name: 'Map' }).click();
  await page.locator('.graph button').last().click();
  await shoot(studio, 'ai-map');
  await reins('device', 'type', '@signin.email', 'qa@example.com');
  await page.getByRole('radio', { name: 'Agent' }).click();
  await expect(page.locator('canvas')).toHaveJSProperty('width', 1280);
  await shoot(studio, 'ai-agent');
  await reins('device', 'stop');
  await page.getByRole('radio', { name: 'Flows' }).click();
  await studio.button('Describe a goal').first().click();
  await page.getByLabel('Goal', { exact: true }).fill('Buy a tea and check the total');
  await page.getByLabel('SHOP_PASSWORD').check();
  await studio.button('Start').click();
  await expect(studio.steps).toHaveCount(5);
  await shoot(studio, 'ai-at-work');
});

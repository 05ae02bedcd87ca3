import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeCertificates, PASSPHRASE, PREVIEW, serveStaging } from '../fixtures/staging.ts';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { deadAddress, filesHolding, writeProject } from './fixtures/projects.ts';

test('a self-signed site that wants a header and a client certificate is recorded and replayed', async ({
  studio,
  folder,
}) => {
  makeCertificates(folder);
  using site = await serveStaging(folder, (request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(
        `<button data-testid=who onclick="said.textContent = 'You are ${request.socket.getPeerCertificate().subject.CN}'">Who</button><p id=said data-testid=said>Nobody</p>`,
      ),
  );
  await studio.launch();
  const { page } = studio;
  const field = (label) => page.getByLabel(label, { exact: true });
  await studio.submitAddress(site.url);
  await expect(page.getByRole('alert')).toContainText('certificate');
  await field('Accept a certificate that is not trusted').check();
  await field('Headers, one on each line').fill(`X-Preview: ${PREVIEW}`);
  await field('Client certificate').fill(join(folder, 'qa.p12'));
  await field('Passphrase').fill('a-wrong-one');
  await studio.button('Record').click();
  await expect(page.getByRole('alert')).toContainText('app.clientCertificate cannot be used');
  await expectAccessible(page, 'the settings of a staging site');
  await field('Passphrase').fill(PASSPHRASE);
  const project = await studio.record(site.url);
  await expect(page.getByText('set WEB_X_PREVIEW and WEB_PASSPHRASE')).toBeVisible();
  await studio.mirror.click('{ id: who }');
  await studio.assert('{ id: said }', /You are qa/);
  expect(await studio.stopRecording()).toMatch(/^Passed/);
  await studio.save('Who');

  const env = { WEB_X_PREVIEW: PREVIEW, WEB_PASSPHRASE: PASSPHRASE };
  expect(await runCli(['run'], { cwd: project, env })).toMatchObject({ code: 0 });
  expect([...site.refused]).toEqual([]);
  for (const secret of [PREVIEW, PASSPHRASE])
    for (const place of [project, studio.home])
      expect(await filesHolding(place, secret)).toEqual([]);

  await page.keyboard.press('F6');
  await page.getByRole('banner').getByRole('button', { name: /web/ }).click();
  await studio.menuItem(/^Edit/).click();
  await page.getByText('Staging site:').click();
  await expect(field('Headers, one on each line')).toHaveValue(
    'X-Preview: ${secrets.WEB_X_PREVIEW}',
  );
  await field('Headers, one on each line').fill('X-Preview: another-value');
  await studio.button('Save target').click();
  await expect.poll(() => [...site.refused]).toContain('/');
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.getByRole('banner').getByRole('button', { name: /web/ }).click();
  await studio.menuItem(/^Edit/).click();
  await page.getByText('Staging site:').click();
  for (const label of ['Headers, one on each line', 'Client certificate', 'Passphrase'])
    await field(label).clear();
  await studio.button('Save target').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await readFile(join(project, 'reins.config.yaml'), 'utf8')).not.toMatch(
    /headers|pfx|passphrase/,
  );
});

test("the app's server restarts when its settings change, and no run tests the old one", async ({
  studio,
  folder,
}) => {
  const url = await deadAddress();
  const project = await writeProject(folder, url, {
    'idle.yaml': '- name: Idle\n  steps:\n    - reload: {}\n',
    'says.yaml': `- name: Says\n  steps:\n    - assert: [title: { equals: '\${vars.said}' }]\n      timeout: 1\n`,
  });
  const [configFile, dotenv] = [join(project, 'reins.config.yaml'), join(project, '.env')];
  const base = await readFile(configFile, 'utf8');
  const configure = (tea) =>
    writeFile(
      configFile,
      `${base}    services:\n      server: { cmd: node server.cjs, env: { TEA: ${tea} } }\n`,
    );
  await writeFile(
    join(project, 'server.cjs'),
    `require('http').createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' })
      .end('<title>' + process.env.TEA + ' ' + process.env.CUP + '</title><p>Tea')).listen(${new URL(url).port}, '127.0.0.1')`,
  );
  await configure('Sencha');
  await writeFile(dotenv, 'CUP=small');
  const served = () => fetch(url).then((answer) => answer.text(), String);
  const run = (said) => runCli(['run', '--var', `said=${said}`], { cwd: project });

  await studio.launch([project]);
  await studio.openFlow('idle.yaml');
  await studio.openApp();
  expect(await served()).toContain('Sencha small');
  await configure('Assam');
  expect(await run('Assam small')).toMatchObject({ code: 0 });
  await expect(studio.page.getByText('server was restarted')).toBeVisible();
  await expect(studio.button('Pick')).toBeEnabled();
  await writeFile(dotenv, 'CUP=large');
  await expect.poll(served, { timeout: 30_000 }).toContain('Assam large');
  await expect(studio.button('Pick')).toBeEnabled();

  await studio.button('Record').click();
  await studio.isRecording();
  await configure('Oolong');
  const refused = await run('Assam large');
  expect([refused.code, refused.stderr]).toEqual([
    2,
    expect.stringContaining('was started with other settings'),
  ]);
  await studio.button('Stop recording').click();
  await expect.poll(served, { timeout: 60_000 }).toContain('Oolong large');
});

test('a cleanup that was put off runs before the server is replaced', async ({
  studio,
  folder,
}) => {
  const url = await deadAddress();
  const project = await writeProject(folder, url, {
    'a.yaml': `- name: A
  steps: [reload: {}, reload: {}]
  cleanup: [{ on: always, steps: [http: { method: DELETE, url: /tea }] }]\n`,
  });
  const configFile = join(project, 'reins.config.yaml');
  const base = await readFile(configFile, 'utf8');
  const configure = (tea) =>
    writeFile(
      configFile,
      `${base}    services:\n      server: { cmd: node server.cjs, env: { TEA: ${tea} } }\n`,
    );
  await writeFile(
    join(project, 'server.cjs'),
    `require('http').createServer(({ method }, response) => {
      if (method === 'DELETE') require('fs').appendFileSync('removed', process.env.TEA);
      response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Tea');
    }).listen(${new URL(url).port}, '127.0.0.1')`,
  );
  await configure('Sencha');
  await studio.launch([project]);
  await studio.openFlow('a.yaml');
  await studio.page.keyboard.press('F10');
  await expect(studio.playback).toHaveText('Paused before step 2');
  await configure('Assam');
  await expect(studio.page.getByText('server was restarted')).toBeVisible();
  expect(await readFile(join(project, 'removed'), 'utf8')).toBe('Sencha');
});

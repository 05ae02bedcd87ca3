import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { expect, test } from './fixtures/index.ts';
import { browserPath } from './fixtures/processes.ts';
import { deadAddress } from './fixtures/projects.ts';

const PAGE = `<input aria-label=Name><select aria-label=Kind><option>Black<option>Green</select>
  <button onclick="out.textContent = confirm('Sure?') && [...document.querySelectorAll('input, select')].map((one) => one.value).join()">Order</button>
  <p id=out data-testid=out></p>`;

test('recording goes on in a real window, from the steps so far', async ({
  studio,
  servePage,
  folder,
}) => {
  test.skip(Boolean(process.env.REINS_TEST_NO_ELECTRON), 'It needs a display.');
  // The test stands in for the user at that window, through a port that only a headed browser opens.
  const [browser, address] = [join(folder, 'browser'), await deadAddress()];
  const script = `case "$*" in *--headless*) ;; *) set -- "$@" --remote-debugging-port=${new URL(address).port} ;; esac`;
  await writeFile(browser, `#!/bin/sh\n${script}\nexec "$REAL_BROWSER" "$@"\n`, { mode: 0o755 });
  await studio.launch([], { REINS_BROWSER_PATH: browser, REAL_BROWSER: await browserPath() });
  const url = await servePage(PAGE);
  const project = await studio.record(url);
  await studio.mirror.type('label: Name', 'QA');
  await studio.button('Other ways to record').click();
  await studio.menuItem('Record in a window').click();
  await expect(studio.page.getByText('Use the app in its own window')).toBeVisible();

  const window = await chromium.connectOverCDP(address);
  const [page] = window
    .contexts()
    .flatMap((context) => context.pages().filter((one) => one.url() === url));
  page.on('dialog', (dialog) => void dialog.accept());
  await expect(page.getByLabel('Name')).toHaveValue('QA');
  // The page finds nothing to call, and the events that it makes up become no step.
  const reachable = await page.evaluate(() => {
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'keydown', 'change'])
      for (const field of document.querySelectorAll('input, select, p'))
        field.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: 20, clientY: 20 }));
    return Object.getOwnPropertyNames(window).filter((name) =>
      /\b_*reins|orpc|^require$/i.test(name),
    );
  });
  expect(reachable).toEqual([]);
  await page.getByLabel('Kind').press('ArrowDown');
  await page.getByRole('button').click();
  await studio.page.getByRole('button', { name: '"QA,Green" is shown' }).click();
  await page.goto(`${url}other`);
  await expect(studio.steps).toHaveCount(5);
  await page.goBack({ waitUntil: 'commit' });
  await expect(studio.steps).toHaveCount(6);
  await window.close();

  expect(await studio.stopRecording()).toBe('Passed');
  expect(await readFile(join(project, await studio.save('Order')), 'utf8')).toBe(`- name: Order
  steps:
    - fill: { into: { role: textbox, name: Name }, text: QA }
    - selectOption: { sel: { role: combobox, name: Kind }, label: Green }
    - tap: { role: button, name: Order }
      dialog: { accept: true }
    - assert:
        - text: { sel: { id: out }, equals: "QA,Green" }
    - navigate: /other
    - back: {}
`);
});

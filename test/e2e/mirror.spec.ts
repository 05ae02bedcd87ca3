import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';

const FORM = `<title>Form</title><main>
  <p><input data-testid="name" aria-label="Name"></p>
  <p><select data-testid="size" aria-label="Size"><option>Small<option>Large</select></p>
  <p><button data-testid="twice" ondblclick="this.textContent = 'Done'">Twice</button></p>
  <p><a href="/next" data-testid="link">Next</a></p>
</main><script>console.error('<img src=x> stays text')</script>`;

test('keys, editing chords, pastes and composed text reach the app as one step @browser', async ({
  studio,
  servePage,
}) => {
  await studio.launch();
  await studio.record(await servePage(FORM));
  const { mirror, page } = studio;
  const address = page.getByLabel('Address', { exact: true });
  await address.fill('pasted ');
  await address.press('ControlOrMeta+A');
  await address.press('ControlOrMeta+C');

  await mirror.type('id: name', 'wrong');
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('ControlOrMeta+V');
  await page.keyboard.type('Zoë!?');
  await page.keyboard.press('Backspace');
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'ちゃ', selectionStart: 2, selectionEnd: 2 });
  await input.send('Input.insertText', { text: '茶' });
  // No driver can hold AltGr, so this is the event as Windows reports it.
  const altGr = { key: '€', code: 'KeyE', ctrlKey: true, altKey: true, modifierAltGraph: true };
  await page.getByLabel('Keys for the app').dispatchEvent('keydown', altGr);
  await page.keyboard.press('F6');
  await expect(page.getByLabel('Keys for the app')).not.toBeFocused();

  await mirror.shows('{ id: name, value: pasted Zoë!茶€ }');
  await mirror.choose('id: size', 'Large');
  await mirror.doubleClick('id: twice');
  await mirror.shows('{ id: twice, label: Done }');
  await expect(studio.steps).toHaveText([
    /fill name pasted Zoë!茶€$/,
    /selectOption size Large/,
    /doubleTap twice/,
  ]);
  expect(await studio.stopRecording()).toBe('Passed');
});

test('the address bar, the cursor and the logs follow the app', async ({ studio, servePage }) => {
  await studio.launch();
  const url = await servePage(FORM);
  await studio.record(url);
  const { mirror, page } = studio;
  const address = page.getByLabel('Address', { exact: true });

  await mirror.hover('id: link');
  await expect(mirror.canvas).toHaveCSS('cursor', 'pointer');
  await address.fill(`${url}elsewhere`);
  await address.press('Enter');
  await expect(page.getByRole('list', { name: 'Requests' })).toContainText(/200GET\/elsewhere/);
  await expect(address).toHaveValue(`${url}elsewhere`);
  await studio.button('Back').click();
  await expect(address).toHaveValue(url);
  await expect(studio.steps).toHaveText([/navigate \/?elsewhere/, /back/]);

  await page.getByRole('tab', { name: 'Console' }).click();
  await expect(page.getByRole('list', { name: 'Messages' })).toContainText(
    '<img src=x> stays text',
  );
});

test('the wheel scrolls the app without becoming a step', async ({ studio, servePage }) => {
  await studio.launch();
  await studio.record(
    await servePage(
      `<button data-testid="far" style="margin: 2500px 0" onclick="this.textContent = 'Reached'">Far</button>`,
    ),
  );
  await studio.mirror.click('id: far');
  await studio.mirror.shows('label: Reached');
  await expect(studio.steps).toHaveText([/tap far/]);
});

const CORNERS = `<style>body { margin: 0; height: 3000px } body > * { position: fixed; width: 80px; height: 24px; box-sizing: border-box }</style>
  <input data-testid="name" aria-label="Name" style="left: 260px; top: 10px">
  <select data-testid="size" aria-label="Size" style="left: 1180px; top: 640px"><option>Small<option>Large</select>
  <button data-testid="far" style="left: 1180px; top: 680px">Far</button>
  <output data-testid="scrolled" style="top: 100px"></output><script>onscroll = () => document.querySelector('output').textContent = scrollY</script>`;

test('the mirror shows the app at 100%, and takes the window on one key @browser', async ({
  studio,
  servePage,
}) => {
  await studio.launch();
  await studio.window.resize(1440, 900);
  let html = CORNERS;
  await studio.record(await servePage(() => html));
  const { mirror, page } = studio;
  const [name, size, far] = [
    { x: 295, y: 22 },
    { x: 1220, y: 652 },
    { x: 1220, y: 692 },
  ];
  const picture = () => mirror.canvas.boundingBox();
  const fitted = await picture();

  await studio.button('100%').click();
  const start = await picture();
  expect(start).toMatchObject({ width: 1280, height: 720 });
  await mirror.hover({ x: 300, y: 200 });
  await page.mouse.wheel(0, 100);
  await mirror.shows('{ id: scrolled, label: "100" }');
  expect(await picture()).toEqual(start);
  await page.keyboard.down('Alt');
  await page.mouse.wheel(2000, 2000);
  await page.keyboard.up('Alt');
  await expect.poll(async () => (await picture()).y).toBeLessThan(start.y - 100);
  const moved = await picture();

  await mirror.click(size);
  const list = await page.getByRole('listbox', { name: 'Size' }).boundingBox();
  expect(Math.abs(list.x - (moved.x + 1180))).toBeLessThan(10);
  expect(Math.abs(list.y - (moved.y + 664))).toBeLessThan(10);
  await page.getByRole('option', { name: 'Large' }).click();
  await mirror.click(far);
  await mirror.shows('{ id: scrolled, label: "100" }');
  expect(await mirror.locate('id: far')).toEqual({
    x: expect.closeTo(moved.x + far.x, 0),
    y: expect.closeTo(moved.y + far.y, 0),
  });
  await page.getByRole('treeitem', { name: /Name/ }).click();
  await expect(mirror.outline('selected')).toBeInViewport({ ratio: 0.9 });
  await page.keyboard.press('Shift+F4');
  expect(await picture()).toEqual(fitted);

  await mirror.type(name, 'As');
  await page.keyboard.press('F4');
  await page.keyboard.type('sam');
  await expect(studio.steps).toHaveCount(0);
  expect(await picture()).toMatchObject({ width: 1280, height: 720 });
  // The field now lies over a hidden divider, which must not take the click.
  await studio.assert(name, /Assam/);
  await expect(page.getByRole('status', { name: 'Steps so far' })).toHaveText('5 steps');
  await expectAccessible(page, 'the mirror alone');
  await mirror.press('F6');
  await expect(page.getByRole('banner').locator(':focus')).toHaveCount(1);
  expect(await studio.stopRecording()).toBe('Passed');
  await mirror.press('F4');
  await expect(studio.steps).toHaveText([
    /wheel body 0, 100/,
    /selectOption size Large/,
    /tap far/,
    /fill name Assam/,
    /assert/,
  ]);
  expect(await picture()).toMatchObject({ x: fitted.x, width: fitted.width });

  // The reason of a failure stands among the steps, so they come back.
  html = '<p>Closed</p>';
  await mirror.press('F4');
  await expect(studio.steps).toHaveCount(0);
  await studio.button('Run').click();
  await expect(studio.steps).toHaveCount(5);
  await expect(studio.playback).toContainText('Failed');
});

test('an installed Firefox is mirrored, picked in and recorded', async ({
  studio,
  servePage,
  folder,
}) => {
  test.skip(Boolean(process.env.REINS_TEST_NO_FIREFOX), process.env.REINS_TEST_NO_FIREFOX);
  const url = await servePage(`<input aria-label=Name id=who><p data-testid=said id=said>Nobody</p>
    <button ondblclick="said.textContent = who.value + ' in ' + /Firefox|Chrome/.exec(navigator.userAgent)">Greet</button>`);
  const project = await writeProject(folder, url, {});
  await appendFile(
    join(project, 'reins.config.yaml'),
    '    runsOn: { browser: { kind: firefox } }\n',
  );
  await studio.launch([project]);
  await studio.record(url);
  await studio.mirror.type('label: Name', 'Zoë');
  await studio.mirror.doubleClick('label: Greet');
  await studio.assert('id: said', 'Text is "Zoë in Firefox"');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
});

import { expect, test } from './fixtures/index.ts';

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

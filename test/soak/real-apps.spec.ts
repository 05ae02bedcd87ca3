import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../e2e/fixtures/index.ts';
import { expectAsRecordedBefore, expectToPassFastAndSlow } from './replays.ts';
import { installApps, serveAdminLte, serveMuiForm, startNodeRed } from './third-party-apps.ts';

test.beforeAll(installApps);

async function finish(studio, project, name, reset) {
  const verdict = await studio.stopRecording(reset);
  expect(await studio.steps.count()).toBeGreaterThanOrEqual(15);
  const file = await studio.save(name);
  console.log(await readFile(join(project, file), 'utf8'));
  expect(verdict).toBe('Passed');
  await studio.close();
  expect(await readFile(join(project, file), 'utf8')).not.toContain('sleep');
  await expectAsRecordedBefore(project, file);
  await expectToPassFastAndSlow(project, file, reset);
}

test("a flow recorded on Material UI's controls passes every time", async ({ studio }) => {
  using app = await serveMuiForm();
  await studio.launch();
  const project = await studio.record(app.url);
  const { mirror, page } = studio;

  await mirror.type('{ role: textbox, label: Name }', 'QA');
  await mirror.click('css: .MuiSelect-select');
  await mirror.click('{ role: option, label: Green }');
  await mirror.shows('role: option', 0);
  await mirror.type('css: .MuiAutocomplete-input', 'sen');
  await mirror.click('{ role: option, label: Sencha }');
  await mirror.press('g');
  await page.keyboard.type('yo');
  await mirror.shows('role: option');
  await mirror.press('ArrowDown');
  await mirror.press('Enter');
  await mirror.shows('css: .MuiChip-root', 2);
  await mirror.drag('css: .MuiSlider-thumb', {
    x: 795,
    y: await mirror.middleOf('css: .MuiSlider-thumb'),
  });
  await mirror.click('css: ".MuiRating-root > label:nth-of-type(4)"');
  await mirror.click('css: .MuiSwitch-input');
  await mirror.click('{ role: tab, label: DELIVERY }');
  await mirror.click('{ role: radio, label: Pouch }');
  await mirror.click('label: More options');
  await mirror.shows('css: .MuiCollapse-entered');
  await mirror.type('{ role: textbox, label: Note }', 'Ring twice');
  await mirror.click('css: .MuiButton-root');
  await mirror.click('role: menuitem');
  await mirror.click('css: .MuiDialogActions-root button');
  await mirror.shows('role: dialog', 0);
  await studio.assert(
    'css: .MuiSnackbarContent-message',
    /^Text is "green Sencha Gyokuro 80 4 pouch QA true Ring twice"/,
  );
  await finish(studio, project, 'Order tea');
});

test("a flow recorded on AdminLTE's forms passes every time", async ({ studio }) => {
  using app = await serveAdminLte();
  await studio.launch();
  const project = await studio.record(`${app.url}pages/forms/validation.html`);
  const { mirror } = studio;

  await mirror.type('css: "#exampleInputEmail1"', 'qa@');
  await mirror.click('label: Submit');
  await studio.assert('css: "#exampleInputEmail1-error"', 'Is on the page');
  await mirror.type('css: "#exampleInputEmail1"', 'example.com');
  await mirror.type('css: "#exampleInputPassword1"', 'kettle-Whistle-58');
  await mirror.click('css: "#exampleCheck1"');
  await mirror.click('label: Submit');
  await studio.button('OK').click();

  await mirror.click('{ role: link, label: Advanced Elements }');
  await mirror.click('{ css: .select2-selection--single, index: 0 }');
  await mirror.type('css: .select2-dropdown .select2-search__field', 'del');
  await mirror.shows('css: .select2-results__option');
  await mirror.press('Enter');
  await mirror.click('{ css: .select2-selection--multiple, index: 0 }');
  await mirror.click('css: ".select2-results__option:nth-child(3)"');
  await studio.assert('css: .select2-selection__choice', 'Is on the page');
  await mirror.type('{ css: "[data-inputmask-alias=datetime]", index: 0 }', '09042031');
  await mirror.type('{ css: "input[data-inputmask]", index: 0 }', '5550100123');
  await studio.assert('{ css: "input[data-inputmask]", index: 0 }', 'Value is "(555) 010-0123"');
  await mirror.click('css: "label[for=checkboxPrimary3], label[for=radioPrimary2]", index: -1');
  await mirror.click('{ css: .bootstrap-switch, index: 0 }');
  await studio.assert(
    '{ css: "[data-inputmask-alias=datetime]", index: 0 }',
    'Value is "09/04/2031"',
  );
  process.env.PASSWORD = 'kettle-Whistle-58';
  await finish(studio, project, 'Fill the forms');
});

test("a flow recorded in Node-RED's editor passes every time", async ({ studio, folder }) => {
  await using app = await startNodeRed(folder);
  await studio.launch();
  const project = await studio.record(app.url);
  const { mirror, page } = studio;
  const node = (label) => `{ css: rect.red-ui-flow-node, near: { label: ${label} } }`;

  await mirror.shows('css: "[data-palette-type=inject]"');
  await mirror.drag('css: "[data-palette-type=inject]"', { x: 420, y: 220 });
  await mirror.drag('css: "[data-palette-type=debug]"', { x: 720, y: 220 });
  await mirror.shows('css: rect.red-ui-flow-node', 2);
  await mirror.drag(
    'css: .red-ui-flow-port-output .red-ui-flow-port',
    'css: .red-ui-flow-port-input .red-ui-flow-port',
  );
  await mirror.shows('css: .red-ui-flow-link-line');

  await mirror.doubleClick(node('timestamp'));
  await mirror.rests('css: "#node-input-name"');
  await mirror.type('css: "#node-input-name"', 'Kettle');
  await mirror.click('{ css: .red-ui-typedInput-type-select, index: 1 }');
  await mirror.click('{ css: ".red-ui-typedInput-options a[value=str]" }');
  await mirror.shows('css: ".red-ui-typedInput-input:focus"');
  await mirror.press('b');
  await page.keyboard.type('oiling');
  await mirror.click('css: "#node-dialog-ok"');
  await mirror.shows('css: "#node-dialog-ok"', 0);
  await mirror.doubleClick(node('debug 1'));
  await mirror.rests('css: "#node-input-tostatus"');
  await mirror.click('css: "#node-input-tostatus"');
  await mirror.click('css: "#node-dialog-ok"');
  await mirror.shows('css: "#node-dialog-ok"', 0);
  await mirror.click('css: "#red-ui-header-button-deploy"');
  await studio.assert('text: Successfully deployed', 'Is on the page');
  await mirror.click('{ css: .red-ui-flow-node-button-button, index: 0 }');
  await studio.assert('{ css: .red-ui-flow-node-status-label, text: boiling }', 'Is on the page');
  await finish(studio, project, 'Wire two nodes', app.reset);
});

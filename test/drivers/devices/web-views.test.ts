// The page in a stand-in's WebView is a page of a real browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { freePorts } from '../../../core/base/free-ports.ts';
import { findBrowser } from '../../../core/drivers/web/find-browser.ts';
import { REPOSITORY } from '../../e2e/fixtures/processes.ts';
import { BRIEFLY } from '../../fixtures/run-steps.ts';
import { button, NO_ADB, title, useTools } from './devices.ts';

const READ_PAGE = readFileSync(
  join(REPOSITORY, 'native/ios/Sources/ReinsKit/read-page.js'),
  'utf8',
);
const PAGE = `<label>Question <input data-testid="question"></label>
  <button style="margin-left: 20px" onclick="answer.textContent = 'Asked: ' + document.querySelector('input').value">Send</button><p id="answer"></p>`;
const STEPS = `
- web:
    within: { id: help }
    steps:
      - type: { into: { label: Question }, text: "茶 '$(x)'" }
      - tap: { label: Send }
      - assert: [{ exists: { label: "Asked: 茶 '$(x)'" } }, { exists: { label: Native, negate: true } }]
- tap: { label: Native }`;

let browser, port;
beforeAll(async () => {
  [port] = await freePorts(1);
  const args = [`--remote-debugging-port=${port}`, '--disable-background-networking'];
  browser = await chromium.launch({ executablePath: await findBrowser(), args });
});
afterAll(() => browser.close());

for (const platform of ['android', 'ios']) {
  describe.skipIf(platform === 'android' && NO_ADB)(platform, () => {
    const { withApp } = useTools(platform);

    test('`web` runs its steps in the page, and then leaves it', async () => {
      // On Android, each of the page's pixels is two of the screen's.
      const page = await browser.newPage({
        viewport:
          platform === 'android' ? { width: 270, height: 210 } : { width: 390, height: 300 },
      });
      onTestFinished(() => page.close());
      await page.setContent(PAGE);
      let allowsIt = true;
      const app = (phone) => {
        phone.devToolsPort = allowsIt && port;
        const bridge = allowsIt && phone.bridge?.(page, READ_PAGE);
        if (bridge) onTestFinished(() => bridge.close());
        return [title(), button('Native'), { role: 'webview', id: 'help' }];
      };
      const { phone, run } = await withApp(app);
      expect([await run(STEPS), phone.actions]).toEqual([null, ['tap Native']]);
      const fill = (text) => STEPS.replace('type:', 'fill:').replaceAll(" '$(x)'", text);
      expect([await run(fill(' 2')), await page.inputValue('input')]).toEqual([null, '茶 2']);
      const empty =
        '- web: { within: { id: help }, steps: [fill: { into: { label: Question }, text: "" }] }';
      expect([await run(empty), await page.inputValue('input')]).toEqual([null, '']);
      expect(await run(empty.replace(/fill.*}]/, 'press: Tab]'))).toContain(
        'input is limited to taps, `type` and `fill`',
      );
      allowsIt = false;
      expect(await run(STEPS, '', BRIEFLY)).toContain(
        platform === 'android' ? 'setWebContentsDebuggingEnabled' : 'add ReinsKit',
      );
    });
  });
}

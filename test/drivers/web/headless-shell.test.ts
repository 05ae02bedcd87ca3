import { expect, test } from 'vitest';
import { findBrowser, findHeadlessShell } from '../../../core/drivers/web/find-browser.ts';
import { html, serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { flow, runCli, runJson } from '../../hosts/cli/cli.ts';

const PAGE = `<h1>Green tea</h1><button>Order</button>
  <script>document.title = navigator.pdfViewerEnabled ? 'full' : 'shell'</script>`;

test.runIf(await findHeadlessShell())(
  'scenarios run on the headless shell, and baselines on the browser that made them',
  async () => {
    const url = await serve(html(PAGE));
    const cwd = tempFolder({
      'reins.config.yaml': `targets: { web: { platform: web, app: { url: "${url}" } } }`,
      'scenarios/plain.yaml': flow('assert: [{ title: { equals: shell } }]'),
      'scenarios/pixels.yaml': flow(
        'assert: [{ title: { equals: full } }, { visual: { baseline: tea.png } }]',
      ),
    });
    const env = { REINS_BROWSER_PATH: await findBrowser() };
    await runCli(['run', 'scenarios/pixels.yaml'], { cwd, env });
    expect((await runCli(['approve'], { cwd })).output).toContain('tea.png');

    const { manifest } = await runJson([], { cwd });
    expect(manifest.scenarios.map(({ failure }) => failure)).toEqual([null, null]);
  },
);

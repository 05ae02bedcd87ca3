import { chromium } from '@playwright/test';
import { browserPath } from '../../e2e/fixtures/processes.ts';
import { personAt } from './person.ts';

/** Deep equality, in which numbers may be `tolerance` apart. */
export function isSame(one, other, tolerance = 0) {
  if (typeof one === 'number' && typeof other === 'number')
    return Math.abs(one - other) <= tolerance;
  if (!one || !other || typeof one !== 'object' || typeof other !== 'object') return one === other;
  return Object.keys({ ...one, ...other }).every((key) => isSame(one[key], other[key], tolerance));
}

/** Returns the page's state after the script, or throws if that is not the expected one. */
export async function play({ script, expected, tolerance }, surface, probe, folder) {
  const initial = await probe.stateAtRest();
  await script(personAt(surface, probe, folder));
  const state = await probe.stateAtRest();
  const shown = JSON.stringify(state);
  if (isSame(state, initial, tolerance)) throw new Error(`The state stayed as it began: ${shown}`);
  if (!isSame(state, expected, tolerance))
    throw new Error(`The state is ${shown}, and the script expects ${JSON.stringify(expected)}`);
  return state;
}

/** Plays each script on its page in plain Playwright, and returns the errors. */
export async function playDry(interactions, server, folder, results) {
  await using browser = await chromium.launch({ executablePath: await browserPath() });
  const errors = [];
  for (const interaction of interactions) {
    const { id, title } = interaction;
    await using page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.on('pageerror', (error) => console.log(`${title} threw: ${error.message}`));
    const surface = {
      page,
      caughtUp: async () => {},
      mapping: () => (point) => point,
      async chooseFile(open, file) {
        const [chooser] = await Promise.all([page.waitForEvent('filechooser'), open()]);
        await chooser.setFiles(file);
      },
    };
    try {
      await page.goto(server.url + id);
      await play(interaction, surface, await server.probeOf(id), folder);
      console.log(`ok     ${title}`);
    } catch (error) {
      errors.push(`${title}: ${error.message}`);
      console.log(`error  ${errors.at(-1)}`);
      await page.screenshot({ path: `${results}/${id}.dry.png` });
    }
  }
  return errors;
}

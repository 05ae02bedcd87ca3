import { join } from 'node:path';
import { expectAccessible } from '../fixtures/accessibility.ts';
import { REPOSITORY } from '../fixtures/processes.ts';
import type { Studio } from '../fixtures/studio.ts';

const FOLDER = process.env.REINS_SHOTS_DIR ?? join(REPOSITORY, 'test-results', 'shots');

/** Takes the state light and dark, and holds it to axe and to the keyboard. */
export async function shoot({ page }: Pick<Studio, 'page'>, state: string) {
  await page.setViewportSize({ width: 1280, height: 800 });
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const path = join(FOLDER, `${state}-${colorScheme}.png`);
    await page.screenshot({ path, animations: 'disabled' });
  }
  await expectAccessible(page, state);
}

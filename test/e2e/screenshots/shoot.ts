import { join } from 'node:path';
import { REPOSITORY } from '../fixtures/processes.ts';
import type { Studio } from '../fixtures/studio.ts';

const FOLDER = process.env.REINS_SHOTS_DIR ?? join(REPOSITORY, 'test-results', 'shots');
const SIZES = [
  [1920, 1080],
  [1280, 800],
];

export async function shoot({ page, window }: Studio, state: string) {
  for (const [width, height] of SIZES) {
    await window!.resize(width, height);
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      const path = join(FOLDER, `${state}-${colorScheme}-${width}.png`);
      await page.screenshot({ path, animations: 'disabled' });
    }
  }
}

import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Studio } from '../../e2e/fixtures/studio.ts';
import { play } from './play.ts';

/** The badge may be drawn just after the verdict. */
const BADGE_MS = 1000;

async function mirrorOf({ page, mirror }, probe) {
  // A dialog of the Studio hides the mirror from a search by role.
  const caughtUp = () => page.locator('canvas[aria-busy=true]').waitFor({ state: 'detached' });
  await mirror.canvas.and(page.locator('[aria-busy=false]')).waitFor();
  const width = await probe.ask('width');
  return {
    page,
    caughtUp,
    // Asked each time, as a bar that appears while recording moves the mirror.
    async mapping() {
      const screen = await mirror.canvas.boundingBox();
      const scale = screen.width / width;
      // Mouse events carry whole pixels, and would round down.
      return ({ x, y }) => ({
        x: Math.round(screen.x + x * scale),
        y: Math.round(screen.y + y * scale),
      });
    },
    async chooseFile(open, file) {
      await open();
      await page
        .getByRole('dialog')
        .getByLabel(/^Files?$/)
        .setInputFiles(file);
    },
  };
}

async function keepWords({ page }, stem, withPicture) {
  await writeFile(`${stem}.txt`, await page.locator('body').innerText());
  if (withPicture) await page.screenshot({ path: `${stem}.png` });
}

/** They would lie over the next recording. One may leave by itself meanwhile. */
async function dismissNotices({ page }) {
  const buttons = page
    .getByRole('region', { name: 'Notices' })
    .getByRole('button', { name: 'Dismiss' });
  await buttons.evaluateAll((all) => all.forEach((button) => button.click()));
}

async function recordOne(studio, interaction, { server, folder, project, results }) {
  const stem = join(results, interaction.id);
  await studio.button('New recording').click();
  await studio.record(server.url + interaction.id);
  const probe = await server.probeOf(interaction.id);
  const recorded = await play(interaction, await mirrorOf(studio, probe), probe, folder);
  const verdict = await studio.stopRecording();
  const isVerified = await studio.verified.waitFor({ timeout: BADGE_MS }).then(
    () => true,
    () => false,
  );
  await keepWords(studio, stem, !isVerified);
  const file = await studio.save(interaction.id);
  await dismissNotices(studio);
  await copyFile(join(project, file), `${stem}.yaml`);
  return { recorded, verdict, isVerified, file };
}

/** Records each interaction in one Studio, which starts again only after an error. */
export async function recordAll(interactions, bench) {
  const outcomes = [];
  let studio;
  try {
    for (const interaction of interactions) {
      const began = Date.now();
      if (!studio?.window) {
        // A new home, so that no draft of the failed recording comes back.
        studio = new Studio('electron', join(bench.folder, `studio-${outcomes.length}`));
        await studio.launch([bench.project]);
      }
      const outcome = await recordOne(studio, interaction, bench).catch(async ({ message }) => {
        await keepWords(studio, join(bench.results, interaction.id), true).catch(console.error);
        await studio.close();
        return { error: message };
      });
      outcomes.push({ ...interaction, ...outcome });
      const seconds = Math.round((Date.now() - began) / 1000);
      console.log(`${interaction.title} (${seconds} s): ${outcome.error ?? outcome.verdict}`);
    }
  } finally {
    await studio?.close();
  }
  return outcomes;
}

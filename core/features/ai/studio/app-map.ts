import { Crawl } from '../crawl/crawl.ts';
import { flowTo, reproOf } from '../crawl/flows.ts';
import { totalsOfMap } from '../crawl/map-page.ts';
import { mapToGrow, newestCrawl, type ScreenMap } from '../../../results/screen-map.ts';
import { scenarioOf } from '../../record/index.ts';
import { UserError } from '../../../base/errors.ts';
import { readRunFile } from '../../../engine/evidence/run-folder.ts';
import { secretNamesIn } from '../../../engine/session/bindings.ts';
import { asLiteral, secretToken } from '../../../language/steps/schema/tokens.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Playback } from '../../../services/studio/playback.ts';

const LIMITS = { maxScreens: 50, maxSteps: 200 };

type Parts = StudioParts & { playback: Playback };

/** The crawl of the target in use. */
export class AppMap {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async newest(): Promise<{ directory: string; map: ScreenMap } | undefined> {
    const { root, target } = this.#parts.workspace.requireProject();
    return newestCrawl(root, target?.name);
  }

  async picture(screen: string): Promise<Blob> {
    const { directory = '', map } = (await this.newest()) ?? {};
    const name = map?.screens.find(({ id }) => id === screen)?.picture;
    if (!name) throw new UserError('That screen has no picture.');
    return new Blob([new Uint8Array(await readRunFile(directory, name))], {
      type: name.endsWith('.png') ? 'image/png' : 'image/jpeg',
    });
  }

  async crawl(continues: boolean): Promise<void> {
    const { workspace, playback, store } = this.#parts;
    const target = workspace.requireProject().requireTarget();
    // It stands for the crawl in asking for the secrets that are not set.
    const goalStep = await scenarioOf(
      'Crawl',
      [{ explore: ['crawl', ...secretNamesIn(target.crawl).map(secretToken)].join(' ') }],
      target,
    );
    await playback.replay(goalStep, async (runtime, tell) => {
      const { directory, map } = await mapToGrow(target, continues);
      const onProgress = (): void => {
        tell(totalsOfMap(map));
        store.set({ runsRevision: store.state.runsRevision + 1 });
      };
      const warn = (message: string): void => store.inform(runtime.masker.text(message));
      await new Crawl(map, {
        ...LIMITS,
        directory,
        runtime: { ...runtime, sessions: undefined },
        onProgress,
        warn,
      }).run();
    });
  }

  async openFlow(end: { screen: string } | { crash: number }): Promise<void> {
    const { workspace, playback } = this.#parts;
    playback.requireIdle();
    const { map } = (await this.newest()) ?? {};
    const screen = 'screen' in end && map?.screens.find(({ id }) => id === end.screen);
    const crash = 'crash' in end && map?.crashes[end.crash];
    const flow = screen
      ? { name: `Reach ${screen.name}`, steps: flowTo(screen) }
      : crash && reproOf(crash);
    if (!flow) throw new UserError('The map has changed meanwhile.');
    workspace.newFlow(workspace.requireProject(), flow.steps, asLiteral(flow.name));
  }
}

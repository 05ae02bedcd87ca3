import path from 'node:path';
import { Crawl } from '../crawl/crawl.ts';
import { MAP_PAGE, totalsOfMap } from '../crawl/map-page.ts';
import { mapToGrow } from '../../../results/screen-map.ts';
import type { Model } from '../../../services/model/model.ts';
import { displayPath } from '../../../base/files.ts';
import { counted } from '../../../base/wording.ts';
import { conclude, tell, warn } from '../../../services/terminal/output.ts';
import { loadSecrets, withRuntime } from '../../../services/runtime/runtime.ts';
import { withFlags } from '../../../engine/run/run-options.ts';
import { findTarget } from '../../../services/terminal/target-options.ts';
import { type ModelFlags, withModel } from '../../../services/model/with-model.ts';

interface CrawlFlags extends ModelFlags {
  maxScreens: number;
  maxSteps: number;
  continue?: boolean;
  ai?: boolean;
}

export async function crawl(flags: CrawlFlags): Promise<void> {
  const target = withFlags((await findTarget([], flags)).target, flags);
  const secrets = await loadSecrets(target, []);
  secrets.bindings.secretValues(target.crawl).forEach((value) => secrets.masker.learn(value));
  secrets.bindings.bind(target.crawl);
  const walk = (model?: Model): Promise<void> =>
    withRuntime(
      target,
      [],
      async (runtime) => {
        const { directory, map } = await mapToGrow(target, flags.continue ?? false);
        const shown = (name: string): string => displayPath(path.join(directory, name));
        let told = map.screens.length;
        const onProgress = (): void =>
          map.screens.slice(told).forEach(({ name }) => tell(`  ${++told}  ${name}`));
        await new Crawl(map, { ...flags, directory, runtime, model, onProgress, warn }).run();

        const { screens, crashes } = secrets.masker.data(map);
        const flows = screens.flatMap(({ flow }) => (flow ? shown(flow) : []));
        const unsteady = screens.filter(({ flow }) => flow === null).length;
        const repros = crashes.map(({ cause, move, repro, reproduced }) => ({
          cause,
          move,
          reproduced,
          repro: repro && shown(repro),
        }));
        conclude(
          'crawl',
          flags,
          {
            ok: true,
            directory: displayPath(directory),
            screens: screens.length,
            flows,
            crashes: repros,
            usage: model?.usage,
          },
          [
            totalsOfMap(map),
            ...repros.map(
              ({ cause, move, repro, reproduced }) =>
                `Crash at ${move}: ${cause}${repro ? `\n  ${repro} ${reproduced ? 'fails for as long as it does' : 'did not bring it about again'}` : ''}`,
            ),
            flows.length > 0 &&
              `${counted(flows.length, 'flow')} passed a replay: ${shown('flows')}`,
            unsteady > 0 &&
              `The way to ${counted(unsteady, 'screen')} did not replay, and has no flow.`,
            screens.some(({ untried }) => untried.length > 0) && '--continue tries the rest.',
            `Map: ${shown(MAP_PAGE)}`,
          ],
        );
      },
      secrets,
    );
  return flags.ai ? withModel(target, secrets, { screenshot: false }, walk) : walk();
}

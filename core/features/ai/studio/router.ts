import { implement, type Router } from '@orpc/server';
import { ai } from './calls.ts';
import { Authoring } from './authoring.ts';
import { Explanations } from './explanations.ts';
import { AppMap } from './app-map.ts';

type AiParts = ConstructorParameters<typeof Authoring>[0] &
  ConstructorParameters<typeof Explanations>[0] &
  ConstructorParameters<typeof AppMap>[0];

export function aiRouter(parts: AiParts): Router<typeof ai, Record<never, never>> {
  const { playback, recording, models } = parts;
  const [authoring, explanations, appMap] = [
    new Authoring(parts),
    new Explanations(parts),
    new AppMap(parts),
  ];
  const os = implement(ai);
  return os.router({
    settings: os.settings.handler(() => models.view()),
    saveSettings: os.saveSettings.handler(({ input }) => models.save(input)),
    pursue: os.pursue.handler(({ input }) => authoring.pursue(input)),
    takeOver: os.takeOver.handler(() => authoring.takeOver()),
    advice: os.advice.handler(({ input }) => explanations.stored(input)),
    explain: os.explain.handler(({ input, signal }) => explanations.explain(input, signal)),
    applyFix: os.applyFix.handler(({ input }) => {
      recording.requireOff();
      playback.requireIdle();
      return explanations.applyFix(input);
    }),
    map: os.map.handler(async () => (await appMap.newest())?.map ?? null),
    mapPicture: os.mapPicture.handler(({ input }) => appMap.picture(input.screen)),
    crawl: os.crawl.handler(({ input }) => {
      recording.requireOff();
      return appMap.crawl(input.continues);
    }),
    flowFromMap: os.flowFromMap.handler(({ input }) => {
      recording.requireOff();
      return appMap.openFlow(input);
    }),
  });
}

import path from 'node:path';
import { implement, type Router } from '@orpc/server';
import { readUserFile } from '../../../base/files.ts';
import { explainFlake } from '../flakes/cause.ts';
import type { History } from '../../../results/history/history.ts';
import { detailOf, quarantinesOf, rankingOf, requireSeries, type SavedText } from './flaky.ts';
import { lab as calls } from './calls.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Lab } from './lab.ts';

export function labRouter(
  parts: StudioParts & { lab: Lab; recording: { requireOff(): void } },
): Router<typeof calls, Record<never, never>> {
  const { workspace, recording, lab } = parts;
  const history = (): History => workspace.requireProject().history;
  const saved: SavedText = ({ file }) =>
    readUserFile(path.resolve(workspace.requireProject().root, file));
  const os = implement(calls);
  return os.router({
    check: os.check.handler(({ input }) => {
      recording.requireOff();
      return lab.check(input.vary);
    }),
    lastCheck: os.lastCheck.handler(() => lab.lastCheck()),
    swap: os.swap.handler(({ input }) => {
      recording.requireOff();
      return lab.swap(input.row);
    }),
    addCheck: os.addCheck.handler(({ input }) => {
      recording.requireOff();
      return lab.addCheck(input.write);
    }),
    diagnose: os.diagnose.handler(async ({ input }) => (await lab.diagnose(input)).repair),
    accept: os.accept.handler(({ input }) => {
      recording.requireOff();
      return lab.accept(input);
    }),
    ranking: os.ranking.handler(() => rankingOf(history())),
    series: os.series.handler(({ input }) => detailOf(history(), input.id, saved)),
    quarantines: os.quarantines.handler(() => quarantinesOf(history(), saved)),
    explain: os.explain.handler(async ({ input }) =>
      explainFlake(await requireSeries(history(), input.id), history()),
    ),
    quarantine: os.quarantine.handler(({ input }) => {
      recording.requireOff();
      return lab.quarantine(input.id, input.on);
    }),
  });
}

import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { slug, writeWhole } from '../../../base/files.ts';
import { type Selector, wordsIn } from '../../../language/element/selector.ts';
import type { StudioParts } from '../../../services/studio/means.ts';

/** Stores the element's present picture under a name that is free, and gives that name. */
export async function takeBaseline(
  { workspace, live }: StudioParts,
  element: Selector,
): Promise<string> {
  const [{ root }, flow] = [workspace.requireProject(), workspace.requireFlow()];
  // Baselines lie beside the scenario, which a component does not know.
  flow.requireScenario();
  const session = live.requireSession();
  session.scenarioFile = path.resolve(root, flow.file);
  const stem = slug([element.id ?? []].flat()[0] ?? wordsIn(element) ?? '') || 'element';
  for (let count = 1; ; count++) {
    const baseline = `${stem}${count > 1 ? `-${count}` : ''}.png`;
    const { assertions, reason } = await session.execute({
      assert: [{ visual: { baseline, element } }],
      timeout: 0,
    });
    const { visual, files = [] } = assertions[0] ?? {};
    const picture = files.find(({ name }) => name === visual?.actual);
    if (!visual || !picture || !('content' in picture))
      throw new UserError(`No picture could be taken. ${reason}`);
    if (!visual.missing) continue;
    await writeWhole(
      path.resolve(root, visual.baseline_directory, visual.baseline_name),
      picture.content,
    );
    return baseline;
  }
}

import path from 'node:path';
import { portablePath, slug, writeWhole } from '../../../base/files.ts';
import { failureOf, type ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import { HTML_NAME } from '../../../results/reports/names.ts';
import { artifactsOf } from '../../../results/reports/outcome.ts';
import { oneLine, withoutControls } from '../../../results/reports/text.ts';
import { scenarioText } from '../../../language/scenario/editing/format.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import type { Pursuit } from './goals.ts';
import { unusedFile } from '../../../base/unused-file.ts';

/** For a goal that the app is at fault for. Gives the file, or undefined where the app is not. */
export async function reportBug(
  goal: string,
  record: ScenarioRecord,
  pursuit: Pursuit | undefined,
  { directory, root, masker }: { directory: string; root: string; masker: Masker },
): Promise<string | undefined> {
  const bug = pursuit
    ? pursuit.bug
    : { expected: 'The app starts', seen: failureOf(record).reason };
  if (!bug) return undefined;
  const [folder, name] = [path.join(root, 'bugs'), slug(masker.text(goal)) || 'bug'];
  const file = unusedFile(path.join(folder, name), '.md');
  const earlier = pursuit?.goalStep.scenario.steps.slice(
    0,
    pursuit.goalStep.scenario.steps.indexOf(pursuit.goalStep.step),
  );
  const steps = [
    ...(earlier ?? []).map(({ value }) => value),
    ...(pursuit?.author.pilot.steps ?? []),
  ];
  const picture = artifactsOf(record).findLast(({ kind }) => kind === 'screenshot.after')?.name;
  const linkTo = (artifact: string): string =>
    encodeURI(portablePath(folder, path.join(directory, artifact)));
  // Indented, the words of an app or a model cannot turn into markup.
  const block = (text: string): string =>
    withoutControls(masker.text(text)).trimEnd().replace(/^/gm, '    ');
  const sections = {
    Goal: block(goal),
    Expected: block(bug.expected),
    Seen: block(bug.seen),
    ...(pursuit && { Why: block(pursuit.reason) }),
    'Steps to reproduce': block(scenarioText(asLiteral(oneLine(goal)), steps)),
    Evidence: [
      `[Report](${linkTo(HTML_NAME)})`,
      picture && `![The last screen](${linkTo(picture)})`,
    ]
      .filter(Boolean)
      .join('\n\n'),
  };
  const body = Object.entries(sections).map(([title, text]) => `## ${title}\n\n${text}\n`);
  await writeWhole(
    file,
    ['# Bug report\n\nA model was pursuing the goal. Judge it by the evidence.\n', ...body].join(
      '\n',
    ),
  );
  return file;
}

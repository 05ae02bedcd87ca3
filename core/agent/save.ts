import path from 'node:path';
import { adviceOn, objectionTo, scenariosIn } from '../ai/pilot/drafts.ts';
import type { Pilot } from '../ai/pilot/pilot.ts';
import { displayPath, writeWhole } from '../config/files.ts';
import { createFile } from '../config/scaffold.ts';
import { UserError } from '../element/errors.ts';
import { counted } from '../element/wording.ts';
import type { History } from '../history/history.ts';
import type { Replays } from '../run/replayer.ts';
import { scenarioText } from '../scenario/format.ts';
import { openStep } from '../steps/step.ts';
import { asLiteral } from '../steps/tokens.ts';
import type { Answer } from './order.ts';

/** Writes the pilot's steps as a scenario, if they pass a replay from a clean state. */
export async function saveSteps(
  {
    file,
    name,
    shown,
  }: { file: string; name: string | undefined; shown: (file: string) => string },
  { steps, secrets, session }: Pilot,
  replays: Replays,
  history: History,
): Promise<Answer> {
  const { target } = replays;
  const title =
    name ??
    path
      .parse(file)
      .name.replace(/[-_]+/g, ' ')
      .replace(/^./, (first) => first.toUpperCase());
  const text = session.masker.text(scenarioText(asLiteral(title), steps));
  const means = { ...replays, bindings: replays.bindings.with(secrets.held) };
  const objection = await objectionTo(await scenariosIn(text, file, target), means, history);
  if (objection) {
    const draft = path.join(objection.directory, 'draft.yaml');
    await writeWhole(draft, text);
    return {
      status: 'failed',
      text: `failed: ${objection.reason}\ndraft ${shown(draft)}`,
      details: { draft: shown(draft) },
    };
  }
  if (!(await createFile(file, text)))
    throw new UserError(`${displayPath(file)} has appeared meanwhile.`);
  const isChecked = steps.some((step) => openStep(step).definition.isCheck);
  const lines = [
    `saved ${shown(file)}: ${counted(steps.length, 'step')}, which passed a replay`,
    ...(isChecked ? [] : ['It asserts nothing, so it proves little.']),
    ...adviceOn(secrets.held, target),
  ];
  return { status: 'ok', text: lines.join('\n'), details: { file: shown(file) } };
}

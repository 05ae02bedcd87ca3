import path from 'node:path';
import { adviceOn, objectionTo, scenariosIn, type Pilot } from '../record/index.ts';
import { displayPath, writeWhole } from '../../base/files.ts';
import { createFile } from '../../project/scaffold.ts';
import { UserError } from '../../base/errors.ts';
import { counted } from '../../base/wording.ts';
import type { History } from '../../results/history/history.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import { scenarioText } from '../../language/scenario/editing/format.ts';
import { openStep } from '../../language/steps/step.ts';
import { asLiteral } from '../../language/steps/schema/tokens.ts';
import type { Answer } from './request.ts';

/** Writes the pilot's steps as a scenario, if they pass a replay from a clean state. */
export async function saveSteps(
  {
    file,
    name,
    shown,
  }: { file: string; name: string | undefined; shown: (file: string) => string },
  { steps, secrets, session }: Pilot,
  runtime: Runtime,
  history: History,
): Promise<Answer> {
  const { target } = runtime;
  const title =
    name ??
    path
      .parse(file)
      .name.replace(/[-_]+/g, ' ')
      .replace(/^./, (first) => first.toUpperCase());
  const text = session.masker.text(scenarioText(asLiteral(title), steps));
  const means = { ...runtime, bindings: runtime.bindings.with(secrets.held) };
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

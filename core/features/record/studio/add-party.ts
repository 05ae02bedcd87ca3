import { UserError } from '../../../base/errors.ts';
import { partiesOf } from '../../../language/scenario/scenario.ts';
import type { Party } from '../../../language/scenario/settings.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Recording } from './recording.ts';

/** Lets someone else take part in the open scenario. If their session does not open, they do not. */
export async function addParty(
  { workspace, live, recording }: StudioParts & { recording: Recording },
  { name, ...party }: { name: string } & Party,
): Promise<void> {
  const flow = workspace.requireFlow();
  const scenario = flow.requireScenario();
  const others = partiesOf(scenario);
  const { name: own, siblings } = workspace.requireProject().requireTarget();
  if (name === own || others.some(([taken]) => taken === name))
    throw new UserError(`${name} takes part already.`, 'another name');
  // A name that is a target's stands for that target.
  const target = party.target ?? (siblings.some((one) => one.name === name) ? own : undefined);
  // The app's own address may be its sign-in page.
  const session = party.session && {
    ...party.session,
    ...('component' in party.session && { stay: true }),
  };
  const entry = { ...(target && { target }), ...(session && { session }) };
  await recording.change(() =>
    flow.edit(
      Array.isArray(scenario.targets)
        ? { op: 'set', path: ['targets'], value: Object.fromEntries([...others, [name, entry]]) }
        : { op: 'set', path: ['targets', name], value: entry },
    ),
  );
  if (!live.own) return;
  const { text } = flow;
  await recording.switchTo(name).catch(async (error: unknown) => {
    if (flow.text === text) await recording.change(() => flow.undo());
    throw error;
  });
}

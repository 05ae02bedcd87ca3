import { implement, type Router } from '@orpc/server';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { portablePath, readUserFile, writeWhole, slug } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import { editScenario } from '../../../language/scenario/editing/edit.ts';
import { extractComponent } from '../../../language/scenario/editing/extract.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import {
  makeUnique,
  setScenarioValue,
  toDataColumn,
} from '../../../language/scenario/editing/refactor.ts';
import { takeBaseline } from './baselines.ts';
import { recordCalls, type SignInChoice } from './calls.ts';
import type { OpenFlow } from '../../../services/studio/open-flow.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Recording } from './recording.ts';

type Parts = StudioParts & { recording: Recording };

/** Edits of the open flow. Each is undone in one go. */
export function editingRouter(
  parts: Parts,
): Router<typeof recordCalls.editing, Record<never, never>> {
  const { workspace, secrets, recording } = parts;
  const flowFolder = (): string =>
    path.dirname(path.resolve(workspace.requireProject().root, workspace.requireFlow().file));
  /** The text of each component's file that was written here. */
  const extracted = new Map<string, string>();
  /** An extraction that was undone leaves its file, which the next may replace while nothing names it. */
  const isLeftOver = async (file: string): Promise<boolean> =>
    extracted.get(file) === (await readUserFile(file)) &&
    !(await workspace.allTexts()).some((text) => text.includes(path.basename(file)));
  const os = implement(recordCalls.editing);
  return os.router({
    setText: os.setText.handler(async ({ input }) => {
      recording.requireOff();
      await recording.change(() => workspace.requireFlow().type(input.text));
      return { revision: workspace.requireFlow().view.revision };
    }),
    edit: os.edit.handler(async ({ input }) => {
      await recording.edit(input);
      return { revision: workspace.requireFlow().view.revision };
    }),
    add: os.add.handler(({ input }) => recording.add(input.step, input.after)),
    setCell: os.setCell.handler(({ input: { index, name, value } }) =>
      recording.change(() => {
        const flow = workspace.requireFlow();
        flow.type(
          editScenario(flow.text, flow.position, { op: 'set', path: ['data', index, name], value }),
        );
      }),
    ),
    undo: os.undo.handler(() => recording.change(() => workspace.requireFlow().undo())),
    redo: os.redo.handler(() => recording.change(() => workspace.requireFlow().redo())),
    revert: os.revert.handler(() => {
      recording.requireOff();
      const flow = workspace.requireFlow();
      return recording.change(() => flow.replaceText(flow.savedText ?? flow.text));
    }),

    makeUnique: os.makeUnique.handler(({ input }) =>
      rewrite(parts, ({ text, position }) => {
        const edit = makeUnique(text, position, input);
        // The app in the mirror goes on showing the text as it was typed.
        if (recording.isOn)
          secrets.of(workspace.requireProject()).standIn(edit.literal, edit.spelled);
        return edit.text;
      }),
    ),

    toDataColumn: os.toDataColumn.handler(({ input }) =>
      rewrite(parts, ({ text, position }) => {
        const edit = toDataColumn(text, position, input, input.column.trim());
        secrets.of(workspace.requireProject()).respellStandIn(edit.literal, edit.spelled);
        return edit.text;
      }),
    ),

    extractComponent: os.extractComponent.handler(
      async ({ input: { name, list, first, last, signsIn } }) => {
        const component = `components/${slug(name) || 'component'}.yaml`;
        const file = path.join(flowFolder(), component);
        if (existsSync(file) && !(await isLeftOver(file)))
          throw new UserError(`${component} exists already.`, 'another name');
        const { text, position } = workspace.requireFlow();
        const edit = extractComponent(text, position, [first, last], component, list);
        const edited = signsIn
          ? withSession(
              editScenario(edit.text, position, { op: 'remove', list, index: first }),
              position,
              edit.call,
            )
          : edit.text;
        await writeWhole(file, edit.component);
        extracted.set(file, edit.component);
        await rewrite(parts, (flow) => {
          if (flow.text !== text)
            throw new UserError('The flow changed meanwhile.', 'extract the steps again');
          return edited;
        });
        await workspace.sync();
      },
    ),

    takeBaseline: os.takeBaseline.handler(({ input }) => takeBaseline(parts, input.element)),

    // Those of this file, and those beside it.
    components: os.components.handler(async () => {
      const folder = path.join(flowFolder(), 'components');
      const names = existsSync(folder) ? await readdir(folder, { recursive: true }) : [];
      const found = [...(workspace.requireFlow().loaded.components ?? [])];
      for (const file of names
        .filter((name) => /\.ya?ml$/i.test(name))
        .map((name) => path.join(folder, name))) {
        const { component } = loadScenarios(await readUserFile(file).catch(() => ''), file);
        if (component) found.push([portablePath(flowFolder(), file), component]);
      }
      return found.map(([name, { params }]) => ({ name, params }));
    }),
  });
}

export async function startSignedIn(parts: Parts, choice: SignInChoice): Promise<void> {
  const { secrets, live, recording } = parts;
  if ('manual' in choice)
    secrets.keepSignIn(choice.manual, await live.requireSession().app().signedInState());
  await recording.end();
  await rewrite(parts, ({ text, position }) => withSession(text, position, choice));
  await recording.start({});
}

function rewrite(
  { workspace, recording }: Parts,
  change: (flow: OpenFlow) => string,
): Promise<void> {
  return recording.change(() => {
    const flow = workspace.requireFlow();
    flow.replaceText(change(flow));
  });
}

/** The app's own address may be its sign-in page, so the steps go on where the sign-in ended. */
function withSession(text: string, position: number, choice: SignInChoice): string {
  const session = 'component' in choice ? { ...choice, stay: true } : choice;
  return setScenarioValue(text, position, ['preconditions', 'session'], session);
}

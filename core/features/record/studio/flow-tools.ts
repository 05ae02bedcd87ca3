import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { portablePath, readUserFile, writeWhole, slug } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import { editScenario } from '../../../language/scenario/editing/edit.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import {
  extractComponent,
  makeUnique,
  setScenarioValue,
  toDataColumn,
} from '../../../language/scenario/editing/refactor.ts';
import type { SignInChoice } from './calls.ts';
import type { OpenFlow } from '../../../services/studio/open-flow.ts';
import type { StudioParts } from '../../../services/studio/playback.ts';
import type { Recording } from './recording.ts';

/** Edits of the open flow that do more than change one step. Each is undone in one go. */
export class FlowTools {
  readonly #parts: StudioParts;
  readonly #recording: Recording;

  constructor(parts: StudioParts, recording: Recording) {
    this.#parts = parts;
    this.#recording = recording;
  }

  makeUnique(index: number): Promise<void> {
    const { secrets, workspace } = this.#parts;
    return this.#rewrite(({ text, position }) => {
      const edit = makeUnique(text, position, index);
      // The app in the mirror goes on showing the text as it was typed.
      if (this.#recording.isOn)
        secrets.of(workspace.requireProject()).standIn(edit.literal, edit.spelled);
      return edit.text;
    });
  }

  toDataColumn(index: number, column: string): Promise<void> {
    return this.#rewrite(({ text, position }) =>
      toDataColumn(text, position, index, column.trim()),
    );
  }

  async extractComponent(name: string, range: [number, number], signsIn: boolean): Promise<void> {
    const component = `components/${slug(name) || 'component'}.yaml`;
    const file = path.join(this.#folder, component);
    if (existsSync(file)) throw new UserError(`${component} exists already.`, 'another name');
    const { text, position } = this.#parts.workspace.requireFlow();
    const edit = extractComponent(text, position, range, component);
    const edited = signsIn
      ? withSession(
          editScenario(edit.text, position, { op: 'remove', index: range[0] }),
          position,
          edit.call,
        )
      : edit.text;
    await writeWhole(file, edit.component);
    await this.#rewrite((flow) => {
      if (flow.text !== text)
        throw new UserError('The flow changed meanwhile.', 'extract the steps again');
      return edited;
    });
  }

  /** The components that could sign in, with their params: those of this file, and those beside it. */
  async components(): Promise<{ name: string; params: string[] }[]> {
    const folder = path.join(this.#folder, 'components');
    const names = existsSync(folder) ? await readdir(folder, { recursive: true }) : [];
    const found = [...(this.#parts.workspace.requireFlow().loaded.components ?? [])];
    for (const file of names
      .filter((name) => /\.ya?ml$/i.test(name))
      .map((name) => path.join(folder, name))) {
      const { component } = loadScenarios(await readUserFile(file).catch(() => ''), file);
      if (component) found.push([portablePath(this.#folder, file), component]);
    }
    return found.map(([name, { params }]) => ({ name, params }));
  }

  async startSignedIn(choice: SignInChoice): Promise<void> {
    const { secrets, live } = this.#parts;
    if ('manual' in choice)
      secrets.keepSignIn(choice.manual, await live.requireSession().app().signedInState());
    await this.#recording.end();
    await this.#rewrite(({ text, position }) => withSession(text, position, choice));
    await this.#recording.start({});
  }

  get #folder(): string {
    const { workspace } = this.#parts;
    return path.dirname(
      path.resolve(workspace.requireProject().root, workspace.requireFlow().file),
    );
  }

  #rewrite(change: (flow: OpenFlow) => string): Promise<void> {
    return this.#recording.change(() => {
      const flow = this.#parts.workspace.requireFlow();
      flow.replaceText(change(flow));
    });
  }
}

function withSession(text: string, position: number, session: object): string {
  return setScenarioValue(text, position, ['preconditions', 'session'], session);
}

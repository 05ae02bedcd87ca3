import path from 'node:path';
import type { Person, Brief } from '../author/author.ts';
import { nameOfGoal, type Recorded, recordGoal } from '../author/record-goal.ts';
import { ModelStop } from '../../../services/model/provider.ts';
import { scenarioOf, type Recording } from '../../record/index.ts';
import { readUserFile } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import type { Step } from '../../../language/steps/step.ts';
import { secretToken } from '../../../language/steps/schema/tokens.ts';
import { draftId } from '../../../services/studio/user-data.ts';
import type { Models } from './models.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Playback } from '../../../services/studio/playback.ts';

type Order = Pick<Brief, 'goal' | 'secrets'> & { sendsPictures: boolean };

/** A model writes a new flow in the mirror, and the user may relieve it. */
export class Authoring {
  readonly #parts: StudioParts & { playback: Playback; recording: Recording; models: Models };
  #recall = new AbortController();

  constructor(parts: StudioParts & { playback: Playback; recording: Recording; models: Models }) {
    this.#parts = parts;
  }

  /** Returns once it has started. */
  async pursue({ goal, secrets: granted, sendsPictures }: Order): Promise<void> {
    const { store, workspace, secrets, playback, recording, models, live } = this.#parts;
    const project = workspace.requireProject();
    const model = await models.open(sendsPictures);
    playback.requireIdle();
    await recording.end();
    const name = nameOfGoal(secrets.masker.text(goal));
    // It stands for the flow in asking for the secrets that are not set.
    const goalStep = await scenarioOf(
      name,
      [{ explore: ['goal', ...granted.map(secretToken)].join(' ') }],
      project.requireTarget(),
    );
    const earlier = workspace.flow;
    workspace.newFlow(project, [], name);
    const flow = workspace.requireFlow();
    const file = path.resolve(project.root, flow.file);
    const { signal: recall } = (this.#recall = new AbortController());
    const wantsPerson = (recorded: Recorded | null): boolean =>
      recorded?.outcome === 'inconclusive' && (recall.aborted || recorded.needsPerson);

    const work = async (): Promise<void> => {
      const recorded = await playback
        .replay(
          goalStep,
          (runtime, tell) => {
            tell('The model is at work');
            store.set({ isAuthoring: true });
            const onStep = (step: Step): void =>
              flow.edit({ op: 'insert', index: flow.steps.length, step });
            const onReplay = (): void => {
              store.set({ isAuthoring: false });
              tell('Replaying without the model');
            };
            const brief = {
              goal,
              secrets: granted,
              recall,
              onStep,
              onReplay,
              person: this.#person,
            };
            return recordGoal(file, brief, { runtime, history: project.history, model });
          },
          wantsPerson,
        )
        .finally(() => store.set({ isAuthoring: false }));
      if (!recorded) return;
      for (const [held, value] of recorded.held) secrets.of(project).held.set(held, value);
      if (wantsPerson(recorded)) {
        live.notePath(flow.pathTo(undefined));
        if (recorded.needsPerson) store.inform(recorded.reason);
        return recording.start({});
      }
      if (!recorded.file) {
        const report = recorded.bug ? `\nBug report: ${recorded.bug}` : '';
        throw new UserError(
          `The goal is ${recorded.outcome}, so the flow is not saved. ${recorded.reason}${report}`,
        );
      }
      flow.savedText = await readUserFile(file);
      flow.replaceText(flow.savedText);
      flow.setProof('passed');
      await workspace.sync();
      store.inform(`Saved ${flow.file}. ${model.spent}`);
    };
    const dropIfEmpty = (): void => {
      if (workspace.flow !== flow || flow.steps.length > 0 || recording.isOn) return;
      workspace.discardDraft(draftId(project.root, flow.file));
      workspace.show(project, earlier);
    };
    work().finally(dropIfEmpty).catch(store.report);
  }

  takeOver(): void {
    this.#recall.abort(new ModelStop('You took over.'));
  }

  readonly #person: Person = {
    valueFor: async (question) => {
      const { store, secrets } = this.#parts;
      return (
        (await store.ask({ kind: 'value', question: secrets.masker.text(question) })).values
          ?.text || undefined
      );
    },
    // The attempt then ends, and the recorder starts.
    takeOver: async () => undefined,
  };
}

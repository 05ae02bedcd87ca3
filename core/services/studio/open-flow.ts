import { UserError } from '../../base/errors.ts';
import type { ScenarioEdit } from '../../language/scenario/editing/edit.ts';
import type { LoadedFile } from '../../language/scenario/load.ts';
import {
  editLoaded,
  loadChanged,
  type LoadedText,
} from '../../language/scenario/editing/long-flow.ts';
import { errorsIn } from '../../language/scenario/problem.ts';
import { type Scenario, scenarioData } from '../../language/scenario/scenario.ts';
import { openStep, type Step } from '../../language/steps/step.ts';
import type { FlowView } from './calls/state.ts';

const UNDO_DEPTH = 500;
/** Keys in the editor that follow each other this closely are undone together. */
const TYPING_PAUSE_MS = 1000;

// Revisions of all flows share one count, so that no window takes one flow's text for another's.
let revisions = 0;

/** The text of the open file, with its undo history. */
export class OpenFlow {
  file: string;
  /** What the file holds; null for a flow that was never saved. */
  savedText: string | null;
  /** Its file is no longer on disk. */
  isDeleted = false;
  position = 0;
  #text: string;
  #revision = ++revisions;
  #last: LoadedText | undefined;
  #proof: { kind: FlowView['proof']; meaning: string } | undefined;
  readonly #undo: string[] = [];
  #redo: string[] = [];
  #lastTyped = -Infinity;
  readonly #onChange: () => void;

  constructor(file: string, text: string, savedText: string | null, onChange: () => void) {
    this.file = file;
    this.#text = text;
    this.savedText = savedText;
    this.#onChange = onChange;
  }

  get text(): string {
    return this.#text;
  }

  get isDirty(): boolean {
    return this.#text !== this.savedText;
  }

  get loaded(): LoadedFile {
    const text = this.#text;
    if (this.#last?.text !== text)
      this.#last = { text, loaded: loadChanged(this.#last, this.position, text, this.file) };
    return this.#last.loaded;
  }

  get steps(): Step[] {
    return this.loaded.scenarios[this.position]?.steps.map(({ value }) => value) ?? [];
  }

  /** All that takes the app from its plain start to just before the step at that index. */
  pathTo(index: number | undefined): unknown[] {
    const {
      preconditions,
      mocks,
      data,
      dataFile,
      setup = [],
    } = this.loaded.scenarios[this.position] ?? {};
    const opening = [preconditions, mocks, data?.[0], dataFile, ...setup.map(({ value }) => value)];
    const moving = this.steps
      .slice(0, index)
      .filter((step) => step.extract ?? !openStep(step).definition.isCheck);
    return [...opening.filter(Boolean), ...moving];
  }

  get view(): FlowView {
    return {
      file: this.file,
      text: this.#text,
      revision: this.#revision,
      scenario: this.position,
      isNew: this.savedText === null,
      dirty: this.isDirty || this.isDeleted,
      isDeleted: this.isDeleted,
      canUndo: this.#undo.length > 0,
      canRedo: this.#redo.length > 0,
      proof: this.#proof?.kind && this.#proof.meaning === this.meaning ? this.#proof.kind : null,
    };
  }

  requireScenario(): Scenario {
    const [error] = errorsIn(this.loaded.problems);
    if (error)
      throw new UserError(
        `Line ${error.line} of the YAML: ${error.message}`,
        'mend it in the YAML view first',
      );
    const scenario = this.loaded.scenarios[this.position];
    if (!scenario) throw new UserError('This file has no scenario.');
    return scenario;
  }

  /** With `amends`, the edit is undone together with the one before it. */
  edit(edit: ScenarioEdit, amends = false): void {
    this.replaceText(
      editLoaded({ text: this.#text, loaded: this.loaded }, this.position, edit),
      amends,
    );
  }

  type(text: string): void {
    this.replaceText(text, performance.now() - this.#lastTyped < TYPING_PAUSE_MS);
    this.#lastTyped = performance.now();
  }

  replaceText(text: string, amends = false): void {
    if (text === this.#text) return;
    if (!amends && this.#undo.push(this.#text) > UNDO_DEPTH) this.#undo.shift();
    if (this.#undo.at(-1) === text) this.#undo.pop();
    this.#redo = [];
    this.#show(text);
  }

  undo(): void {
    this.#travel(this.#undo, this.#redo);
  }

  redo(): void {
    this.#travel(this.#redo, this.#undo);
  }

  /** Also for a text that undo would bring back. */
  get hasProof(): boolean {
    return Boolean(this.#proof?.kind);
  }

  setProof(kind: FlowView['proof']): void {
    this.#proof = { kind, meaning: this.meaning };
    this.#onChange();
  }

  /** What a replay depends on: a new name or comment leaves a flow verified. */
  get meaning(): string {
    const { scenarios, components, problems } = this.loaded;
    const scenario = scenarios[this.position];
    const data =
      scenario && scenarioData({ ...scenario, name: '', description: undefined, tags: [] });
    const shared = [...(components?.values() ?? [])].map(({ steps }) =>
      steps.map(({ value }) => value),
    );
    return JSON.stringify([data, shared, errorsIn(problems).length]);
  }

  #travel(from: string[], to: string[]): void {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.#text);
    this.#show(text);
  }

  #show(text: string): void {
    this.#text = text;
    this.#revision = ++revisions;
    this.#lastTyped = -Infinity;
    const count = this.loaded.scenarios.length;
    if (count > 0) this.position = Math.min(this.position, count - 1);
    this.#onChange();
  }
}

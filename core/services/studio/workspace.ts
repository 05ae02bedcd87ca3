import { existsSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { portablePath, readUserFile, writeWhole, slug } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import { scenarioText } from '../../language/scenario/editing/format.ts';
import type { Step } from '../../language/steps/step.ts';
import { configIn } from '../../project/project.ts';
import { saveEdit } from '../../project/save-edit.ts';
import { OpenFlow } from './open-flow.ts';
import { OpenProject } from './open-project.ts';
import type { Store } from './store.ts';
import {
  allDrafts,
  type Draft,
  draftId,
  noteRecentProject,
  readDraft,
  recentProjects,
  removeDraft,
  writeDraft,
} from './user-data.ts';

const NEW_FLOW_NAME = 'New flow';

/** The open project and flow, kept in step with the disk. Unsaved edits always have a draft. */
export class Workspace {
  project: OpenProject | undefined;
  flow: OpenFlow | undefined;
  /** Called after each change of the flow. */
  onChange: () => void = () => {};
  readonly #store: Store;
  /** A save must never be mistaken for someone else's change. */
  readonly #onDisk = pLimit(1);
  /** The text on disk that the user has been asked about. */
  #disputed: string | undefined;

  constructor(store: Store) {
    this.#store = store;
    this.#publishLists();
  }

  requireProject(): OpenProject {
    if (!this.project) throw new UserError('No project is open.');
    return this.project;
  }

  requireFlow(): OpenFlow {
    if (!this.flow) throw new UserError('No flow is open.', 'open a flow, or record a new one');
    return this.flow;
  }

  /** The project in that folder, not yet shown. */
  async load(root: string): Promise<OpenProject> {
    const project =
      this.project?.root === root
        ? this.project
        : new OpenProject(root, (message) => this.#store.inform(message));
    await project.refresh();
    return project;
  }

  show(project: OpenProject, flow?: OpenFlow): void {
    if (project !== this.project) {
      void this.project?.history.close();
      this.#store.set({ suite: null });
    }
    [this.project, this.flow, this.#disputed] = [project, flow, undefined];
    if (existsSync(project.root)) noteRecentProject(project.root);
    this.#store.answer({ answer: 'cancel' });
    this.#store.set({ playback: null, runsRevision: this.#store.state.runsRevision + 1 });
    this.#changed();
    this.#publishLists();
  }

  newFlow(project: OpenProject, steps: Step[], name = NEW_FLOW_NAME): void {
    const file = this.#unusedFile(project, name);
    this.show(project, this.#flowOf(file, scenarioText(name, steps), null));
  }

  async openFlow(file: string): Promise<void> {
    const project = this.requireProject();
    const [full, draft] = [
      path.resolve(project.root, file),
      readDraft(draftId(project.root, file)),
    ];
    if (draft && !existsSync(full)) return this.restoreDraft(draft);
    const text = await readUserFile(full);
    this.show(
      project,
      draft ? this.#flowOf(file, draft.text, draft.savedText) : this.#flowOf(file, text, text),
    );
  }

  async restoreDraft({
    project: root,
    configEdits,
    target,
    file,
    text,
    savedText,
  }: Draft): Promise<void> {
    const project = await this.load(root);
    if (configEdits.length > 0 && !project.view.fault) project.editConfig(configEdits);
    project.targetName = target;
    this.show(project, this.#flowOf(file, text, savedText));
  }

  /** The config, and each flow and component, as they are on disk and as they are being edited. */
  async allTexts(): Promise<string[]> {
    const { root, view } = this.requireProject();
    const files = [configIn(root) ?? [], ...view.flows, ...view.components].flat();
    const texts = [
      this.flow?.text ?? '',
      ...allDrafts().flatMap((draft) => (draft.project === root ? draft.text : [])),
    ];
    for (const file of files)
      texts.push(await readUserFile(path.resolve(root, file)).catch(() => ''));
    return texts;
  }

  discardDraft(id: string): void {
    removeDraft(id);
    this.#publishLists();
  }

  save(name: string | undefined): Promise<{ file: string; path: string }> {
    return this.#onDisk(async () => {
      const [project, flow] = [this.requireProject(), this.requireFlow()];
      if (await this.#takeDiskChange(project, flow)) {
        throw new UserError(
          `${flow.file} changed on disk, so it was not saved.`,
          'choose which version to keep',
        );
      }
      if (flow.savedText === null && name?.trim()) flow.edit({ op: 'rename', name: name.trim() });
      const { text, file: draftFile } = flow;
      const file =
        flow.savedText === null
          ? this.#unusedFile(project, flow.loaded.scenarios[0]?.name ?? '', draftFile)
          : draftFile;
      await project.writeConfig();
      await writeWhole(path.resolve(project.root, file), text);
      removeDraft(draftId(project.root, draftFile));
      [flow.file, flow.savedText, flow.isDeleted] = [file, text, false];
      noteRecentProject(project.root);
      await project.refresh();
      this.#changed();
      this.#publishLists();
      return { file, path: path.resolve(project.root, file) };
    });
  }

  /** Changes the file on disk. Its unsaved edits get the same change, and stay unsaved. */
  async editSaved(file: string, change: (text: string) => string): Promise<void> {
    await this.#onDisk(async () => {
      const { root } = this.requireProject();
      const before = await readUserFile(path.resolve(root, file));
      const after = change(before);
      await saveEdit(root, { file, before, after });
      const flow = this.flow?.file === file ? this.flow : undefined;
      const draft = readDraft(draftId(root, file));
      const unsaved = flow ?? draft;
      if (unsaved?.savedText !== before) return;
      let text: string;
      try {
        text = change(unsaved.text);
      } catch (error) {
        // The two versions now disagree, which is put to the user as any change on disk is.
        if (error instanceof UserError) return;
        throw error;
      }
      if (flow) {
        flow.savedText = after;
        flow.replaceText(text);
        this.#changed();
      } else if (draft) writeDraft({ ...draft, text, savedText: after });
    });
    await this.sync();
  }

  /** Takes in what has changed on disk. */
  sync(): Promise<void> {
    return this.#onDisk(async () => {
      const { project, flow } = this;
      await project?.refresh();
      if (project && flow) await this.#takeDiskChange(project, flow);
      this.publish();
    });
  }

  publish(): void {
    this.#store.set({ project: this.project?.view ?? null, flow: this.flow?.view ?? null });
  }

  /** True when the file and the unsaved edits disagree, which is then put to the user. */
  async #takeDiskChange(project: OpenProject, flow: OpenFlow): Promise<boolean> {
    if (flow.savedText === null) return false;
    const full = path.resolve(project.root, flow.file);
    flow.isDeleted = !existsSync(full);
    // A file that is deleted or half written leaves the open text as it is.
    const theirs = await readUserFile(full).catch(() => flow.savedText);
    if (theirs === null || theirs === flow.savedText || flow !== this.flow) return false;
    const { recording, playback, replaying } = this.#store.state;
    const isBusy = recording !== null || replaying !== null || playback?.status === 'running';
    if (theirs === flow.text || (!flow.isDirty && !isBusy)) {
      flow.savedText = theirs;
      flow.replaceText(theirs);
      this.#changed();
      return false;
    }
    if (!isBusy && theirs !== this.#disputed)
      this.#settle(project, flow, theirs).catch(this.#store.report);
    return true;
  }

  async #settle(project: OpenProject, flow: OpenFlow, theirs: string): Promise<void> {
    this.#disputed = theirs;
    const { answer } = await this.#store.ask({ kind: 'conflict', file: flow.file, theirs });
    if (answer === 'mine' || answer === 'theirs') {
      await this.#onDisk(async () => {
        const stamp = new Date().toISOString().replace(/\D/g, '').slice(0, 17);
        const copy = path.join(
          project.root,
          '.reins',
          'conflicts',
          `${stamp}-${path.basename(flow.file)}`,
        );
        await writeWhole(copy, answer === 'mine' ? theirs : flow.text);
        flow.savedText = theirs;
        if (answer === 'theirs') flow.replaceText(theirs);
        this.#changed();
        this.#store.inform(`The other version is kept as ${portablePath(project.root, copy)}.`);
      });
    }
    if (this.#disputed === theirs) this.#disputed = undefined;
  }

  #flowOf(file: string, text: string, savedText: string | null): OpenFlow {
    return new OpenFlow(file, text, savedText, () => this.#changed());
  }

  #changed(): void {
    const { project, flow } = this;
    try {
      if (project && flow) this.#keepDraft(project, flow);
    } catch (error) {
      this.#store.report(error);
    }
    this.publish();
    this.onChange();
  }

  #keepDraft({ root, configEdits, targetName }: OpenProject, flow: OpenFlow): void {
    const { file, text, savedText, steps, loaded } = flow;
    const isUntouched =
      savedText === null ? text === scenarioText(NEW_FLOW_NAME, []) : !flow.isDirty;
    if (isUntouched) return removeDraft(draftId(root, file));
    const name = loaded.scenarios[flow.position]?.name ?? path.basename(file);
    writeDraft({
      project: root,
      configEdits,
      target: targetName,
      file,
      text,
      savedText,
      name,
      steps: steps.length,
    });
  }

  #unusedFile({ root, scenariosDirectory }: OpenProject, name: string, own?: string): string {
    for (let count = 1; ; count++) {
      const full = path.join(
        scenariosDirectory,
        `${slug(name) || 'flow'}${count > 1 ? `-${count}` : ''}.yaml`,
      );
      const file = portablePath(root, full);
      if (!existsSync(full) && (file === own || !readDraft(draftId(root, file)))) return file;
    }
  }

  #publishLists(): void {
    const open = this.project && this.flow && draftId(this.project.root, this.flow.file);
    this.#store.set({
      recents: recentProjects().map((directory) => ({ directory, name: path.basename(directory) })),
      drafts: allDrafts()
        .filter(({ id }) => id !== open)
        .map(({ id, name, project, file, steps }) => ({ id, name, project, file, steps })),
    });
  }
}

import type { Attempt } from '../../../results/history/attempt.ts';
import { type FileEdit, ProjectSelectors } from '../../../project/project-selectors.ts';
import { quarantineReason, withQuarantine } from '../quarantine.ts';
import { mend } from '../repair/mend.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import { type Diagnosis, diagnose } from '../repair/repair.ts';
import { otherRows, reload, replayAndKeep, rerun } from '../repair/rerun.ts';
import { checkStability } from '../stability/check.ts';
import { planCheck, type Variation } from '../stability/conditions.ts';
import { checkEdit, swapEdit } from '../stability/edits.ts';
import { type StabilityCheck, storedCheck, versionOf } from '../stability/result.ts';
import { UserError } from '../../../base/errors.ts';
import { failureOf } from '../../../engine/evidence/manifest.ts';
import { scenarioKey } from '../../../engine/run/records.ts';
import type { AttemptName } from '../../../services/studio/calls/runs.ts';
import type { Accepted } from './calls.ts';
import { requireSeries } from './flaky.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Playback } from '../../../services/studio/playback.ts';
import { expandFlow } from '../../../services/studio/runnable.ts';
import { storedAttempt } from '../../../services/studio/stored-runs.ts';

type RepairRequest = AttemptName & { picked?: string };

/** Stability checks, repairs and quarantine, for the open project. */
export class Lab {
  readonly #parts: StudioParts;
  readonly #playback: Playback;
  /** By the uuid of a repair's replay, the failed runs that came before it. */
  readonly #earlier = new Map<string, Attempt[]>();

  constructor(parts: StudioParts, playback: Playback) {
    this.#parts = parts;
    this.#playback = playback;
  }

  /** The open flow is read as the editor has it. */
  get files(): ProjectSelectors {
    const { workspace } = this.#parts;
    const { flow } = workspace;
    return new ProjectSelectors(
      workspace.requireProject().requireTarget(),
      new Map(flow ? [[flow.file, flow.text]] : []),
    );
  }

  async check(vary: Variation[]): Promise<StabilityCheck | null> {
    const { workspace } = this.#parts;
    const [project, flow] = [workspace.requireProject(), workspace.requireFlow()];
    flow.requireScenario();
    const rows = await expandFlow(project, flow);
    const check = await this.#playback.replay(rows[0], (runtime, tell) =>
      // Here a condition is chosen by default, which does not make it count.
      checkStability(rows, planCheck(rows[0], runtime.target, runtime.backend, vary, []), {
        runtime,
        history: project.history,
        selectors: this.files,
        onProgress: (activity) => tell(`Checking stability: ${activity}`),
      }),
    );
    // The log would show the planted error as the server's.
    if (check?.writes?.length) this.#parts.store.emit({ type: 'logCleared' });
    return check;
  }

  async lastCheck(): Promise<(StabilityCheck & { isStale: boolean }) | null> {
    const { project, flow } = this.#parts.workspace;
    const rows = project && flow ? await expandFlow(project, flow).catch(() => []) : [];
    const [scenario] = rows;
    if (!project?.target || !scenario) return null;
    const { target, history } = project;
    const masker = this.#parts.secrets.masker.with(target.redact).with(scenario.redact);
    const stored = await history.lastCheck(target.name, scenarioKey(scenario, target, masker));
    if (stored === undefined) return null;
    const check = storedCheck(stored);
    return { ...check, isStale: check.version !== versionOf(rows) };
  }

  async addCheck(position: number): Promise<void> {
    this.#playback.requireIdle();
    const check = await this.lastCheck();
    const write = check?.writes?.[position];
    if (!write) throw new UserError('That check is no longer the newest.');
    const { after } = await checkEdit(check.file, write, this.files);
    this.#parts.workspace.requireFlow().replaceText(after);
  }

  async swap(position: number): Promise<void> {
    this.#playback.requireIdle();
    const row = (await this.lastCheck())?.selectors[position];
    if (!row) throw new UserError('That check is no longer the newest.');
    const edit = await swapEdit(row, this.files);
    const { flow } = this.#parts.workspace;
    if (flow?.file === edit.file) return flow.replaceText(edit.after);
    await this.apply(edit);
    this.#parts.store.inform(`Saved ${edit.file}.`);
  }

  async diagnose({ picked, ...name }: RepairRequest): Promise<Diagnosis & { failed: Attempt }> {
    const { history } = this.#parts.workspace.requireProject();
    const failed = await storedAttempt(history, name);
    const means = { history, target: failed.target, selectors: this.files };
    const earlier = this.#earlier.get(name.uuid);
    return { ...(await diagnose(failed, { ...means, earlier }, picked)), failed };
  }

  async accept(request: RepairRequest): Promise<Accepted | null> {
    const { workspace, secrets, store } = this.#parts;
    const project = workspace.requireProject();
    this.#playback.requireIdle();
    const { repair, edit, failed } = await this.diagnose(request);
    if (!edit) throw new UserError(repair.reason);
    const { flow } = workspace;
    // A rerun reads the files, which lack what is unsaved.
    if (flow?.isDirty && [edit.file, failed.record.file].includes(flow.file)) {
      await this.apply(edit);
      this.#playback.play({}).catch(store.report);
      return null;
    }

    const scenario = await reload(failed.record, project.requireTarget(), secrets.masker);
    return this.#playback
      .replay(scenario, async (runtime, tell) => {
        tell(`Running "${scenario.name}" again`);
        const tried = await mend(project.root, edit, failed, () =>
          rerun(failed.record, runtime, project.history),
        );
        const { verdict, rerun: own } = tried;
        this.#earlier.set(own.runUuid, [...(this.#earlier.get(request.uuid) ?? []), failed]);
        const reruns = [own];
        // A stop from here on leaves the edit in place.
        if (verdict === 'kept') store.inform(`Saved ${edit.file}.`);
        const rows =
          verdict === 'kept' ? await otherRows(failed.record, runtime.target, runtime.masker) : [];
        for (const row of rows) {
          tell(`Running "${row.name}"`);
          reruns.push(await replayAndKeep(row, runtime, project.history));
        }
        return {
          verdict,
          reruns: reruns.map(({ runUuid: uuid, record }) => ({
            uuid,
            sid: record.sid,
            scenario: record.scenario,
            failure: record.failure === null ? null : failureOf(record).reason,
          })),
        };
      })
      .finally(() => workspace.sync());
  }

  async quarantine(id: number, on: boolean): Promise<void> {
    this.#playback.requireIdle();
    const { file, scenario, failed, runs } = await requireSeries(
      this.#parts.workspace.requireProject().history,
      id,
    );
    const reason = on ? quarantineReason({ scenario, failed, runs }) : undefined;
    await this.#parts.workspace.editSaved(file, (text) => withQuarantine(text, scenario, reason));
  }

  /** On disk, unless the file is open with unsaved edits, which it then joins. */
  async apply(edit: FileEdit): Promise<void> {
    const { workspace } = this.#parts;
    const { flow } = workspace;
    if (flow?.file === edit.file && flow.isDirty) return flow.replaceText(edit.after);
    await saveEdit(workspace.requireProject().root, edit);
    await workspace.sync();
  }
}

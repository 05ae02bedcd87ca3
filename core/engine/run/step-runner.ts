import path from 'node:path';
import { portablePath } from '../../base/files.ts';
import type { UiElement } from '../../language/element/element.ts';
import { explainError, UserError } from '../../base/errors.ts';
import type {
  Artifact,
  AssertionRecord,
  ScenarioRecord,
  StepPhase,
  StepRecord,
} from '../evidence/manifest.ts';
import type { Location } from '../../language/scenario/problem.ts';
import type { Located, LocatedStep, Scenario } from '../../language/scenario/scenario.ts';
import type { Session, StepResult } from '../session/session.ts';
import { goalOf } from '../../language/steps/actions/control.ts';
import { deviceOf } from '../../language/steps/app.ts';
import type { Assertion } from '../../language/steps/assertion.ts';
import { openStep, type Step } from '../../language/steps/step.ts';
import type { FailedStep } from './clues.ts';
import type { EvidenceFiles } from './capture/evidence-files.ts';
import type { Bookmark, Explorer, StepWatcher, Worker } from './plan.ts';
import {
  assertionRecord,
  epochSeconds,
  maskedIfAny,
  maskedTitle,
  resultFields,
  secondsSince,
  undoRecord,
} from './records.ts';
import type { FoundElements } from './capture/found-elements.ts';
import type { StepEvidence } from './capture/step-evidence.ts';
import { interrupter, isInterruptible } from './interrupts.ts';
import { maySendMail } from '../session/mailbox.ts';
import type { ScenarioSessions } from './scenario-sessions.ts';
import { asSignInFailure } from './sign-in.ts';

/** Where and why a scenario failed. */
export class Failure extends Error {
  readonly at: Location;

  constructor(at: Location, message: string) {
    super(message);
    this.at = at;
  }
}

/** Where a list of steps runs. */
export interface Stage {
  session: Session;
  phase: StepPhase;
  signal: AbortSignal;
  /** The branches and rounds that it stands in. */
  within?: string[];
}

export interface StepRunnerParts {
  scenario: Scenario;
  record: ScenarioRecord;
  sessions: ScenarioSessions;
  files: EvidenceFiles;
  evidence: StepEvidence;
  foundElements: FoundElements;
  worker: Worker;
  explorer: Explorer | undefined;
  watcher: StepWatcher | undefined;
}

/** Runs lists of steps, with their branches and interrupts, into a scenario's record. */
export class StepRunner {
  /** The steps that have started. */
  readonly reached = new Set<LocatedStep>();
  failed: FailedStep | undefined;
  readonly #parts: StepRunnerParts;
  #started = 0;

  constructor(parts: StepRunnerParts) {
    this.#parts = parts;
  }

  /** Throws a `Failure` at the first step that fails. */
  async run(steps: LocatedStep[], given: Stage, mark: Bookmark = { index: 0 }): Promise<void> {
    const { signal } = given;
    for (let step; (step = steps[mark.index]); mark.index++, mark.inside = undefined) {
      signal.throwIfAborted();
      const stage = await this.#stageOf(step, given);
      const { session } = stage;
      if (!mark.inside) {
        // Mail can beat the step that waits for it. If the mailbox cannot be read, that step says so.
        if (maySendMail(step.value) && awaitsMail(steps, mark.index + 1))
          await session.mailbox.markSeen(signal).catch(() => undefined);
        if (step.value.navigate !== undefined && stage.phase !== 'cleanup' && this.#started > 0)
          this.leavePage(session);
        if (step.value.explore) {
          await this.#explore(step, goalOf(step.value.explore), stage);
          continue;
        }
        const { result, failure } = await this.#runStep(step, stage);
        if (failure) throw failure;
        mark.inside = { done: 0, branches: result.branches ?? [], mark: { index: 0 } };
      }
      for (let branch; (branch = mark.inside.branches[0]);) {
        const { key, title, vars = {}, webView } = branch;
        const inside: NonNullable<Bookmark['inside']> = mark.inside;
        for (const [name, value] of Object.entries(vars)) session.vars.set(name, value);
        const inner = { ...stage, within: [...(stage.within ?? []), title] };
        const work = (): Promise<void> => this.run(step.nested?.[key] ?? [], inner, inside.mark);
        await (webView ? inWebView(webView, step.at, stage, work) : work());
        mark.inside = {
          done: inside.done + 1,
          branches: inside.branches.slice(1),
          mark: { index: 0 },
        };
      }
    }
  }

  /** A sign-in and an interrupt stay with the session that they are for. */
  async #stageOf({ value: { target }, at }: LocatedStep, stage: Stage): Promise<Stage> {
    if (stage.phase === 'signIn' || stage.phase === 'interrupt') return stage;
    try {
      return { ...stage, session: await this.#parts.sessions.of(target, stage.signal) };
    } catch (error) {
      if (error instanceof Failure || stage.signal.aborted) throw error;
      throw new Failure(at, `${target} did not start. ${explainError(error)}`);
    }
  }

  /** Throws a `Failure` unless all hold. */
  async expect(entries: Located<Assertion>[], { signal }: Stage): Promise<void> {
    const [first] = entries;
    if (!first) return;
    const session = await this.#parts.sessions.of(undefined, signal);
    const { record, evidence, files, foundElements } = this.#parts;
    const step = { assert: entries.map(({ value }) => value) };
    const watch = await evidence.watch(
      session,
      step,
      files.folderFor(0, 'expect'),
      this.#originOf(first.at, session),
    );
    const visit = foundElements.visit(
      step,
      session,
      'steps',
      (path) => entries[Number(path[1])]?.at ?? first.at,
    );
    const result = await visit.execute({ signal });
    if (result.reason !== null) this.failed ??= { step, result, endedAt: epochSeconds() };
    const artifacts = await watch.finish(result);
    record.expect_culprit = visit.finish(result, artifacts);
    record.expect_alerts = result.alerts.map((text) => ({ label: session.masker.text(text) }));
    const results = await this.#assertionRecords(result, artifacts);
    record.expect_results = results.map((one, at) => ({
      ...one,
      line: (entries[at] ?? first).at.line,
    }));
    record.artifacts.push(...artifacts);
    for (const warning of result.warnings) files.warnings.add(warning);
    const failed = entries[results.findIndex(({ ok }) => !ok)] ?? first;
    if (result.reason !== null) throw new Failure(failed.at, `expect: ${result.reason}`);
  }

  /** Sends what the steps left to undo. Throws a `Failure` if one was not undone. */
  async undo(session: Session): Promise<void> {
    const { record, scenario } = this.#parts;
    const undone = [];
    for (const addOn of await session.usedAddOns()) undone.push(...(await addOn.undoAll()));
    const origin = this.#originOf(scenario.at, session);
    record.steps.push(
      ...undone.map((one) => ({
        index: this.#started++,
        ...origin,
        ...undoRecord(one, session.masker),
      })),
    );
    const faults = undone.flatMap(({ title, fault }) =>
      fault === null ? [] : `cleanup: ${title}: ${fault}`,
    );
    if (faults.length === 0) return;
    const advice = session.target.guest
      ? 'A worker keeps no undo, so do it by hand.'
      : '`reins clean --pending` sends what is left again.';
    if (!record.ok) this.#parts.files.warnings.add(`Not all was undone. ${advice}`);
    throw new Failure(scenario.at, [...faults, advice].join('\n'));
  }

  /** Throws a `Failure`, at the step that led there, if the page is an error that no step has looked at. */
  leavePage(session: Session): void {
    try {
      session.errorPage.refuseLeaving();
    } catch (error) {
      throw this.#atLastStep(error);
    }
  }

  /** Closing the app would cut off what the last step set off. Throws if nobody saw how that ended. */
  async letFinish(signal: AbortSignal): Promise<void> {
    try {
      for (const session of this.#parts.sessions.all) {
        for (const warning of await session.awaitQuiet('finish', signal))
          this.#parts.files.warnings.add(warning);
        session.strayDialog.refuseEnd();
      }
    } catch (error) {
      throw this.#atLastStep(error);
    }
  }

  #atLastStep(error: unknown): Failure {
    return new Failure(
      [...this.reached].at(-1)?.at ?? this.#parts.scenario.at,
      explainError(error),
    );
  }

  async #explore(step: LocatedStep, goal: string, stage: Stage): Promise<void> {
    const { scenario, record, explorer } = this.#parts;
    const { session, signal, within = [] } = stage;
    const [inner, { failed }] = [{ ...stage, within: [...within, `explore ${goal}`] }, this];
    const attempt = async (value: Step): Promise<StepResult> =>
      (await this.#runStep({ ...step, value }, inner)).result;
    this.reached.add(step);
    const ending = await explorer?.pursue({ scenario, step, session, signal, attempt });
    this.failed = failed;
    const { outcome = 'inconclusive', reason = '', checked = false } = ending ?? {};
    const mask = session.masker.text;
    (record.goals ??= []).push({
      goal: mask(goal),
      line: step.at.line,
      outcome,
      reason: mask(reason),
      checked,
    });
    if (outcome !== 'met') throw new Failure(step.at, `The goal is ${outcome}. ${reason}`);
  }

  async #runStep(
    located: LocatedStep,
    stage: Stage,
  ): Promise<{ result: StepResult; failure?: Failure }> {
    const { value: step, at, groups = [], position } = located;
    const { session, phase, signal, within = [] } = stage;
    const { record, files, evidence, foundElements, worker } = this.#parts;
    const { masker } = session;
    const { action, definition } = openStep(step);
    const interrupt = this.#interrupter(stage);
    if (!step.wait && !definition.nested) await interrupt();

    const watcher = phase === 'steps' ? this.#parts.watcher : undefined;
    if (position !== undefined) await watcher?.beforeStep(position, step, session);
    const index = this.#started++;
    const origin = this.#originOf(at, session);
    const watch = await evidence.watch(session, step, files.folderFor(index, step.name), origin);
    const title = maskedTitle(step, masker);
    await worker.emit({ type: 'stepStarted', sid: record.sid, index, title, position });
    // A listener may pause the run here, between two steps.
    signal.throwIfAborted();
    this.reached.add(located);
    let handlerFailure: Failure | undefined;
    const onUnmet = (): Promise<void> =>
      interrupt().catch((error: unknown) => {
        if (error instanceof Failure) handlerFailure = error;
        throw handlerFailure ? new UserError("An interrupt's steps failed.") : error;
      });
    const started = epochSeconds();
    const visit = foundElements.visit(step, session, phase, () => at);
    const result = await visit.execute({
      signal,
      onAimed: watcher
        ? async (aim) => (await watcher.onAimed(aim)) || ((await watch.onAimed?.(aim)) ?? false)
        : watch.onAimed,
      onUnmet: isInterruptible(step) ? onUnmet : undefined,
    });
    const duration = secondsSince(started);
    if (result.reason !== null && phase === 'signIn')
      result.reason = asSignInFailure(result.reason, definition.isCheck === true);
    if (result.reason !== null) this.failed ??= { step, result, endedAt: epochSeconds() };

    const artifacts = await watch.finish(result);
    const finished: StepRecord = {
      index,
      ...origin,
      action,
      title,
      name: maskedIfAny(step.name, masker),
      from: maskedIfAny(step.from, masker),
      phase,
      groups: [...groups, ...within].map(masker.text),
      position,
      started_at: started,
      duration_s: duration,
      ...resultFields(step, result, masker, record.backend),
      culprit: visit.finish(result, artifacts),
      assertion_results: await this.#assertionRecords(result, artifacts),
      artifacts,
    };
    // An interrupt's steps start later than the step that they interrupt, and end sooner.
    record.steps.splice(record.steps.findLastIndex((one) => one.index < index) + 1, 0, finished);
    await worker.emit({ type: 'stepFinished', sid: record.sid, step: finished });
    if (result.reason === null) return { result };
    return {
      result,
      failure: handlerFailure ?? new Failure(at, `step ${index} (${action}): ${result.reason}`),
    };
  }

  #interrupter(stage: Stage): () => Promise<void> {
    const { session, signal, phase } = stage;
    const { scenario, sessions } = this.#parts;
    const owner = session.target.name === sessions.own?.target.name ? undefined : session.party;
    const entries = scenario.interrupts.filter(
      ({ target }) => phase !== 'interrupt' && target === owner,
    );
    const handlers = entries.map(({ condition, steps }) => ({
      condition: condition.value,
      run: () => this.run(steps, { session, signal, phase: 'interrupt' }),
    }));
    return interrupter(handlers, session, signal);
  }

  /** Their files are added to `artifacts`. */
  async #assertionRecords(
    { assertions }: StepResult,
    artifacts: Artifact[],
  ): Promise<AssertionRecord[]> {
    const { files } = this.#parts;
    const records = [];
    for (const assertion of assertions) {
      records.push(
        await assertionRecord(assertion, files.masker, async (file) => {
          const artifact = await files.attach(file);
          if (artifact) artifacts.push(artifact);
          return artifact;
        }),
      );
    }
    return records;
  }

  #originOf({ file, line }: Location, { target }: Session): { file: string; line: number } {
    return { file: portablePath(target.root, path.resolve(file)), line };
  }
}

async function inWebView(
  host: UiElement,
  at: Location,
  { session, signal }: Stage,
  work: () => Promise<void>,
): Promise<void> {
  await deviceOf(session.app(signal))
    .enterWebView(host)
    .catch((error: unknown) => {
      throw new Failure(at, explainError(error));
    });
  try {
    await work();
  } finally {
    // The steps that clean up are back on the native screen, even after a stop.
    if (!session.ended) await deviceOf(session.app()).enterWebView(undefined);
  }
}

/** Whether an `email` step may come before any further action does. */
function awaitsMail(steps: LocatedStep[], from: number): boolean {
  for (let at = from, step; (step = steps[at]); at++) {
    if (step.value.email) return true;
    if (maySendMail(step.value))
      return Object.values(step.nested ?? {}).some((inner) => awaitsMail(inner, 0));
  }
  return false;
}

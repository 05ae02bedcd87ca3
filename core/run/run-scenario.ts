import path from 'node:path';
import { portablePath } from '../config/files.ts';
import { explainError, UserError } from '../element/errors.ts';
import type { RunEvent } from '../evidence/events.ts';
import type { ScenarioRecord, StepRecord } from '../evidence/manifest.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { Session } from '../session/session.ts';
import { openStep } from '../steps/step.ts';
import type { RunPlan, SessionSource } from './plan.ts';
import { preflight } from './preflight.ts';
import {
  assertionRecord,
  epochSeconds,
  executedYaml,
  hashOf,
  maskedTitle,
  resultFields,
  secondsSince,
} from './records.ts';
import { ScenarioEvidence, slug } from './scenario-evidence.ts';

/** Runs one scenario, from preflight to its record. */
export class ScenarioRun {
  readonly #scenario: Scenario;
  readonly #plan: RunPlan;
  readonly #emit: (event: RunEvent) => Promise<void>;
  readonly #record: ScenarioRecord;
  readonly #evidence: ScenarioEvidence;

  constructor(
    scenario: Scenario,
    position: number,
    plan: RunPlan,
    emit: (event: RunEvent) => Promise<void>,
  ) {
    const { masker, backend } = plan;
    const name = masker.text(scenario.name);
    const file = portablePath(plan.root, path.resolve(scenario.at.file));
    const sid = `${String(position).padStart(2, '0')}-${slug(name) || 'scenario'}`;
    this.#scenario = scenario;
    this.#plan = plan;
    this.#emit = emit;
    this.#evidence = new ScenarioEvidence(sid, backend.name, (stored) =>
      emit({ type: 'evidence', file: stored }),
    );
    this.#record = {
      scenario: name,
      key: masker.text(`${file}::${name}`),
      sid,
      file,
      line: scenario.at.line,
      scenarioHash: '',
      status: 'passed',
      ok: true,
      failure: null,
      failure_line: null,
      skip_reason: null,
      backend: backend.name,
      started_at: epochSeconds(),
      duration_s: 0,
      viewport: null,
      steps: [],
      unreached: [],
      expect_results: [],
      artifacts: [],
    };
  }

  async run(): Promise<ScenarioRecord> {
    const [scenario, record, { masker }] = [this.#scenario, this.#record, this.#plan];
    await this.#emit({
      type: 'scenarioStarted',
      name: record.scenario,
      file: record.file,
      steps: scenario.steps.length,
    });
    if (scenario.skip !== undefined) {
      Object.assign(record, { status: 'skipped', skip_reason: masker.text(scenario.skip) });
    } else if (this.#passesPreflight()) {
      await this.#runInSession();
    }
    record.unreached = scenario.steps
      .slice(record.steps.length)
      .map(({ value, at }) => ({ title: maskedTitle(value, masker), line: at.line }));
    record.scenarioHash = hashOf(executedYaml([scenario], masker));
    record.duration_s = secondsSince(record.started_at);
    await this.#emit({ type: 'scenarioFinished', scenario: record });
    return record;
  }

  #passesPreflight(): boolean {
    const faults = preflight(this.#scenario, this.#plan.backend, this.#plan.bindings);
    const [first, second] = faults;
    const listed = faults.map(({ line, reason }) => (second ? `Line ${line}: ${reason}` : reason));
    if (first) this.#fail(first.line, listed.join('\n'));
    return !first;
  }

  async #runInSession(): Promise<void> {
    const { target, masker, keep, sessions = this.#newSessions() } = this.#plan;
    const overtime = new AbortController();
    const timer = setTimeout(() => {
      const message = `The scenario took more than ${target.scenarioTimeout} s.`;
      overtime.abort(new UserError(message, 'raise run.scenarioTimeout in the config'));
    }, target.scenarioTimeout * 1000);
    const signal = AbortSignal.any([this.#plan.signal, overtime.signal]);

    let session: Session | undefined;
    let stopListening: (() => void) | undefined;
    try {
      signal.throwIfAborted();
      session = await sessions.acquire();
      stopListening = session.listen(this.#evidence.note);
      if (!session.isLaunched) await session.launch(signal);
      await this.#runSteps(session, signal);
      if (this.#record.ok) await this.#judgeExpectations(session, signal);
    } catch (error) {
      this.#fail(this.#scenario.at.line, explainError(error));
    }
    clearTimeout(timer);
    stopListening?.();
    if (!session) return;
    this.#record.viewport = this.#evidence.viewport;
    if (keep !== 'none') this.#record.artifacts.push(await this.#evidence.keepLog(masker));
    await sessions.release(session);
  }

  async #runSteps(session: Session, signal: AbortSignal): Promise<void> {
    const { masker, keep } = this.#plan;
    for (const [index, { value: step, at }] of this.#scenario.steps.entries()) {
      const folder = this.#evidence.folderFor(index, step.name && masker.text(step.name));
      if (index === 0 && keep === 'all') await this.#evidence.keepBefore(session, folder, signal);
      signal.throwIfAborted();
      const title = maskedTitle(step, masker);
      await this.#emit({ type: 'stepStarted', index, title });

      const onAimed =
        keep === 'all' ? this.#evidence.refresherFor(session, folder, signal) : undefined;
      const started = epochSeconds();
      const result = await session.execute(step, { signal, onAimed });
      const duration = secondsSince(started);
      const artifacts = this.#keepsScreen(result.reason)
        ? await this.#evidence.keepScreen(session, folder, this.#plan.signal, result.warnings)
        : [];
      const { action } = openStep(step);
      const record: StepRecord = {
        index,
        file: this.#record.file,
        line: at.line,
        action,
        title,
        started_at: started,
        duration_s: duration,
        ...resultFields(result, masker),
        artifacts,
      };
      this.#record.steps.push(record);
      await this.#emit({ type: 'stepFinished', step: record });
      if (result.reason !== null)
        return this.#fail(at.line, `step ${index} (${action}): ${result.reason}`);
    }
  }

  async #judgeExpectations(session: Session, signal: AbortSignal): Promise<void> {
    const { expect, at } = this.#scenario;
    if (expect.length === 0) return;
    const { reason, assertions } = await session.execute(
      { assert: expect.map(({ value }) => value) },
      { signal },
    );
    const results = assertions.map((result, index) => ({
      ...assertionRecord(result, this.#plan.masker),
      line: expect[index]?.at.line ?? at.line,
    }));
    this.#record.expect_results = results;
    if (this.#keepsScreen(reason)) {
      this.#record.artifacts.push(
        ...(await this.#evidence.keepScreen(session, 'expect', this.#plan.signal, [])),
      );
    }
    const line = results.find(({ ok }) => !ok)?.line ?? expect[0]?.at.line ?? at.line;
    if (reason !== null) this.#fail(line, `expect: ${reason}`);
  }

  #keepsScreen(failure: string | null): boolean {
    return this.#plan.keep === 'all' || (this.#plan.keep === 'failures' && failure !== null);
  }

  #fail(line: number, failure: string): void {
    const masked = this.#plan.masker.text(failure);
    Object.assign(this.#record, {
      status: 'failed',
      ok: false,
      failure: masked,
      failure_line: line,
    });
  }

  #newSessions(): SessionSource {
    return {
      acquire: () => Session.open(this.#plan),
      release: (session) => session.close(),
    };
  }
}

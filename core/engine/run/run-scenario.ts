import path from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { versionName } from '../../project/config/device-settings.ts';
import { portablePath } from '../../base/files.ts';
import { siblingsIn } from '../../project/parties.ts';
import type { Target } from '../../project/target.ts';
import { explainError, UserError } from '../../base/errors.ts';
import { tallied } from '../../base/wording.ts';
import { failureOf, type ScenarioRecord } from '../evidence/manifest.ts';
import { cutText } from '../evidence/masking/cut.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import { allSteps, type Scenario } from '../../language/scenario/scenario.ts';
import type { Session } from '../session/session.ts';
import { addOnsOf } from '../../language/steps/screenless.ts';
import { stepNeeds } from '../../language/steps/step.ts';
import { CapturePolicy } from './capture/capture-policy.ts';
import { Clues, lateness, unnoticedFaults } from './clues.ts';
import { EvidenceFiles } from './capture/evidence-files.ts';
import { asserts, targetFor } from './jobs.ts';
import type { Job, RunPlan, Worker } from './plan.ts';
import { type Fault, preflight } from './preflight.ts';
import {
  epochSeconds,
  executedYaml,
  hashOf,
  maskedIfAny,
  maskedTitle,
  scenarioKey,
  secondsSince,
} from './records.ts';
import { ScenarioEvidence } from './capture/scenario-evidence.ts';
import { FoundElements } from './capture/found-elements.ts';
import { ScenarioSessions } from './scenario-sessions.ts';
import { StepEvidence } from './capture/step-evidence.ts';
import { Failure, type Stage, StepRunner } from './step-runner.ts';
import { addOnsUsedBy } from '../session/add-ons.ts';
import { wasUnreachable } from '../evidence/unreachable.ts';

/** How long cleanup may go on once the scenario has been cancelled or has run out of time. */
const LAST_CLEANUP_MS = 30_000;
const LONGEST_WARNING = 2000;

/** One attempt at a scenario, from preflight to its record. */
export class ScenarioRun {
  /** Preflight failed it, so another attempt would fail alike. */
  wasRefused = false;
  readonly #job: Job;
  readonly #plan: RunPlan;
  readonly #worker: Worker;
  readonly #target: Target;
  readonly #masker: Masker;
  readonly #record: ScenarioRecord;
  readonly #files: EvidenceFiles;
  readonly #pictures: StepEvidence;
  readonly #spanning: ScenarioEvidence;
  readonly #foundElements: FoundElements;
  readonly #steps: StepRunner;
  readonly #clues = new Clues();
  readonly #sessions: ScenarioSessions;

  #firstStatus: number | undefined;

  constructor(job: Job, given: RunPlan, worker: Worker) {
    const { scenario, backend, sid } = job;
    const bindings = given.bindings.also(siblingsIn(scenario, given.target));
    const plan = { ...given, bindings };
    this.#job = job;
    this.#plan = plan;
    this.#worker = worker;
    const target = targetFor(scenario, plan.target);
    this.#target = plan.chaos?.slowed(target, backend.engine) ?? target;
    this.#masker = plan.masker.with(scenario.redact);
    this.#record = blankRecord(job, this.#target, this.#masker, worker);
    this.#files = new EvidenceFiles(sid, backend.name, this.#masker, worker);
    const policy = new CapturePolicy(scenario, this.#target);
    this.#pictures = new StepEvidence(
      this.#files,
      policy,
      target.platform === 'api' ? { ...plan, keep: 'none' } : plan,
    );
    this.#spanning = new ScenarioEvidence(this.#files, policy, worker.remasking.texts);
    this.#foundElements = new FoundElements(plan);
    this.#sessions = new ScenarioSessions({
      job,
      plan,
      target: this.#target,
      bindings,
      masker: this.#masker,
      signIns: worker.signIns,
      note: (event) => {
        if (event.type === 'pageAnswered') this.#firstStatus ??= event.status ?? 0;
        for (const { note } of [this.#spanning, this.#clues]) note(event);
      },
      start: (session, signal) => this.#start(session, signal),
      signIn: (steps, session, signal) =>
        this.#steps.run(steps, { session, phase: 'signIn', signal }),
    });
    this.#steps = new StepRunner({
      scenario,
      sessions: this.#sessions,
      record: this.#record,
      files: this.#files,
      evidence: this.#pictures,
      foundElements: this.#foundElements,
      worker,
      explorer: plan.explorer,
      watcher: plan.watcher,
    });
  }

  async run(): Promise<ScenarioRecord> {
    const [{ scenario }, record, masker] = [this.#job, this.#record, this.#masker];
    const { sid, file, scenario: name } = record;
    await this.#worker.emit({
      type: 'scenarioStarted',
      sid,
      name,
      file,
      steps: scenario.steps.length,
    });
    const skipReason = scenario.skip ?? this.#inapplicability();
    if (skipReason !== scenario.skip) record.inapplicable = true;
    if (skipReason !== undefined)
      Object.assign(record, { status: 'skipped', skip_reason: masker.text(skipReason) });
    else if (this.#passesPreflight()) await this.#runInSession();

    if (wasUnreachable(record, this.#firstStatus)) record.unreachable = true;
    const unjudged = record.expect_results.length > 0 ? [] : scenario.expect;
    record.unreached = [
      ...scenario.setup,
      ...scenario.steps,
      ...unjudged.map((one) => ({ ...one, value: { assert: [one.value] } })),
    ]
      .filter((step) => !this.#steps.reached.has(step))
      .map(({ value, at }) => ({ title: maskedTitle(value, masker), line: at.line }));
    record.warnings = [...this.#files.warnings].map((text) =>
      cutText(masker.text(text), LONGEST_WARNING),
    );
    // Quarantine does not make it another version, so its record of flakes goes on.
    record.scenarioHash = hashOf(executedYaml([{ ...scenario, quarantine: undefined }], masker));
    record.duration_s = secondsSince(record.started_at);
    return record;
  }

  #inapplicability(): string | undefined {
    const [{ engine, version, unmet }, range] = [this.#job.backend, this.#target.browser.version];
    if (unmet?.isExcused) return `not applicable: ${unmet.reason.split(/\.(\s|$)/)[0]}`;
    if (!range || !version) return undefined;
    const threeParts = `${version}.0.0`
      .split('.', 3)
      .map((part) => parseInt(part) || 0)
      .join('.');
    return satisfies(threeParts, range)
      ? undefined
      : `not applicable: ${engine} ${version} is not ${range}`;
  }

  #passesPreflight(): boolean {
    const { scenario, backend } = this.#job;
    const capabilities = backend.capabilitiesFor(this.#target);
    return !this.#refuses(preflight(scenario, this.#target, capabilities, this.#plan));
  }

  #refuses(faults: Fault[]): boolean {
    const { scenario } = this.#job;
    const [first, second] = faults;
    const listed = faults.map(({ at, reason }) => {
      const place = at.file === scenario.at.file ? `Line ${at.line}` : `${at.file}:${at.line}`;
      return second ? `${place}: ${reason}` : reason;
    });
    if (first) this.#fail(new Failure(first.at, listed.join('\n')));
    this.wasRefused = first !== undefined;
    return this.wasRefused;
  }

  async #runInSession(): Promise<void> {
    const [{ scenario }, plan, { scenarioTimeout }] = [this.#job, this.#plan, this.#target];
    const sessions = this.#sessions;
    const overtime = new AbortController();
    const timer = setTimeout(() => {
      overtime.abort(
        new UserError(
          `The scenario took more than ${scenarioTimeout} s.`,
          'raise run.scenarioTimeout in the config',
        ),
      );
    }, scenarioTimeout * 1000);
    const signal = AbortSignal.any([plan.signal, overtime.signal]);

    let stage: Stage | undefined;
    try {
      signal.throwIfAborted();
      if (this.#refuses(await sessions.startSiblings())) return clearTimeout(timer);
      const session = await sessions.begin(signal);
      stage = { session, signal, phase: 'steps' };
      for (const name of addOnsUsedBy([scenario]))
        await (await session.addOn(name)).prepare(scenario, signal);
      await this.#steps.run(scenario.setup, { ...stage, phase: 'setup' });
      await this.#steps.run(scenario.steps, stage, plan.bookmarkOf?.(scenario));
      await plan.watcher?.afterSteps(sessions.current ?? session);
      await this.#steps.expect(scenario.expect, stage);
      await this.#steps.letFinish(signal);
      for (const one of sessions.all) this.#steps.leavePage(one);
    } catch (error) {
      this.#fail(error);
    }
    clearTimeout(timer);
    const last = stage && !signal.aborted && sessions.current;
    if (last) await plan.probe?.beforeCleanup?.(last);
    if (last && !this.#record.ok) await this.#addClues(last, signal);
    for (const one of stage && this.#record.ok ? sessions.all : [])
      for (const fault of await unnoticedFaults(one)) this.#files.warnings.add(fault);
    if (stage && !plan.pauses && (this.#record.ok || !plan.holdsOnFailure))
      await this.#cleanUp(stage);

    sessions.stopListening();
    const session = sessions.own;
    if (!session) return;
    const record = this.#record;
    if (
      session.app().device &&
      (await session.requestLog())?.length === 0 &&
      checksRequests(scenario)
    )
      this.#files.warnings.add(
        'The app reported no request at all. It does so only with the kit in its debug build.',
      );
    record.viewport = this.#pictures.viewport;
    for (const one of plan.signal.aborted ? [] : sessions.all) await one.noticeStored();
    if (plan.keep !== 'none') {
      const kept = await this.#spanning.finish(
        [session, ...sessions.all.slice(1)],
        record.viewport ?? this.#target.browser.viewport,
        !record.ok,
        plan.keep,
      );
      const artifacts = [...kept.artifacts, ...(await this.#foundElements.keep(this.#files))];
      Object.assign(record, { ...kept, artifacts: [...record.artifacts, ...artifacts] });
    }
    await sessions.release();
  }

  async #start(session: Session, signal: AbortSignal): Promise<void> {
    const [{ scenario }, plan] = [this.#job, this.#plan];
    const isOwn = session.party === undefined;
    const info = session.app().device?.info;
    if (info && isOwn) {
      const runtime = info.version && versionName(info.platform, info.version);
      Object.assign(this.#record, {
        device: info.id,
        device_name: info.name,
        device_runtime: runtime || undefined,
      });
    }
    if (plan.keep !== 'none' && isOwn) await this.#spanning.begin(session);
    if (session.isLaunched) return;

    const warnings: string[] = [];
    const stop = session.listen((event) => event.type === 'warning' && warnings.push(event.text));
    const stopWarning = (): void => {
      stop();
      for (const line of tallied(warnings)) this.#files.warnings.add(line);
    };
    try {
      await session.launch(signal).finally(stopWarning);
    } catch (error) {
      if (session.wasReady === false)
        this.#record.artifacts.push(...(await this.#pictures.keepScreen(session, 'launch')));
      throw error;
    }
    if (asserts(scenario, 'golden')) await session.measureLaunch(signal);
    if (isOwn) await plan.onLaunched?.(session);
  }

  async #addClues(session: Session, signal: AbortSignal): Promise<void> {
    const { failed } = this.#steps;
    const looksOn =
      failed &&
      this.#plan.keep !== 'none' &&
      !this.#plan.holdsOnFailure &&
      addOnsOf(failed.step).length === 0;
    const late = looksOn ? await lateness(failed, session, signal) : undefined;
    this.#record.came_after_s = late;
    if (late !== undefined)
      this.#files.warnings.add(`What the step waited for came ${late} s after its timeout.`);
    const { message: end } = session.ended ?? {};
    if (end && !this.#record.failure?.includes(end)) this.#files.warnings.add(end);
    const passed = this.#record.steps.filter(({ ok, phase }) => ok && phase !== 'signIn').length;
    const clues = this.#clues.about(this.#job.scenario, session, passed);
    for (const clue of await clues.catch((error: unknown) => [explainError(error)]))
      this.#files.warnings.add(clue);
  }

  async #cleanUp(stage: Stage): Promise<void> {
    const outcome = this.#record.ok ? 'success' : 'failure';
    const fail = (error: unknown): void => {
      const { file, line, title, reason } = failureOf({ ...this.#record, ...this.#failure(error) });
      const text = `${`${file}:${line}  ${title}`.trimEnd()}\n${reason}`;
      (this.#record.cleanup_failures ??= []).push(this.#masker.text(text));
      this.#fail(error);
    };
    const undo = async (): Promise<void> => {
      for (const session of this.#sessions.all.toReversed())
        await this.#steps.undo(session).catch(fail);
    };
    await undo();
    const lastCall = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const countDown = (): void =>
      void (timer = setTimeout(() => lastCall.abort(stage.signal.reason), LAST_CLEANUP_MS));
    if (stage.signal.aborted) countDown();
    stage.signal.addEventListener('abort', countDown);
    const before = this.#record.steps.length;
    for (const { on, steps } of this.#job.scenario.cleanup) {
      if (on !== 'always' && on !== outcome) continue;
      await this.#steps
        .run(steps, { ...stage, phase: 'cleanup', signal: lastCall.signal })
        .catch(fail);
    }
    if (this.#record.steps.length > before)
      await this.#steps.letFinish(lastCall.signal).catch(fail);
    await undo();
    stage.signal.removeEventListener('abort', countDown);
    clearTimeout(timer);
  }

  /** The first failure is the scenario's. */
  #fail(error: unknown): void {
    if (this.#record.ok)
      Object.assign(this.#record, { status: 'failed', ok: false, ...this.#failure(error) });
  }

  #failure(error: unknown): Pick<ScenarioRecord, 'failure' | 'failure_file' | 'failure_line'> {
    const { file, line } = error instanceof Failure ? error.at : this.#job.scenario.at;
    return {
      failure: this.#masker.text(explainError(error)),
      failure_file: portablePath(this.#target.root, path.resolve(file)),
      failure_line: line,
    };
  }
}

function checksRequests(scenario: Scenario): boolean {
  return allSteps(scenario).some(({ value }) => stepNeeds(value).includes('network'));
}

function blankRecord(
  { scenario, backend, sid, yamlIndex }: Job,
  target: Target,
  masker: Masker,
  worker: Worker,
): ScenarioRecord {
  const { name, at, description, tags, preconditions, network } = scenario;
  const { root, browser } = target;
  const file = portablePath(root, path.resolve(at.file));
  return {
    scenario: masker.text(name),
    key: scenarioKey(scenario, target, masker),
    sid,
    file,
    line: at.line,
    description: maskedIfAny(description, masker),
    tags: tags.map(masker.text),
    preconditions: preconditions && masker.data(preconditions),
    yaml_index: yamlIndex,
    scenarioHash: '',
    status: 'passed',
    ok: true,
    failure: null,
    failure_line: null,
    skip_reason: null,
    worker: worker.index,
    backend: backend.name,
    engine: backend.variant ?? backend.engine,
    device: browser.emulate === 'desktop' ? undefined : browser.emulate,
    started_at: epochSeconds(),
    duration_s: 0,
    viewport: null,
    network_domains: network?.filter?.domains,
    steps: [],
    unreached: [],
    expect_results: [],
    artifacts: [],
  };
}

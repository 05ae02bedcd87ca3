import path from 'node:path';
import { commandRefusal } from '../../project/host-policy.ts';
import { openingValues, type Target } from '../../project/target.ts';
import type { Backend, Dialog, Driver, DriverEvent, Opening } from '../driver.ts';
import { quote } from '../../language/element/describe.ts';
import { credentialWord } from '../../language/element/credential.ts';
import type { Point, Size, UiElement } from '../../language/element/element.ts';
import { explainError, UserError, withoutRemedy } from '../../base/errors.ts';
import { tallied } from '../../base/wording.ts';
import { extentOf } from '../../language/element/geometry.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import type { App, QuietPurpose } from '../../language/steps/app.ts';
import type { Assertion } from '../../language/steps/assertion.ts';
import type {
  SelectorSite,
  StepContext,
  StepDefinition,
  StepReport,
} from '../../language/steps/definition.ts';
import { holdsNow } from '../../language/steps/waiting/judge.ts';
import { Progress } from '../../language/steps/waiting/progress.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import { Screen, type ScreenOptions } from '../../language/steps/waiting/screen.ts';
import {
  openStep,
  type Step,
  stepSelectors,
  stepTimeout,
  stepTitle,
  withNested,
} from '../../language/steps/step.ts';
import { tokensOf } from '../../language/steps/schema/tokens.ts';
import { ADD_ONS, type SessionAddOn } from './add-ons.ts';
import { bindStep, withoutLateKeys } from './bind-step.ts';
import type { Bindings } from './bindings.ts';
import { captureScreen } from './capture.ts';
import { Crashes } from './crashes.ts';
import { ErrorPage } from './error-page.ts';
import { guarded } from './guarded.ts';
import { isAction, LastAction } from './last-action.ts';
import { stepHooks } from './step-hooks.ts';
import { Mailbox } from './mailbox.ts';
import { Obstacles } from './obstacles.ts';
import { projectFiles } from './project-files.ts';
import { ExpectedDialog, extractVars, namingCulprit } from './step-extras.ts';
import { StrayDialog } from './stray-dialog.ts';
import type { Services } from '../../language/steps/services.ts';
import { addedSettingsOf } from '../../project/added-settings.ts';

const READY_TIMEOUT = 10;

export type SessionEvent =
  DriverEvent | { type: 'launched' } | { type: 'tookTurn' } | { type: 'ranCode'; title: string };
type SessionListener = (event: SessionEvent) => void;

/** The target's `access` and the mocks may still hold tokens. */
export interface SessionOptions extends Opening {
  backend: Pick<Backend, 'open'>;
  bindings: Bindings;
  masker: Masker;
  /** For an entry of a scenario's `targets`: its name, and the session whose variables and mail it shares. */
  party?: { name: string; beside: Session };
}

export interface StepOptions extends Pick<ScreenOptions, 'onAimed' | 'onUnmet'> {
  signal?: AbortSignal;
  /** Called before any input goes to the element. The site's selector has its variables filled in. */
  onFound?: (site: SelectorSite, element: UiElement) => Promise<void>;
}

export interface StepResult extends StepReport {
  /** Why it failed, not yet masked. */
  reason: string | null;
  awaited: string[];
  /** How often it looked in vain. */
  polls: number;
  hasTimedOut?: boolean;
  /** Input was sent, and nobody knows whether it arrived. */
  isUncertain?: boolean;
  /** The messages of the dialogs that opened. */
  alerts: string[];
}

interface Running {
  step: Step;
  result: StepResult;
  dialog?: ExpectedDialog;
}

/** One live app, with its variables. It is the only way to act on the app. */
export class Session {
  readonly target: Target;
  readonly masker: Masker;
  readonly crashes = new Crashes();
  readonly errorPage = new ErrorPage();
  readonly strayDialog = new StrayDialog((text) => this.masker.text(text));
  /** Its name in the scenario's `targets`. The run's own target has none. */
  readonly party: string | undefined;
  readonly vars: Map<string, string>;
  readonly mailbox: Mailbox;
  /** What the next step's tokens stand for. */
  bindings: Bindings;
  /** Paths in steps start from its folder. */
  scenarioFile: string;
  /** The run whose folder is kept while an undo is pending. */
  runId: string | undefined;
  isLaunched = false;
  /** Whether the sign that the app is ready came in time. Undefined where there is no such sign. */
  wasReady: boolean | undefined;
  /** The extent of the first screen. `golden` needs it. */
  launchExtent: Size | undefined;
  /** Lets a person answer a dialog that no step caused. The page waits until the promise settles. */
  askAbout: ((dialog: Dialog) => Promise<void> | undefined) | undefined;
  readonly #driver: Driver;
  readonly #obstacles: Obstacles | undefined;
  readonly #listeners: Set<SessionListener>;
  readonly #ended = new AbortController();
  /** Innermost last, as a step may run an interrupt's steps while it waits. */
  readonly #running: Running[] = [];
  readonly #addOns = new Map<string, Promise<SessionAddOn>>();
  #heldDialogs = 0;
  readonly #last = new LastAction();

  private constructor(options: SessionOptions, driver: Driver, listeners: Set<SessionListener>) {
    this.target = options.target;
    this.masker = options.masker;
    this.bindings = options.bindings;
    this.party = options.party?.name;
    this.vars = options.party?.beside.vars ?? new Map<string, string>();
    this.mailbox = options.party?.beside.mailbox ?? new Mailbox(this);
    this.scenarioFile = path.join(options.target.scenariosDirectory, 'flow.yaml');
    this.#driver = driver;
    if (driver.capabilities.has('ios')) this.#obstacles = new Obstacles(options.target.device);
    this.#listeners = listeners;
    this.listen((event) => {
      if (event.type !== 'launched' && event.type !== 'tookTurn' && event.type !== 'ranCode')
        this.crashes.note(event);
      if (event.type === 'exchanged') this.masker.noticeExchange(event.exchange);
      if (event.type === 'console' || event.type === 'socketText') this.masker.notice(event.text);
      if (event.type === 'pageAnswered') this.#notePage(event);
      if (event.type === 'lost') this.#ended.abort(event.error);
      if (event.type === 'dialog') this.#answer(event.dialog);
      if (event.type === 'warning') this.#running.at(-1)?.result.warnings.push(event.text);
    });
  }

  /** A session whose app has not started yet, so that listeners miss nothing. */
  static async open(options: SessionOptions): Promise<Session> {
    const { backend, bindings, masker, target, ...opening } = options;
    bindings
      .secretValues([openingValues(target), target.mailbox, addedSettingsOf(target), options.mocks])
      .forEach((value) => masker.learn(value));
    const { access, ...ofDevice } = bindings.bind(openingValues(target));
    for (const password of [
      access.basicAuth?.password,
      access.proxy?.password,
      access.certificatePassphrase,
    ])
      masker.learn(password ?? '');
    masker.notice([target.vars, access.headers, ofDevice.launch, target.url]);
    const mocks = bindStep({ setMocks: options.mocks ?? [] }, bindings).setMocks;
    const listeners = new Set<SessionListener>();
    const driver = await backend.open(
      {
        ...opening,
        target: { ...target, access, device: { ...target.device, ...ofDevice } },
        mocks,
      },
      (event) => listeners.forEach((listener) => listener(event)),
    );
    return new Session(options, driver, listeners);
  }

  /** Why the app is gone, if it is. */
  get ended(): UserError | undefined {
    return this.#ended.signal.reason as UserError | undefined;
  }

  /** A step is under way. */
  get isRunning(): boolean {
    return this.#running.length > 0;
  }

  /** Input that no step sent, as in an exported test that also uses Playwright's own calls. */
  noteOutsideInput(press: Point | undefined): void {
    this.strayDialog.noteAction();
    this.errorPage.noteSeen();
    this.#last.noteOutside(press);
  }

  listen(listener: SessionListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async launch(signal?: AbortSignal): Promise<void> {
    const { startWhen, idNamespaces } = this.target;
    await this.app(signal).launch(!startWhen && idNamespaces.length === 0);
    this.isLaunched = true;
    this.#emit({ type: 'launched' });
    await this.#awaitReadiness(signal);
  }

  /** Tells listeners that the next steps are its own, and no longer another session's. */
  takeTurn(): void {
    this.#emit({ type: 'tookTurn' });
  }

  /** The driver, for reading the screen and for a person's own input. No call on it hangs. */
  app(signal?: AbortSignal): Driver {
    return this.#guarded(this.#progress(0, signal));
  }

  /** The steps inside it are the caller's to run: its result says which. */
  execute(written: Step, options: StepOptions = {}): Promise<StepResult> {
    return this.#perform(written, options);
  }

  /** One look with no waiting, for a condition that is asked again and again. */
  async holds(condition: Assertion, signal: AbortSignal): Promise<boolean> {
    let holds = false;
    await this.#perform({ assert: [condition] }, { signal }, async (args, context) => {
      holds = await holdsNow((args as Assertion[])[0] ?? condition, context);
    });
    return holds;
  }

  /** Waits until the app is quiet, or the time is up. Gives warnings about what was still open. */
  async awaitQuiet(
    purpose: QuietPurpose,
    signal?: AbortSignal,
    timeout?: number,
  ): Promise<string[]> {
    const { warnings, reason } = await this.#perform(
      { wait: { until: 'settled', timeout } },
      { signal },
      (_args, { screen, progress }) =>
        screen.awaitQuiet(
          purpose,
          progress,
          purpose === 'finish' ? !this.#last.isJudged : undefined,
        ),
    );
    signal?.throwIfAborted();
    if (reason !== null && purpose === 'finish') throw new UserError(reason);
    return warnings;
  }

  /** With `instead`, that runs in place of the step's own behaviour. */
  async #perform(
    written: Step,
    options: StepOptions,
    instead?: StepDefinition['run'],
  ): Promise<StepResult> {
    const result: StepResult = {
      actuations: [],
      assertions: [],
      warnings: [],
      alerts: [],
      awaited: [],
      polls: 0,
      reason: null,
    };
    const running: Running = { step: written, result };
    this.#running.push(running);
    let progress: Progress | undefined;
    try {
      this.bindings.secretValues(written).forEach((value) => this.masker.learn(value));
      const step = bindStep(
        withoutLateKeys(withNested(written, () => [])),
        this.bindings,
        this.vars,
      );
      const { action, args, definition } = openStep(step);
      for (const credential of definition.credentials?.(args) ?? []) this.masker.learn(credential);
      const run = instead ?? definition.run;
      if (!run) throw new UserError(`${action} cannot run here.`);
      if (definition.runsCode) this.#admitCode(written);
      const usualTimeout = Math.max(this.target.timeout, definition.usualTimeout ?? 0);
      progress = this.#progress(
        Math.max(stepTimeout(step) ?? usualTimeout, timeoutFloor()),
        options.signal,
      );
      const context = this.#context(written, step, progress, result, options);
      running.dialog = step.dialog && new ExpectedDialog(step.dialog);
      if (isAction(step)) this.strayDialog.noteAction();

      await run(args, context).catch(async (error: unknown) => {
        // A prompt may have been the cause. Input is never sent twice, so a step that sent some stays failed.
        const mayRetry = result.actuations.length === 0 && context.progress.log.polls > 0;
        if (
          !mayRetry ||
          !(await this.#clearWay(step, context.app, result, true).catch(() => false))
        )
          throw error;
        result.culprit = undefined;
        await run(args, this.#context(written, step, context.progress.renewed(), result, options));
      });
      if (result.assertions.length > 0) this.errorPage.noteSeen();
      await running.dialog?.check(context);
      if (result.actuations.length > 0) this.strayDialog.refuseCancelled();
      await extractVars(step.extract ?? {}, context);
      if (!instead) this.#last.notePassed(step, result);
    } catch (error) {
      result.reason =
        namingCulprit(explainError(error), written, result) + this.#varsBehind(written);
    }
    this.#running.splice(this.#running.indexOf(running), 1);
    result.hasTimedOut = progress?.expired;
    [result.warnings, result.alerts] = [tallied(result.warnings), tallied(result.alerts)];
    return { ...result, awaited: progress?.log.awaited ?? [], polls: progress?.log.polls ?? 0 };
  }

  #admitCode(written: Step): void {
    const refusal = commandRefusal(this.target, openStep(written).action);
    if (refusal) throw refusal;
    this.#emit({ type: 'ranCode', title: this.masker.text(stepTitle(written)) });
  }

  /** Takes a whole snapshot, so it is left to the scenarios that need it. */
  async measureLaunch(signal: AbortSignal): Promise<void> {
    this.launchExtent = extentOf((await this.app(signal).snapshot()).elements);
  }

  /** With those that still wait. Undefined where requests are not logged. It answers even once the app is gone. */
  async requestLog(): Promise<Exchange[] | undefined> {
    return this.#driver.capabilities.has('network') ? this.#driver.exchanges(true) : undefined;
  }

  /** Has the masker learn the credentials in cookies and storage, which no request need have shown. */
  async noticeStored(): Promise<void> {
    // An app that is gone or hangs keeps them to itself.
    for (const { name, value, cookie } of await this.app()
      .storedValues()
      .catch(() => [])) {
      if (cookie) this.masker.noticeCookie(name, value, cookie.isHttpOnly);
      else this.masker.notice(value, name);
    }
  }

  addOn(name: string): Promise<SessionAddOn> {
    const opened =
      this.#addOns.get(name) ??
      ADD_ONS.get(name)?.open(this, (exchange) => {
        this.masker.noticeExchange(exchange);
        this.#driver.logExchange?.(exchange);
      });
    if (!opened) throw new Error(`No feature has added ${name}.`);
    this.#addOns.set(name, opened);
    return opened;
  }

  usedAddOns(): Promise<SessionAddOn[]> {
    return Promise.all(this.#addOns.values());
  }

  async close(): Promise<void> {
    this.#ended.abort(new UserError('The app was closed.'));
    await Promise.all([
      this.#driver.close(),
      ...this.#addOns.values().map(async (addOn) => (await addOn).close()),
    ]);
  }

  /** The ids of `idNamespaces` are only a hint: the first screen need not have one. */
  async #awaitReadiness(signal: AbortSignal | undefined): Promise<void> {
    const { startWhen, idNamespaces, timeout } = this.target;
    const sign =
      startWhen ??
      (idNamespaces.length > 0 && { idMatches: idNamespaces.map((name) => `${name}.*`) });
    if (!sign) return;
    const { reason } = await this.execute(
      { wait: { for: sign, timeout: Math.max(READY_TIMEOUT, startWhen ? timeout : 0) } },
      { signal },
    );
    signal?.throwIfAborted();
    this.wasReady = reason === null;
    this.#last.isLookedAt = this.#last.isJudged = false;
    if (startWhen && reason !== null)
      throw new UserError(
        `The app never got ready: startWhen is ${inlineYaml(startWhen)}.\n${withoutRemedy(reason)}`,
        'an app.startWhen that every first screen has, signed in or not',
      );
  }

  /** Whether something was in the way, and is no longer. */
  async #clearWay(step: Step, app: App, result: StepResult, isUrgent: boolean): Promise<boolean> {
    const cleared = step.handleSystemAlert
      ? undefined
      : await this.#obstacles?.clear(app, isUrgent);
    if (cleared) result.alerts.push(cleared);
    return cleared !== undefined;
  }

  #notePage(event: Extract<DriverEvent, { type: 'pageAnswered' }>): void {
    const isNavigating = this.#running.at(-1)?.step.navigate !== undefined;
    const askedBy = !this.isLaunched ? 'launch' : isNavigating ? 'navigate' : undefined;
    this.errorPage.note(event, askedBy);
    if (askedBy && (event.status ?? 0) >= 400)
      this.#emit({ type: 'warning', text: `${event.url} answered with status ${event.status}.` });
  }

  #answer(dialog: Dialog): void {
    const running = this.#running.at(-1);
    running?.result.alerts.push(dialog.message);
    if (running?.dialog?.takes(dialog)) return;
    const asking = running ? undefined : this.askAbout?.(dialog);
    if (asking) {
      this.#heldDialogs++;
      return void asking.finally(() => this.#heldDialogs--);
    }
    dialog.answer(false);
    const isActing = running !== undefined && isAction(running.step);
    this.strayDialog.note(dialog, isActing || this.#last.name !== undefined);
    this.#emit({
      type: 'warning',
      text: `The page's ${dialog.kind} dialog was dismissed: ${dialog.message}`,
    });
  }

  #confirmHeld({ absent, findsNothing }: Parameters<Services['confirmHeld']>[0]): void {
    this.strayDialog.refuseAbsence(absent);
    if (findsNothing) this.errorPage.refuseAbsence();
    else this.strayDialog.noteChecked();
  }

  /** A report shows the step as written, which does not say what its selectors stood for. */
  #varsBehind(written: Step): string {
    const names = tokensOf(stepSelectors(written)).flatMap(({ namespace, name }) =>
      namespace === 'vars' ? [name] : [],
    );
    const values = new Map([...Object.entries(this.target.vars), ...this.vars]);
    return [...new Set(names)]
      .filter((name) => values.has(name))
      .map((name) => `\n\${vars.${name}} is ${quote(values.get(name) ?? '', this.masker.text)}.`)
      .join('');
  }

  #emit(event: SessionEvent): void {
    this.#listeners.forEach((listener) => listener(event));
  }

  #context(
    written: Step,
    bound: Step,
    progress: Progress,
    report: StepResult,
    options: StepOptions,
  ): StepContext {
    const { masker, target } = this;
    const app = this.#guarded(progress, () => (report.isUncertain = true));
    const screen = new Screen(app, progress, {
      ...stepHooks(written, bound, report, options.onFound),
      onAimed: options.onAimed,
      patience: Math.max(progress.timeout, target.timeout),
      onUnmet: async () => {
        await this.#clearWay(bound, app, report, false);
        await options.onUnmet?.();
      },
      conceal: masker.text,
      onTarget: (element) => {
        report.target = element;
        this.errorPage.noteSeen();
      },
    });
    const context: StepContext = {
      app,
      screen,
      progress,
      report,
      previous: this.#last.name,
      lastTap: this.#last.tap,
      followsAction: !this.#last.isLookedAt,
      services: {
        ...projectFiles(target, this.scenarioFile, () => captureScreen(app, masker, 'png')),
        appUrl: target.url,
        addOn: async (name) => (await this.addOn(name)).forStep(written, context) as never,
        crashOn: (shown) => this.crashes.on(shown),
        confirmHeld: (held) => this.#confirmHeld(held),
        launchExtent: this.launchExtent,
        awaitReadiness: () => this.#awaitReadiness(progress.signal),
        runProgram: async (command) =>
          (await import('./run-program.ts')).runProgram(command, target, masker, progress),
        newMail: () => this.mailbox.newMail(progress.signal),
        takeMail: (mail) => this.mailbox.take(mail),
      },
      setVar: (name, value) => {
        if (credentialWord(name)) masker.learn(value);
        else if (written.eval) masker.notice(value);
        this.vars.set(name, value);
      },
      willType: (field, text) => {
        if (masker.hides(field)) masker.learn(text);
      },
    };
    return context;
  }

  #progress(timeout: number, signal: AbortSignal | undefined): Progress {
    return new Progress(
      timeout,
      AbortSignal.any([this.#ended.signal, ...(signal ? [signal] : [])]),
    );
  }

  #guarded(progress: Progress, onUnacknowledged?: () => void): Driver {
    const [ended, isExcused] = [() => this.ended, () => this.#heldDialogs > 0];
    return guarded(this.#driver, { progress, ended, isExcused, onUnacknowledged });
  }
}

function timeoutFloor(): number {
  return Number(process.env.REINS_MIN_WAIT_TIMEOUT) || 0;
}

import type { Dialog, Driver, Picture } from '../../engine/driver.ts';
import { isWrite } from '../../engine/effect/requests.ts';
import type { PointerInput, UserInput } from '../../engine/user-input.ts';
import { credentialWord } from '../../language/element/credential.ts';
import { blankElement } from '../../language/element/element.ts';
import { resolveOne } from '../../language/element/match.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type { Session } from '../../engine/session/session.ts';
import { focusedElement, readElement } from '../../language/steps/app.ts';
import { SYSTEM_ALERT } from '../../language/steps/device-control.ts';
import { selectorIn } from '../../language/steps/schema/selector-schema.ts';
import { openStep, type Step, stepSelectors } from '../../language/steps/step.ts';
import { asLiteral, secretToken } from '../../language/steps/schema/tokens.ts';
import { Approach } from './input/approach.ts';
import { selectionStep } from './input/field-edit.ts';
import { answerSystemAlert, sendInput } from './send-input.ts';
import { WheelRecorder } from './input/wheel-recorder.ts';
import { type Entry, Journal } from './journal.ts';
import { KeyRecorder } from './input/key-recorder.ts';
import { Locator } from './locate.ts';
import type { Offer } from './offers.ts';
import { PointerRecorder } from './input/pointer-recorder.ts';
import {
  inputSubject,
  prepareInput,
  type RecordingContext,
  subjectOf,
} from './recording-context.ts';
import type { SecretStore } from '../../services/studio/secret-store.ts';
import { type RecordingSink, StepWriter } from './step-writer.ts';
import { Suggestions } from './suggestions.ts';
import { switchTo } from './input/tab-steps.ts';

/** An alert that comes later than this came by itself, and a replay need not wait for it. */
const ALERT_FOLLOWS_MS = 2000;
const PROMPT_SECONDS = 10;
const REQUEST_FOLLOWS_MS = 400;

/**
 * Passes a person's input on to the app, and writes the steps that would do the same. It looks at
 * the screen before each input is sent, so a page can neither outrun it nor forge a step.
 */
export class Recorder {
  readonly #session: Session;
  readonly #context: RecordingContext;
  readonly #pointer: PointerRecorder;
  readonly #keys: KeyRecorder;
  readonly #wheel: WheelRecorder;
  readonly #isInWindow: boolean;
  /** The press on text that is under way, with how many steps there were before it. */
  #onText: { from: number; clicks: number } | undefined;
  readonly #stopListening: () => void;
  /** The tab that a replay of the steps so far would be in. */
  #replayTab: Promise<number | undefined>;
  #lastInput = -Infinity;
  #lastWrite = -Infinity;
  #lastDialog = { at: -Infinity, message: '' };

  /** `app` stands in for the session's own where the input comes from a real window. */
  constructor(
    session: Session,
    secrets: SecretStore,
    sink: RecordingSink,
    {
      app: observed,
      picture = () => undefined,
    }: { app?: Driver; picture?: () => Picture | undefined } = {},
  ) {
    const app = observed ?? session.app();
    this.#isInWindow = observed !== undefined;
    const locator = new Locator(app, secrets.conceal);
    const approach = new Approach(app, locator, secrets);
    const readsAhead = !observed && !app.device;
    const journal = new Journal(session, {
      readsAhead,
      hovered: approach.hovers.revealed,
      picture,
    });
    const suggestions = new Suggestions(
      session.app(),
      new Locator(session.app(), secrets.conceal),
      secrets,
    );
    this.#session = session;
    this.#context = {
      app,
      masker: session.masker,
      secrets,
      steps: new StepWriter(sink, journal),
      journal,
      timeout: session.target.timeout,
      approach,
      locator,
      suggestions,
    };
    this.#pointer = new PointerRecorder(this.#context);
    this.#keys = new KeyRecorder(this.#context);
    this.#wheel = new WheelRecorder(this.#context);
    approach.hovers.onMove = () => journal.noteMove();
    journal.onReading = (scene) => this.#pointer.reconsider(scene);
    journal.watch();
    // An app that is lost says so itself.
    this.#replayTab = this.#currentTab().catch(() => undefined);
    this.#stopListening = session.listen((event) => {
      if (event.type === 'dialog')
        this.#lastDialog = { at: performance.now(), message: event.dialog.message };
      if (event.type === 'downloaded') suggestions.noteDownload(event.name);
      if (event.type === 'tabOpened' || event.type === 'tabClosed') journal.noteTabs();
      if (event.type === 'requestSent') this.#pointer.writeUnnoticed(REQUEST_FOLLOWS_MS);
      if (event.type !== 'request') return;
      if (isWrite(event.method)) this.#lastWrite = performance.now();
      journal.noteAnswer();
      approach.hovers.noteResponse(event.durationMs);
      suggestions.noteRequest(event);
    });
  }

  /** A page may time the two clicks itself, so nothing should be asked of it between them. */
  get isAmidDoubleClick(): boolean {
    return this.#pointer.isAmidDoubleClick;
  }

  /**
   * One input at a time: the caller awaits each before it sends the next. `isFirstOfTwo` is for a
   * release whose second click is waiting already.
   */
  async handle(input: UserInput, isFirstOfTwo = false): Promise<void> {
    const { approach, journal } = this.#context;
    const phase = input.kind === 'pointer' ? input.phase : undefined;
    if (input.kind === 'pointer' && phase === 'move')
      return input.button ? this.#pointer.move(input) : approach.hovers.move(input);
    if (input.kind === 'pointer' && this.isAmidDoubleClick)
      return this.#pointer.down(input, undefined, false);
    if (input.kind === 'pointer' && isFirstOfTwo && (await this.#pointer.upAtOnce(input))) return;
    if (phase !== 'up') journal.noteInput();
    await this.#record(input);
    if (phase === 'up') await journal.readAtOnce();
    if (phase !== 'down') journal.watch();
  }

  async #record(input: UserInput): Promise<void> {
    const { app, approach, steps } = this.#context;
    if (input.kind !== 'wheel') this.#lastInput = performance.now();
    if (input.kind === 'pointer')
      return input.phase === 'up' ? this.#release(input) : this.#press(input);
    if (input.kind === 'wheel') return this.#wheel.turn(input);
    approach.hovers.noteOtherInput();
    if (input.kind === 'switchTab') {
      this.seal();
      approach.reset();
      this.#context.journal.noteBefore(await app.snapshot({ detail: true }), true);
      return sendInput(app, input);
    }
    await this.#followTab();
    this.#pointer.noteOtherInput();
    if ('text' in input || input.kind === 'press') return this.#keys.key(input);

    this.#keys.leave();
    if (input.kind === 'drop') {
      // A label stands for its hidden input in a click, but not in a drop.
      const [meant] = await app.pick(input.point, 'look');
      const isInput = (await readElement(app, meant))?.attributes.type === 'file';
      const ref = isInput ? (await app.pointedAt(input.point))?.ref : meant;
      const subject = await inputSubject(ref, this.#context);
      await sendInput(app, input);
      return subject?.write({
        upload: { sel: subject.selector, files: asLiteral(input.names), drop: true },
      });
    }
    if (input.kind === 'choose') return this.#choose(input.ref, input.positions);
    if (input.kind === 'setValue') {
      const subject = await inputSubject(input.ref, this.#context);
      await sendInput(app, input);
      return subject?.write(
        { fill: { into: subject.selector, text: input.value } },
        { tag: `set ${input.ref}` },
      );
    }
    // A window tells of its own buttons only once the next page is there, which is not the last step's work.
    if (!this.#isInWindow) await prepareInput(this.#context);
    await sendInput(app, input);
    if (input.kind === 'closeTab') this.#replayTab = Promise.resolve(await this.#currentTab());
    steps.append(this.#stepFor(input));
  }

  /** The page's dialog has been answered. It belongs to the step that was written last. */
  noteDialog(kind: Dialog['kind'], accept: boolean, text: string): void {
    const { steps } = this.#context;
    const lastCause = Math.max(this.#lastInput, this.#lastWrite);
    if (kind === 'alert' && this.#lastDialog.at - lastCause > ALERT_FOLLOWS_MS) return;
    this.#pointer.writeUnnoticed();
    const { last } = steps;
    if (!last || last.dialog) {
      const outcome = 'A replay will dismiss it, as a step answers only one.';
      return accept && kind !== 'alert'
        ? steps.warn(`That ${kind} dialog has no step of its own. ${outcome}`)
        : undefined;
    }
    this.#keys.endEdit();
    const typed = kind === 'prompt' && accept ? { text: this.#phraseAnswer(text) } : {};
    steps.amend({ ...last, dialog: { accept: accept || kind === 'alert', ...typed } });
  }

  /** Files were chosen in the page's chooser. `names` are their paths as a scenario gives them. */
  async noteUpload(names: string[]): Promise<void> {
    const { app, steps } = this.#context;
    const files = asLiteral(names);
    this.#pointer.writeUnnoticed();
    const tap = steps.last?.tap;
    this.#context.journal.watch();
    if (tap) return steps.amend({ upload: { sel: selectorIn(tap), files } });
    const subject = await inputSubject((await focusedElement(app))?.ref, this.#context);
    if (!subject)
      return steps.warn('No tap opened that file chooser, so the upload was not recorded.');
    const step = { upload: { sel: subject.selector, files } };
    if (steps.last?.press) steps.amend(step);
    else subject.write(step);
  }

  /** Assertions on what the last step changed. */
  suggest(): Promise<Offer[]> {
    return this.#context.suggestions.offers();
  }

  /** Writes a step that the user chose from a menu, after whatever brings its element on screen. */
  async add(step: Step): Promise<void> {
    const { app, steps, locator, suggestions, journal } = this.#context;
    this.seal();
    if (!openStep(step).definition.isCheck)
      journal.noteBefore(await app.snapshot({ detail: true }), true);
    await this.#followTab();
    suggestions.noteTaken(step);
    const selector = stepSelectors(step)[0]?.selector;
    const found =
      selector && resolveOne(new ElementTree(await app.snapshot({ only: [selector] })), selector);
    const located =
      found?.outcome === 'found' ? await locator.locate(found.element.ref) : undefined;
    const mustBeInView = step.assert?.some((entry) => 'visible' in entry);
    const subject = await subjectOf(located, this.#context, { mustBeInView });
    if (subject) subject.write(step, { isAside: true });
    else steps.append(step, { isAside: true });
  }

  /** Makes the steps so far final, for when someone else is about to change them. */
  seal(): void {
    this.#keys.leave();
    this.#context.steps.close();
  }

  /** Gives what it knows of each step that it wrote. */
  async stop(): Promise<Entry[]> {
    const { journal, approach, steps } = this.#context;
    journal.noteInput();
    // An app that is lost says so itself.
    await this.#keys.finish().catch(() => this.#keys.leave());
    const snapshot = await this.#session
      .app()
      .snapshot({ detail: true })
      .catch(() => undefined);
    const last = snapshot ? await approach.leftOver(new ElementTree(snapshot)) : [];
    if (snapshot && last.length > 0) journal.noteBefore(snapshot, true);
    for (const step of last) steps.append(step, { isAside: true });
    steps.close();
    this.#stopListening();
    await journal.finish();
    return journal.entries;
  }

  #stepFor(input: UserInput): Step {
    const { secrets } = this.#context;
    if (input.kind === 'navigate')
      return {
        navigate: secrets.phraseGiven(relativeToApp(input.address, this.#session.target.url)),
      };
    if (input.kind === 'openUrl') return { openUrl: secrets.phraseGiven(input.address) };
    if (input.kind === 'setOrientation') return { setOrientation: input.orientation };
    return input.kind === 'pressButton' ? { pressButton: input.button } : { [input.kind]: {} };
  }

  #phraseAnswer(text: string): string {
    const { secrets, masker } = this.#context;
    const label = credentialWord(this.#lastDialog.message);
    if (!label || text === '') return secrets.phrase(text);
    masker.learn(text);
    return secretToken(secrets.nameFor(text, { ...blankElement('', null), label }).name);
  }

  async #currentTab(): Promise<number | undefined> {
    const { app } = this.#context;
    return app.capabilities.has('tabs')
      ? (await app.tabs()).find(({ isCurrent }) => isCurrent)?.id
      : undefined;
  }

  /** A tab that the user only looks at needs no step, so the switch is written with the first input there. */
  async #followTab(): Promise<void> {
    const { app, steps, secrets } = this.#context;
    const replayTab = await this.#replayTab;
    const tabs = replayTab === undefined ? [] : await app.tabs();
    const current = tabs.find(({ isCurrent }) => isCurrent);
    if (!current || current.id === replayTab) return;
    this.#keys.leave();
    this.#pointer.writeUnnoticed();
    steps.append(switchTo(current, tabs, secrets), { isAside: true });
    this.#replayTab = Promise.resolve(current.id);
  }

  async #press(input: PointerInput): Promise<void> {
    const { app, approach, steps } = this.#context;
    await this.#followTab();
    // A press may come with no move before it, and its place may reveal what is pressed.
    await approach.hovers.move({ kind: 'pointer', phase: 'move', point: input.point });
    const [[ref], pointed] = await Promise.all([
      app.pick(input.point, 'grab'),
      app.pointedAt(input.point),
    ]);
    const isOnText = pointed?.cursor === 'text' && input.button !== 'right' && !app.device;
    const isCaretMove = this.#keys.takesClickOn(ref) && input.button !== 'right';
    const staysInEditor = isOnText && (await this.#keys.staysInEditor(ref));
    const endsEdit =
      !isCaretMove && (staysInEditor ? this.#keys.endEdit() : await this.#keys.finish());
    this.#onText = isOnText ? { from: steps.count, clicks: input.clicks ?? 1 } : undefined;
    await (isCaretMove ? app.pointer([input]) : this.#pointer.down(input, ref, endsEdit));
  }

  async #release(input: PointerInput): Promise<void> {
    await this.#pointer.up(input);
    if (this.#onText) await this.#keys.notePress(this.#onText.from, this.#onText.clicks);
  }

  async #choose(ref: string, positions: number[]): Promise<void> {
    const { app, secrets, steps } = this.#context;
    if (ref === SYSTEM_ALERT) {
      const label = await answerSystemAlert(app, positions);
      return steps.append({
        handleSystemAlert: { sel: { label: asLiteral(label) }, timeout: PROMPT_SECONDS },
      });
    }
    const subject = await inputSubject(ref, this.#context);
    // Read first, as choosing may take the list off the screen.
    const { options } = await app.optionsOf(ref);
    await app.chooseOptions(ref, positions);
    const chosen = options.map((option, at) => ({ ...option, selected: positions.includes(at) }));
    subject?.write(selectionStep(subject.selector, chosen, secrets), { tag: `choose ${ref}` });
  }
}

/** An address inside the app is written without its host, so that the flow runs on any deployment. */
export function relativeToApp(address: string, appUrl: string): string {
  const url = new URL(address, appUrl);
  const isInside = url.origin === new URL(appUrl).origin && !url.pathname.startsWith('//');
  return isInside ? url.pathname + url.search + url.hash : url.href;
}

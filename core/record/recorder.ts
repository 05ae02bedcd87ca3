import { resolveOne } from '../element/match.ts';
import { ElementTree } from '../element/tree.ts';
import type { Session } from '../session/session.ts';
import { type Step, stepSelectors } from '../steps/step.ts';
import { Approach } from './approach.ts';
import { selectionStep } from './field-edit.ts';
import { type PointerInput, sendInput, type UserInput } from './input.ts';
import { KeyRecorder } from './key-recorder.ts';
import { Locator } from './locate.ts';
import { PointerRecorder } from './pointer-recorder.ts';
import { type RecordingContext, subjectOf, writeFor } from './recording-context.ts';
import type { SecretStore } from './secret-store.ts';
import { type RecordingSink, StepWriter } from './step-writer.ts';

/**
 * Passes a person's input on to the app, and writes the steps that would do the same. It looks at
 * the screen before each input is sent, so a page can neither outrun it nor forge a step.
 */
export class Recorder {
  readonly #session: Session;
  readonly #context: RecordingContext;
  readonly #pointer: PointerRecorder;
  readonly #keys: KeyRecorder;
  readonly #stopListening: () => void;

  constructor(session: Session, secrets: SecretStore, sink: RecordingSink) {
    const app = session.app();
    const locator = new Locator(app, secrets.conceal);
    const approach = new Approach(app, locator);
    this.#session = session;
    this.#context = {
      app,
      masker: session.masker,
      secrets,
      steps: new StepWriter(sink),
      approach,
      locator,
    };
    this.#pointer = new PointerRecorder(this.#context);
    this.#keys = new KeyRecorder(this.#context);
    this.#stopListening = session.listen((event) => {
      if (event.type === 'request') approach.noteResponse();
    });
  }

  /** One input at a time: the caller awaits each before it sends the next. */
  async handle(input: UserInput): Promise<void> {
    const { app, approach, steps, secrets } = this.#context;
    if (input.kind === 'pointer') return this.#handlePointer(input);
    if (input.kind === 'wheel') return approach.wheel(input.point, input.by);
    approach.noteOtherInput();
    if ('text' in input || input.kind === 'press') return this.#keys.key(input);

    this.#keys.endEdit();
    if (input.kind === 'choose') return this.#choose(input.ref, input.positions);
    await sendInput(app, input);
    approach.reset();
    if (input.kind === 'navigate')
      steps.append({
        navigate: secrets.phrase(relativeToApp(input.address, this.#session.target.url)),
      });
    else steps.append({ [input.kind]: {} });
  }

  /** Writes a step that the user chose from a menu, after whatever brings its element on screen. */
  async add(step: Step): Promise<void> {
    const { app, steps } = this.#context;
    this.seal();
    const selector = stepSelectors(step)[0]?.selector;
    const found =
      selector && resolveOne(new ElementTree(await app.snapshot({ only: [selector] })), selector);
    const located =
      found?.outcome === 'found'
        ? await this.#context.locator.locate(found.element.ref)
        : undefined;
    const mustBeInView = step.assert?.some((entry) => 'visible' in entry);
    const subject = await subjectOf(located, this.#context, mustBeInView);
    if (subject) writeFor(subject, step, this.#context);
    else steps.append(step);
  }

  /** Makes the steps so far final, for when someone else is about to change them. */
  seal(): void {
    this.#keys.endEdit();
    this.#context.steps.seal();
  }

  stop(): void {
    this.seal();
    this.#stopListening();
  }

  async #handlePointer(input: PointerInput): Promise<void> {
    const { app, approach } = this.#context;
    if (input.phase === 'up') return this.#pointer.up(input);
    if (input.phase === 'move') return input.button ? app.pointer([input]) : approach.move(input);
    // A press may come with no move before it, and its place may reveal what is pressed.
    await approach.move({ kind: 'pointer', phase: 'move', point: input.point });
    const [ref] = await app.pick(input.point);
    if (this.#keys.takesClickOn(ref)) return app.pointer([input]);
    this.#keys.endEdit();
    await this.#pointer.down(input, ref);
  }

  async #choose(ref: string, positions: number[]): Promise<void> {
    const { app, secrets } = this.#context;
    const subject = await subjectOf(await this.#context.locator.locate(ref), this.#context);
    // Read first, as choosing may take the list off the screen.
    const { options } = await app.optionsOf(ref);
    await app.chooseOptions(ref, positions);
    const chosen = options.map((option, at) => ({ ...option, selected: positions.includes(at) }));
    if (subject)
      writeFor(
        subject,
        selectionStep(subject.selector, chosen, secrets),
        this.#context,
        `choose ${ref}`,
      );
  }
}

/** An address inside the app is written without its host, so that the flow runs on any deployment. */
export function relativeToApp(address: string, appUrl: string): string {
  const url = new URL(address, appUrl);
  const isInside = url.origin === new URL(appUrl).origin && !url.pathname.startsWith('//');
  return isInside ? url.pathname + url.search + url.hash : url.href;
}

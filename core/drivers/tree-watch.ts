// Quiet and receipts for an app of which only the tree can be seen.
import type { Snapshot, UiElement } from '../language/element/element.ts';
import { holdsPoint } from '../language/element/geometry.ts';
import { findAll } from '../language/element/match.ts';
import { ElementTree } from '../language/element/tree.ts';
import type { Activity, InputAim, QuietPurpose } from '../language/steps/app.ts';
import { needsAnswer, Patience, SPINNER } from './patience.ts';

interface Source {
  read(): Promise<Snapshot>;
  /** The last reading, unless it is stale. */
  recent(): Promise<Snapshot>;
  /** How long the screen must stay the same. An app takes a moment to show what input has done. */
  stillMs: number;
  /** Those that the app has sent, and that have no answer yet. */
  requests?(): string[];
}

const contentOf = ({ elements }: Snapshot): string =>
  JSON.stringify(
    elements.map(({ label, value, entered, traits, frame }) => [
      label,
      value,
      entered,
      traits,
      frame,
    ]),
  );

const isSpinner = ({ role, traits, frame: [, , width, height] }: UiElement): boolean =>
  // Android calls a spinner a progress bar too, but a bar that shows a level is long.
  traits[0] === 'activityIndicator' || (role === 'progressbar' && width < height * 2);

export class TreeWatch {
  readonly #source: Source;
  readonly #patience = new Patience();
  #shown: { content: string; since: number } | undefined;
  /** The requests that were open before the last input, and the first write since. */
  #input: { before: string[]; write?: string } | undefined;
  #beforeText: string | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  noteInput(): void {
    this.#shown = undefined;
    this.#input = { before: this.#source.requests?.() ?? [] };
    this.#patience.restart();
  }

  async activity(purpose: QuietPurpose, patience: number): Promise<Activity> {
    const screen = await this.#source.read();
    const [content, now] = [contentOf(screen), performance.now()];
    if (this.#shown?.content !== content) this.#shown = { content, since: now };
    const showsSpinner = screen.elements.some(isSpinner);
    if (!showsSpinner) this.#patience.expectAgain(SPINNER);
    const [requests, input] = [this.#source.requests?.() ?? [], this.#input];
    if (input)
      input.write ??= requests.find((one) => needsAnswer(one) && !input.before.includes(one));
    const signs = [
      ...requests,
      ...(purpose === 'judge' && showsSpinner ? [SPINNER] : []),
      ...(now - this.#shown.since < this.#source.stillMs ? ['The change of the screen'] : []),
    ];
    const unanswered = requests.find((one) => one === input?.write);
    return { ...this.#patience.sift(signs, patience), unanswered };
  }

  /** A touch cannot be held back once it is sent, so the last reading has the say. */
  async expectInput({ selector, point, input }: InputAim): Promise<boolean> {
    const matches = findAll(new ElementTree(await this.#source.recent()), selector);
    return matches.some(({ frame }) => input === 'direct' || holdsPoint(frame, point));
  }

  async expectText(): Promise<void> {
    const screen = await this.#source.recent();
    // A password field may show nothing of what it holds.
    const isBlind = screen.elements.some(
      ({ focused, traits }) => focused && traits.includes('secureTextField'),
    );
    this.#beforeText = isBlind ? undefined : contentOf(screen);
  }

  async isTextTaken(): Promise<boolean> {
    return (
      this.#beforeText === undefined || this.#beforeText !== contentOf(await this.#source.read())
    );
  }
}

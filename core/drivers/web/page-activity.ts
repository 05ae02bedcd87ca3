// Whether a page is quiet: what its requests, its scripts and its screen are still busy with.
import { setTimeout as delay } from 'node:timers/promises';
import type { DocumentWork } from '../../../native/page/rest.ts';
import { DEBOUNCE_MS, LONGEST_PAUSE_MS } from '../../../native/page/work-channel.ts';
import type { Activity, QuietPurpose } from '../../language/steps/app.ts';
import { Patience, SPINNER } from '../patience.ts';
import type { AwaitedMessages } from './traffic/awaited-messages.ts';
import type { OpenRequests } from './traffic/open-requests.ts';
import type { Tab } from './tab.ts';

/** A page whose script runs for longer is asked again. An iframe may take two seconds. */
const ANSWER_MS = 3000;

/** The longest timer that is waited for, and the seconds for what only a page's load set off. */
const LIMITS: Record<QuietPurpose, { timerMs: number; loadSeconds: number }> = {
  judge: { timerMs: LONGEST_PAUSE_MS, loadSeconds: Infinity },
  finish: { timerMs: DEBOUNCE_MS, loadSeconds: 1 },
  draw: { timerMs: 100, loadSeconds: 3 },
  start: { timerMs: 100, loadSeconds: 3 },
  scroll: { timerMs: DEBOUNCE_MS / 2, loadSeconds: 3 },
};

async function hasHadInput(reader: Tab['reader']): Promise<boolean> {
  const work = await Promise.race([reader.work(), delay(ANSWER_MS, undefined, { ref: false })]);
  return work?.some(({ hadInput }) => hadInput) ?? true;
}

export class PageActivity {
  readonly #requests: OpenRequests;
  readonly #messages: AwaitedMessages;
  readonly #patience = new Patience();
  readonly #motion = new Patience();
  /** The refs of the alerts and toasts that showed before the answer. They only say that the app is busy. */
  readonly #early = new Set<string>();

  constructor(requests: OpenRequests, messages: AwaitedMessages) {
    this.#messages = messages;
    this.#requests = requests;
  }

  noteInput(kind: 'action' | 'load'): void {
    this.#requests.noteInput(kind);
    this.#messages.noteInput(kind);
    this.#patience.restart();
    this.#motion.restart();
    this.#early.clear();
  }

  async of({ reader }: Tab, purpose: QuietPurpose, patience: number): Promise<Activity> {
    const requests = this.#requests;
    if (purpose === 'start' && !requests.isNavigating && (await hasHadInput(reader)))
      return { open: [], overdue: [] };
    const loadPatience = Math.min(LIMITS[purpose].loadSeconds, patience);
    // While another page is on its way, this one answers nothing.
    const first = requests.activity({ patience, loadPatience, bodies: [] });
    if (first.open.length > 0 && (purpose !== 'judge' || requests.isNavigating)) return first;

    const changes = requests.changes + this.#messages.changes;
    // Before the page is read, so that it has drawn a message that ends the wait.
    const messages = this.#messages.activity(purpose, patience);
    const work = await Promise.race([reader.work(), delay(ANSWER_MS, undefined, { ref: false })]);
    const bodies = work?.flatMap((document) => document.bodies) ?? [];
    const second = requests.activity({ patience, loadPatience, bodies });
    const signs = [
      ...(work?.flatMap((document) => this.#signsOf(document, purpose, loadPatience)) ?? []),
      ...(work ? [] : ["The page's script"]),
      ...(requests.changes + this.#messages.changes === changes ? [] : ['The traffic of the page']),
    ];
    if (work?.every(({ showsSpinner }) => !showsSpinner)) this.#patience.expectAgain(SPINNER);
    const own = this.#patience.sift(signs, patience);
    // One that starts again and again is decoration.
    const motions = (purpose === 'judge' && work ? work : []).flatMap(
      ({ isAnimating, isDrawing }) => [
        ...(isAnimating ? ['An animation'] : []),
        ...(isDrawing ? ['A drawing script'] : []),
      ],
    );
    const motion = this.#motion.sift(motions, LONGEST_PAUSE_MS / 1000);
    const open = [...second.open, ...messages.open, ...own.open, ...motion.open];
    // Only the page knows, at the very moment of the reading, whether it has had its answers.
    const asked = work?.flatMap((document) => [...document.requests, ...document.bodies]);
    if (asked?.some((url) => requests.holdsUp(url)))
      for (const { alerts, notices } of work ?? [])
        for (const ref of [...alerts, ...notices]) this.#early.add(ref);
    // While the page is busy, a toast may only say so.
    const raised = work?.flatMap(({ alerts, notices }) => [
      ...alerts,
      ...(open.length > 0 ? [] : notices),
    ]);
    return {
      open,
      overdue: [...first.overdue, ...second.overdue, ...messages.overdue, ...own.overdue],
      raised: second.open.length > 0 ? undefined : raised?.filter((ref) => !this.#early.has(ref)),
      unanswered: second.unanswered,
      cutOff: second.cutOff,
      retried: work?.find(({ retried }) => retried)?.retried ?? undefined,
    };
  }

  #signsOf(work: DocumentWork, purpose: QuietPurpose, loadPatience: number): string[] {
    const isJudged = purpose === 'judge';
    const timer = purpose === 'finish' || purpose === 'scroll' ? work.timerSinceInput : work.timer;
    const isBooting = isJudged && work.isBare && !work.hadInput;
    const longestTimer = isBooting ? loadPatience * 1000 : LIMITS[purpose].timerMs;
    const signs: [shows: boolean, name: string][] = [
      [work.loadingMs !== null && work.loadingMs < loadPatience * 1000, 'The load of the page'],
      [timer !== null && timer <= longestTimer, 'A timer of the page'],
      [isJudged && work.showsSpinner, SPINNER],
    ];
    // The page knows of a request a moment before the browser reports it, and until it has the answer.
    const unreported = work.requests.filter(
      (url) =>
        (/^https?:/.test(url) && !this.#requests.knows(url)) || (isJudged && /^wss?:/.test(url)),
    );
    return [...signs.flatMap(([shows, name]) => (shows ? [name] : [])), ...unreported];
  }
}

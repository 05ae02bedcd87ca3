import { EventPublisher } from '@orpc/server';
import { messageOf, UserError } from '../../base/errors.ts';
import {
  type Fault,
  initialState,
  type Prompt,
  type StudioEvent,
  type StudioState,
} from './calls/state.ts';

const EVENTS_BUFFERED = 10_000;

export interface Answer {
  answer: string;
  values?: Record<string, string>;
  files?: File[];
}

export function faultOf(error: unknown): Fault {
  const [message = '', remedy] = messageOf(error).split('\nTry: ');
  return { message, remedy: (error instanceof UserError ? error.remedy : undefined) ?? remedy };
}

/** What the Studio's windows show, and the stream that keeps them up to date. */
export class Store {
  state: StudioState;
  readonly #events = new EventPublisher<{ event: StudioEvent }>({
    maxBufferedEvents: EVENTS_BUFFERED,
  });
  #answer: ((answer: Answer) => void) | undefined;

  constructor(host: StudioState['host']) {
    this.state = initialState(host);
  }

  set(wanted: Partial<StudioState>): void {
    const changes = Object.entries(wanted).filter(
      ([key, value]) =>
        JSON.stringify(value) !== JSON.stringify(this.state[key as keyof StudioState]),
    );
    if (changes.length === 0) return;
    const state = Object.fromEntries(changes);
    this.state = { ...this.state, ...state };
    this.emit({ type: 'state', state });
  }

  emit(event: StudioEvent): void {
    this.#events.publish('event', event);
  }

  inform(message: string): void {
    this.emit({ type: 'notice', tone: 'info', fault: { message } });
  }

  /** For work that nobody awaits. */
  readonly report = (error: unknown): void => {
    this.emit({ type: 'notice', tone: 'error', fault: faultOf(error) });
  };

  async *subscribe(signal: AbortSignal | undefined): AsyncGenerator<StudioEvent> {
    const later = this.#events.subscribe('event', { signal });
    yield { type: 'state', state: this.state };
    yield* later;
  }

  /** A question that is still open is cancelled by the next. */
  ask(prompt: Prompt): Promise<Answer> {
    this.answer({ answer: 'cancel' });
    this.set({ prompt });
    return new Promise((resolve) => (this.#answer = resolve));
  }

  answer(answer: Answer): void {
    this.#answer?.(answer);
    this.#answer = undefined;
    this.set({ prompt: null });
  }
}

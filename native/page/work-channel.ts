// How the agent asks the page's own world what it waits for. Both worlds share `visualViewport`,
// and `document.open` leaves its listeners alone.
export const ASK = 'reins:ask';
export const TELL = 'reins:tell';

/** A page that waits longer between two things is taken to be done with the first. */
export const LONGEST_PAUSE_MS = 1500;

/** The longest timer that the end of a scenario waits for. A longer one that typing set counts as this. */
export const DEBOUNCE_MS = 1000;

/** What the page's scripts wait for. */
export interface Work {
  /** The addresses whose answers have not reached the script that asked. */
  requests: string[];
  /** The addresses whose whole bodies are being read. */
  bodies: string[];
  /** The shortest delay among the timers that do not repeat: all of them, and those since an input. */
  timer: number | null;
  timerSinceInput: number | null;
  /** An address that keeps giving a server error, and that a timer is about to ask for again. */
  retried: string | null;
  /** A script that is no loop has asked for the next frame. */
  isDrawing: boolean;
  hadInput: boolean;
  /** Some script is due within a frame or two, whether or not it repeats. */
  isTicking: boolean;
}

import type { Point } from '../element/element.ts';
import type { KeyAction, PointerAction } from '../steps/app.ts';

/** `time` is in milliseconds on the clock of whoever saw the event. */
export type PointerInput = { kind: 'pointer'; time?: number } & PointerAction;

/** What a person does to the app. */
export type UserInput =
  | PointerInput
  | KeyAction
  | { kind: 'wheel'; point: Point; by: Point }
  | { kind: 'choose'; ref: string; positions: number[] }
  /** What a date, time or colour picker gave. */
  | { kind: 'setValue'; ref: string; value: string }
  | { kind: 'navigate'; address: string }
  | { kind: 'switchTab'; id: number }
  | { kind: 'back' | 'forward' | 'reload' | 'closeTab' };

import type { Point } from '../language/element/element.ts';
import type { KeyAction, Modifier, PointerAction } from '../language/steps/app.ts';
import type { Button, Orientation } from '../language/steps/device-control.ts';

export type PointerInput = {
  kind: 'pointer';
  /** On a release in a window, the points that the drag passed, counted from its end. */
  way?: Point[];
} & PointerAction;

/** What a person does to the app. */
export type UserInput =
  | PointerInput
  | KeyAction
  | { kind: 'wheel'; point: Point; by: Point; modifiers?: Modifier[] }
  /** Files from the desktop. `names` are their paths as a scenario gives them. */
  | { kind: 'drop'; point: Point; paths: string[]; names: string[] }
  | { kind: 'choose'; ref: string; positions: number[] }
  /** What a date, time or colour picker gave. */
  | { kind: 'setValue'; ref: string; value: string }
  | { kind: 'setOrientation'; orientation: Orientation }
  | { kind: 'pressButton'; button: Button }
  | { kind: 'openUrl'; address: string }
  | { kind: 'navigate'; address: string }
  | { kind: 'switchTab'; id: number }
  | { kind: 'back' | 'forward' | 'reload' | 'closeTab' | 'relaunch' };

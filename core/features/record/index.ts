// What the features that author through the recorder may use of it.
export { ObservedApp } from './observed-app.ts';
export {
  adviceOn,
  objectionTo,
  openAfter,
  requireUnused,
  scenarioOf,
  scenariosIn,
} from './pilot/drafts.ts';
export { type Outcome, Pilot, StaleRef, isRef } from './pilot/pilot.ts';
export { isInteractive } from './pilot/screen-lines.ts';
export { ScreenText, type SeenElement } from './pilot/screen-text.ts';
export { Recorder } from './recorder.ts';
export { type Recording } from './studio/recording.ts';

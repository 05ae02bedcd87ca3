import { create } from 'zustand';
import { initialState, type StudioState } from '../../core/services/studio/calls/state.ts';

/** The back end's state, as its events tell it. Nothing is drawn before the first one. */
export const useStudio = create<StudioState>(() =>
  initialState({ kind: 'browser', version: '', hasKeychain: false }),
);

export const isLive = ({ app }: StudioState): boolean => app.status === 'live';
export const isFrozen = ({ app }: StudioState): boolean => app.status === 'live' && app.frozen;
export const isRecording = ({ recording }: StudioState): boolean => recording !== null;
export const isRunning = ({ playback, replaying }: StudioState): boolean =>
  playback?.status === 'running' || replaying !== null;

/** The recorder or a run holds the flow. */
export const isBusy = (state: StudioState): boolean => isRecording(state) || isRunning(state);

export const takesInput = (state: StudioState): boolean =>
  isLive(state) && !isRunning(state) && !isFrozen(state) && !state.recording?.inWindow;

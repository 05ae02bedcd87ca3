import { create } from 'zustand';
import type { StudioState } from '../../core/studio/contract/state.ts';

/** The back end's state, as its events tell it. Nothing is drawn before the first one. */
export const useStudio = create<StudioState>(() => ({
  host: { kind: 'browser', version: '', hasKeychain: false },
  recents: [],
  drafts: [],
  project: null,
  flow: null,
  app: { status: 'closed' },
  recording: null,
  playback: null,
  prompt: null,
  secrets: [],
  runsRevision: 0,
  startRun: null,
}));

export const isLive = ({ app }: StudioState): boolean => app.status === 'live';
export const isFrozen = ({ app }: StudioState): boolean => app.status === 'live' && app.frozen;
export const isRecording = ({ recording }: StudioState): boolean => recording !== null;
export const isRunning = ({ playback }: StudioState): boolean => playback?.status === 'running';

/** The recorder or a run holds the flow. */
export const isBusy = (state: StudioState): boolean => isRecording(state) || isRunning(state);

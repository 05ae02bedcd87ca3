import { create } from 'zustand';
import type { Place } from '../../core/language/scenario/editing/places.ts';
import type { AttemptName } from '../../core/services/studio/calls/runs.ts';

export type DialogName =
  | 'palette'
  | 'save'
  | 'rename'
  | 'column'
  | 'newColumn'
  | 'unique'
  | 'contains'
  | 'component'
  | 'signIn'
  | 'party'
  | 'export'
  | 'import'
  | 'importTests'
  | 'dump'
  | 'stability'
  | 'goal'
  | 'model'
  | 'folder'
  | 'team'
  | 'editTarget'
  | 'addTarget';

export type RunMode =
  | { kind: 'steps' | 'inspect' | 'explain' }
  /** `picked` is the ref of an element of the failing screen. */
  | { kind: 'repair'; picked?: string }
  | { kind: 'compare'; other?: AttemptName };

export interface StepFormView extends Place {
  op: 'replace' | 'insert';
}

/** Each host opens on its first. */
export const STUDIO_PAGES = ['flow', 'suite', 'runs', 'flaky', 'map', 'api', 'agent'] as const;
export const TEAM_PAGES = [
  'runs',
  'flaky',
  'scenarios',
  'jobs',
  'workers',
  'members',
  'trash',
] as const;

export interface ViewState {
  page: (typeof STUDIO_PAGES | typeof TEAM_PAGES)[number];
  editor: 'steps' | 'yaml';
  /** The mirror has the window, and the other panes are hidden. */
  isMirrorAlone: boolean;
  /** The mirror shows the app at 100%, and scrolls where it does not fit. */
  isFullSize: boolean;
  dialog: DialogName | null;
  selectedPlace: Place | null;
  /** Its index, if it is one of the scenario's own steps. */
  selectedStep: number | null;
  /** The step that is open as text in the list, or the place of a new one. */
  stepForm: StepFormView | null;
  /** A line for the YAML editor to go to. */
  revealLine: number | null;
  runUuid: string | null;
  /** The run that Runs shows until one is chosen. */
  openingRun?: string;
  /** The scenario of that run; null for the first that failed. */
  runSid: string | null;
  runMode: RunMode;
  /** The position of the step that is shown; null for the one that the scenario opens on. */
  runStep: number | null;
  /** The series that the Flaky page shows; null for the whole suite. */
  seriesId: number | null;
  /** The file that a team server's Scenarios page shows, and the name of its project. */
  teamFile: { name: string; file: string } | null;
}

export const NO_RUN = {
  runUuid: null,
  runSid: null,
  runMode: { kind: 'steps' },
  runStep: null,
} as const;

/** What this window shows. The back end knows nothing of it. */
export const useView = create<ViewState>(() => ({
  page: 'flow',
  editor: 'steps',
  isMirrorAlone: false,
  isFullSize: false,
  dialog: null,
  selectedPlace: null,
  selectedStep: null,
  stepForm: null,
  revealLine: null,
  ...NO_RUN,
  seriesId: null,
  teamFile: null,
}));

export const openDialog = (dialog: DialogName): void => useView.setState({ dialog });
export const closeDialog = (): void => useView.setState({ dialog: null });
export const setRunMode = (runMode: RunMode): void => useView.setState({ runMode });

export function showRun(
  runUuid: string,
  runSid: string | null = null,
  runMode: RunMode = { kind: 'steps' },
): void {
  useView.setState({ page: 'runs', runUuid, runSid, runMode, runStep: null });
}

export function showEditor(editor: ViewState['editor'], more?: Partial<ViewState>): void {
  useView.setState({ page: 'flow', isMirrorAlone: false, editor, ...more });
}

export function showLine(revealLine: number): void {
  showEditor('yaml', { revealLine });
}

import type { AccessForm } from './access.ts';
import type { SuiteView } from './suite.ts';
import type { DeviceInfo } from '../../../engine/driver.ts';
import type { Size, Snapshot } from '../../../language/element/element.ts';
import type { RankedSelector } from '../../../language/element/ranking/rank.ts';
import { DEFAULT_ID_ATTRIBUTE, DEFAULT_VIEWPORT } from '../../../language/scenario/settings.ts';
import type { Tab } from '../../../language/steps/app.ts';
import type { Step } from '../../../language/steps/step.ts';

/** A fault with its remedy, ready to show in place. */
export interface Fault {
  message: string;
  remedy?: string;
}

export interface TargetForm {
  name: string;
  platform: 'web' | 'android' | 'ios' | 'api' | 'fake';
  /** A device's app, and the build to install. */
  appId: string;
  appPath: string;
  url: string;
  /** The command that starts the app; empty when it is already running. */
  serverCommand: string;
  idAttribute: string;
  /** A size such as `1280x720`, or the name of a device preset. */
  screen: string;
  /** Without it, those settings stay as they are. */
  access?: AccessForm;
}

export const BLANK_FORM: TargetForm = {
  name: '',
  platform: 'web',
  appId: '',
  appPath: '',
  url: '',
  serverCommand: '',
  idAttribute: DEFAULT_ID_ATTRIBUTE,
  screen: `${DEFAULT_VIEWPORT.width}x${DEFAULT_VIEWPORT.height}`,
};

export interface ProjectView {
  directory: string;
  name: string;
  targets: TargetForm[];
  /** The name of the one in use. */
  target: string | null;
  /** Why the config does not load. */
  fault: Fault | null;
  /** Paths from the project's folder. */
  flows: string[];
  components: string[];
}

export interface FlowView {
  /** The path from the project's folder. A flow that was never saved takes it from its name. */
  file: string;
  /** The only source of the steps: the list and the editor both read it. */
  text: string;
  /** Grows with each change of the text. */
  revision: number;
  /** The position of the scenario in use, for a file with several. */
  scenario: number;
  isNew: boolean;
  dirty: boolean;
  /** Its file is no longer on disk. */
  isDeleted: boolean;
  canUndo: boolean;
  canRedo: boolean;
  /** This very text `passed` a replay from clean state. It is `verified` if that also had the recorded effects. */
  proof: 'verified' | 'passed' | null;
}

export type AppView =
  | { status: 'closed' }
  | { status: 'starting'; activity: string }
  /** `failed` never started, and `lost` was live. `app.connect` tries again. */
  | { status: 'failed' | 'lost'; fault: Fault }
  | {
      status: 'live';
      url: string;
      title: string;
      viewport: Size;
      tabs: Tab[];
      device?: DeviceInfo;
      frozen: boolean;
      /** The entry of the scenario's `targets` that is shown. */
      party?: string;
    };

export interface StepOutcome {
  status: 'running' | 'passed' | 'failed';
  seconds?: number;
}

export interface DifferenceView {
  /** Null where that run had nothing of the kind. */
  lines: { then: string | null; now: string | null }[];
  more: number;
  /** Addresses that hold the pictures. */
  pictures: { then: string | null; now: string | null };
}

export interface PlaybackView {
  purpose: 'run' | 'verify' | 'partial';
  /** `passed` is for the whole flow as it is now: each row, from a clean start to its cleanup. */
  status: 'running' | 'passed' | 'failed' | 'stopped';
  /** The row came to its end. */
  isAtEnd?: boolean;
  /** How long the run took. */
  seconds?: number;
  /** Why that is no verdict. */
  note?: string;
  /** There is more to run from where it stands. */
  mayGoOn?: boolean;
  row?: { number: number; count: number; cells: string };
  /** By step index. Steps that were not run have no entry. */
  steps: Record<number, StepOutcome>;
  /** The step that would run next. */
  next: number;
  failure: {
    /** Null when no step is at fault, as with `expect` or a launch. */
    index: number | null;
    line: number;
    /** Several lines, to be shown with their spacing. */
    reason: string;
    /** A selector found nothing, or several elements. */
    isSelector: boolean;
    /** Other selectors for the recorded element that find one element now. */
    alternatives: RankedSelector[];
    /** The step ran, and did something else than in the recording. */
    difference?: DifferenceView;
    /** Its other forms were not tried, as that would send writes again. */
    mayRetry?: boolean;
  } | null;
  /** The step of which another form is being tried. */
  trying?: number;
  /** Checks on what the recording and this replay agree on, each after the step at that index. */
  checks?: { after: number; title: string; step: Step }[];
  /** The stored run, once there is one. */
  runUuid: string | null;
}

/** A question that waits for `prompt.answer`. */
export type Prompt =
  /** Replaying would send these again, and run so many `unseen` steps. Answers: `replay`, `cancel`, and where it is offered, `cleanup`. */
  | {
      kind: 'replay';
      requests: string[];
      unseen?: number;
      isForAll?: boolean;
      offersCleanup?: boolean;
    }
  /** The app is not where a recording is to start. Answers: `replay`, `stay`, `cancel`. */
  | { kind: 'rewind'; requests: string[] }
  /** Answers: `provide` with `values`, `cancel`. */
  | { kind: 'secrets'; names: string[] }
  /** A model needs a value. Answers: `provide` with `values.text`, `cancel`. */
  | { kind: 'value'; question: string }
  /** The page's own. Answers: `provide` with `values.text`, `cancel`. */
  | { kind: 'dialog'; dialog: 'alert' | 'confirm' | 'prompt'; message: string; defaultText: string }
  /** The page's file chooser. Answers: `provide` with `files`, `cancel`. */
  | { kind: 'files'; multiple: boolean }
  /** The file changed on disk under unsaved edits. Answers: `mine`, `theirs`; the other is kept as a copy. */
  | { kind: 'conflict'; file: string; theirs: string };

export interface SecretView {
  name: string;
  held: 'memory' | 'keychain' | 'environment' | 'nowhere';
}

export interface StudioState {
  host: {
    kind: 'electron' | 'browser';
    version: string;
    hasKeychain: boolean;
  };
  recents: { directory: string; name: string }[];
  /** Unsaved flows of any project, kept through a quit or a crash. */
  drafts: { id: string; name: string; project: string; file: string; steps: number }[];
  project: ProjectView | null;
  flow: FlowView | null;
  app: AppView;
  /** While recording, the index at which the next step will go: in `steps`, or in the hook that `into` names. */
  recording: { next: number; inWindow: boolean; into?: 'setup' | 'cleanup' } | null;
  playback: PlaybackView | null;
  /** The project's last run of its suite, since it was opened. */
  suite: SuiteView | null;
  /** What the lab is replaying in the mirror, or the suite beside it, in words. */
  replaying: string | null;
  /** A model is at work on the open flow, and can be relieved. */
  isAuthoring: boolean;
  /** A coding agent's session in this project, which a process of its own holds. */
  agent: { target: string; steps: string[] } | null;
  prompt: Prompt | null;
  /** Those that the open flow uses. */
  secrets: SecretView[];
  /** Grows when the history has changed. */
  runsRevision: number;
  /** A run that the Studio was asked to open at start. */
  startRun: string | null;
  /** A saved hierarchy, which the window shows in place of all else. */
  dump: { name: string; snapshot: Snapshot } | null;
}

export function initialState(host: StudioState['host']): StudioState {
  return {
    host,
    recents: [],
    drafts: [],
    project: null,
    flow: null,
    app: { status: 'closed' },
    recording: null,
    playback: null,
    suite: null,
    replaying: null,
    isAuthoring: false,
    agent: null,
    prompt: null,
    secrets: [],
    runsRevision: 0,
    startRun: null,
    dump: null,
  };
}

/** The open project's flows and components that have unsaved edits. */
export function unsavedFiles({
  project,
  flow,
  drafts,
}: Pick<StudioState, 'project' | 'flow' | 'drafts'>): string[] {
  return [
    ...drafts.filter((draft) => draft.project === project?.directory).map(({ file }) => file),
    ...(flow?.dirty ? [flow.file] : []),
  ];
}

/** Tells one row of the network pane from the others. */
export interface RequestName {
  method: string;
  url: string;
  durationMs: number;
}

export type LogEntry =
  | { kind: 'console'; at: number; level: 'error' | 'warning' | 'info'; text: string }
  | (RequestName & {
      kind: 'request';
      at: number;
      /** Null when it failed in transport. */
      status: number | null;
      /** How its answer breaks the contract. */
      breaches?: string[];
    });

export type StudioEvent =
  /** The first one holds the whole state; later ones, the keys that changed. */
  | { type: 'state'; state: Partial<StudioState> }
  | { type: 'log'; entry: LogEntry }
  | { type: 'breaches'; request: RequestName; breaches: string[] }
  /** A new browser session began, so the log starts afresh. */
  | { type: 'logCleared' }
  | { type: 'notice'; tone: 'info' | 'error'; fault: Fault }
  /** Chosen in a native menu. */
  | { type: 'command'; id: string; isByKey: boolean };

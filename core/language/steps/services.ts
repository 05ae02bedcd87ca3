import type { Frame, Size, Snapshot } from '../element/element.ts';
import type { Selector } from '../element/selector.ts';

/** A file that a step leaves as evidence. Text and JSON are masked before they are stored. */
export type Attachment = { name: string; kind: 'download' | 'visual' | 'golden' | 'tool' } & (
  | { content: Uint8Array }
  /** A picture of that screen, or of an area of it. */
  | { content: Uint8Array; screen: Snapshot; area: Frame | undefined }
  | { json: unknown }
  | { text: string }
);

export interface VisualRequest {
  baseline: string;
  /** In the screen's units, as are the `blanks` that come from selectors. */
  crop: Frame | undefined;
  blanks: { frame: Frame; unit: 'pixels' | 'screen' }[];
  compare: 'exact' | 'pixelmatch' | undefined;
  colorTolerance: number | undefined;
  antialiasing: boolean | undefined;
}

export interface VisualOutcome {
  /** The baseline's path from its directory, and that directory's from the project. */
  baseline_name: string;
  baseline_directory: string;
  /** The image that was compared, which approval copies. */
  actual: string;
  baseline: string | null;
  diff: string | null;
  diff_pct: number | null;
  missing: boolean;
  engine: 'exact' | 'pixelmatch';
  element_scoped: boolean;
  masked_selectors: string[];
}

/** A program, as an `exec` step gives it. */
export interface Command {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  stdin?: string;
  cwd?: string;
}

export interface Mail {
  id: string;
  to: string;
  subject: string;
  body: string;
  receivedAt: string;
}

/** What a feature's steps can ask of its add-on to the session. Each feature declares its own here. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface AddOnServices {}

/** What steps need from outside the app: files, and the project's settings. */
export interface Services {
  appUrl: string;
  addOn<Name extends keyof AddOnServices>(name: Name): Promise<AddOnServices[Name]>;
  /** The extent of the screen on which the app started. */
  launchExtent: Size | undefined;
  awaitReadiness(): Promise<void>;
  /** How the app that shows this screen has crashed, if it has. */
  crashOn(screen: Snapshot): string | undefined;
  /**
   * Called when a list of assertions holds. Throws if what they found `absent` is only out of
   * sight: an error page stands in the app's place, or Reins has closed it as a dialog.
   */
  confirmHeld(held: { absent: Selector[]; findsNothing: boolean }): void;
  /** Gives what it printed. Throws unless it ends well, and in time. */
  runProgram(command: Command): Promise<string>;
  /** The full paths of files to upload. */
  locateUploads(names: string[]): Promise<string[]>;
  /** The mail that has come since the action that sent for it. */
  newMail(): Promise<Mail[]>;
  /** It is then no longer new. */
  takeMail(mail: Mail): void;
  /** How the JSON breaks the schema in that file, if it does. */
  breachesOf(json: unknown, schema: string): Promise<string[]>;
  /** `golden` is undefined when there is no such file. */
  readGolden(name: string): Promise<{ golden: unknown; directory: string; hash?: string }>;
  /** `sizes` is given when the two pictures differ in size. */
  compareScreen(request: VisualRequest): Promise<{
    outcome: Omit<VisualOutcome, 'masked_selectors'>;
    files: Attachment[];
    sizes?: [actual: Size, baseline: Size];
  }>;
}

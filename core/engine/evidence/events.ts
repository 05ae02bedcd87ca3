import type { Manifest, ScenarioRecord, StepRecord, Stub } from './manifest.ts';
import type { Masked } from './masking/masked.ts';

export interface EvidenceFile {
  /** A path from the run folder, with forward slashes. */
  name: string;
  content: Masked | Masked<Uint8Array>;
}

/** Gives a stored file's new content: undefined to leave it, null to delete it. */
export type Revision = (content: Uint8Array) => Promise<EvidenceFile['content'] | null | undefined>;

/** Everything that a run has to say. Terminal, run folder, history and Studio all listen to this. */
export type RunEvent =
  /** `blank` is the manifest before any result. A team server names no `stubs`. */
  | { type: 'runStarted'; scenarios: number; stubs?: Stub[]; blank: Manifest }
  | { type: 'scenarioStarted'; sid: string; name: Masked; file: string; steps: number }
  | { type: 'stepStarted'; sid: string; index: number; title: Masked; position?: number }
  | { type: 'stepFinished'; sid: string; step: StepRecord }
  | { type: 'evidence'; file: EvidenceFile }
  /** A secret has been learned since that file was stored. Whoever keeps the file must revise it. */
  | { type: 'revision'; name: string; revise: Revision }
  | { type: 'scenarioFinished'; scenario: ScenarioRecord }
  | { type: 'runFinished'; manifest: Manifest };

export type RunListener = (event: RunEvent) => void | Promise<void>;

/** For a listener that keeps a run's files in memory, by name. */
export async function keepFile(
  files: Map<string, EvidenceFile['content']>,
  event: RunEvent,
): Promise<void> {
  if (event.type === 'evidence') files.set(event.file.name, event.file.content);
  if (event.type !== 'revision') return;
  const earlier = files.get(event.name);
  files.delete(event.name);
  const content = earlier === undefined ? null : await event.revise(Buffer.from(earlier));
  if (content !== null && earlier !== undefined) files.set(event.name, content ?? earlier);
}

import type { Manifest, ScenarioRecord, StepRecord } from './manifest.ts';
import type { Masked } from './masked.ts';

export interface EvidenceFile {
  /** A path from the run folder, with forward slashes. */
  name: string;
  content: Masked | Masked<Uint8Array>;
}

/** Everything that a run has to say. Terminal, run folder, history and Studio all listen to this. */
export type RunEvent =
  /** `blank` is the manifest before any result. */
  | { type: 'runStarted'; scenarios: number; blank: Manifest }
  | { type: 'scenarioStarted'; sid: string; name: Masked; file: string; steps: number }
  | { type: 'stepStarted'; sid: string; index: number; title: Masked; position?: number }
  | { type: 'stepFinished'; sid: string; step: StepRecord }
  | { type: 'evidence'; file: EvidenceFile }
  | { type: 'scenarioFinished'; scenario: ScenarioRecord }
  | { type: 'runFinished'; manifest: Manifest };

export type RunListener = (event: RunEvent) => void | Promise<void>;

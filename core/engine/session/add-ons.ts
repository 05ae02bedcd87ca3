// How a feature takes part in a session: it carries out its own steps, and cleans up after them.
import type { Problem } from '../../language/scenario/problem.ts';
import { ownSteps, type Scenario } from '../../language/scenario/scenario.ts';
import type { StepContext } from '../../language/steps/definition.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import { addOnsOf } from '../../language/steps/screenless.ts';
import type { Step } from '../../language/steps/step.ts';
import type { Target } from '../../project/target.ts';
import type { Artifact } from '../evidence/manifest.ts';
import type { Masked } from '../evidence/masking/masked.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import type { Bindings } from './bindings.ts';

/** The parts of a session that an add-on reads. */
export interface AddOnOwner {
  target: Target;
  bindings: Bindings;
  masker: Masker;
  vars: Map<string, string>;
  scenarioFile: string;
  runId: string | undefined;
}

export interface Undone {
  title: string;
  /** Epoch seconds. */
  startedAt: number;
  endedAt: number;
  fault: string | null;
}

export interface SessionAddOn {
  /** Before the first step of a scenario that uses it. */
  prepare(scenario: Scenario, signal: AbortSignal): Promise<void>;
  /** What that step gets from `services.addOn`. */
  forStep(written: Step, context: StepContext): unknown;
  undoAll(): Promise<Undone[]>;
  /** Each is kept as JSON, in a file that is named after its kind. */
  evidence(): { kind: Artifact['kind']; data: () => Masked<unknown> }[];
  close(): Promise<void>;
}

/** Both load their code only when they are called. */
export interface AddOn {
  open(session: AddOnOwner, onExchange: (exchange: Exchange) => void): Promise<SessionAddOn>;
  /** The faults of its steps that show before a run starts. */
  problems(scenarios: Scenario[], target: Target): Promise<Problem[]>;
}

export const ADD_ONS = new Map<string, AddOn>();

export function addOnsUsedBy(scenarios: Scenario[]): string[] {
  const steps = ownSteps(scenarios).flatMap(([, own]) => own);
  return [...new Set(steps.flatMap(({ value }) => addOnsOf(value)))];
}

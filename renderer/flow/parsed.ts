import type { LoadedFile } from '../../core/language/scenario/load.ts';
import { loadChanged } from '../../core/language/scenario/editing/long-flow.ts';
import { errorsIn, type Problem } from '../../core/language/scenario/problem.ts';
import type { Scenario } from '../../core/language/scenario/scenario.ts';
import type { FlowView, StudioState } from '../../core/services/studio/calls/state.ts';

export interface ParsedFlow extends LoadedFile {
  scenario: Scenario | undefined;
  /** With any of these, the listed steps may not be all, so they cannot be edited or run. */
  errors: Problem[];
}

const NO_FLOW: ParsedFlow = { scenarios: [], problems: [], scenario: undefined, errors: [] };
let last: { flow: FlowView; parsed: ParsedFlow } | undefined;

/** The same object for as long as the text and the scenario in use stay the same. */
export function parsedFlow({ flow }: StudioState): ParsedFlow {
  if (!flow) return NO_FLOW;
  if (last?.flow.text !== flow.text || last.flow.scenario !== flow.scenario) {
    const before = last && { text: last.flow.text, loaded: last.parsed };
    const loaded = loadChanged(before, flow.scenario, flow.text, flow.file);
    const scenario = loaded.scenarios[flow.scenario];
    last = { flow, parsed: { ...loaded, scenario, errors: errorsIn(loaded.problems) } };
  }
  return last.parsed;
}

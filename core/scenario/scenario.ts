import type { Assertion } from '../steps/assertion.ts';
import type { Step } from '../steps/step.ts';
import type { Location } from './problem.ts';

export interface Located<Value> {
  value: Value;
  at: Location;
  lastLine: number;
}

export interface Scenario {
  name: string;
  description?: string;
  tags: string[];
  /** Why it is not run. */
  skip?: string;
  steps: Located<Step>[];
  /** Checked once all steps pass. */
  expect: Located<Assertion>[];
  at: Location;
}

/** The scenario as plain data, in the shape that a file gives it. */
export function scenarioData({ name, description, tags, skip, steps, expect }: Scenario): object {
  return {
    name,
    ...(description !== undefined && { description }),
    ...(tags.length > 0 && { tags }),
    ...(skip !== undefined && { skip }),
    steps: steps.map(({ value }) => value),
    ...(expect.length > 0 && { expect: expect.map(({ value }) => value) }),
  };
}

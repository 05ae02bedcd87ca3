// The calls that run the project's suite.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { ScenarioStatus } from '../../../engine/evidence/manifest.ts';
import type { Tally } from '../../../engine/evidence/verdict.ts';

export const MOST_WORKERS = 16;

const request = z.object({
  tag: z.string().optional(),
  /** The uuid of a run, of which only the scenarios that failed are to run. */
  failedIn: z.string().optional(),
  workers: z.int().min(1).max(MOST_WORKERS).optional(),
});
export type SuiteRequest = z.output<typeof request>;

export interface SuiteOutline {
  /** A data row counts as one. */
  scenarios: number;
  tags: { name: string; scenarios: number }[];
}

export interface SuiteResult {
  sid: string;
  name: string;
  file: string;
  status: ScenarioStatus;
  seconds: number;
  reason: string;
}

export interface SuiteView {
  /** `refused` never began, and `fault` says why. */
  status: 'starting' | 'running' | 'passed' | 'failed' | 'stopped' | 'refused';
  /** What was asked for, in words. */
  subject: string;
  target: string;
  startedAt: number;
  total: number;
  /** Of those that came to their end. */
  tally: Tally;
  running: { sid: string; name: string; step: string }[];
  /** The first few hundred, of which those that failed come first. */
  results: SuiteResult[];
  /** What the user should know in order to trust the verdict. */
  notes: string[];
  /** The first few scenarios whose cleanup failed, also those that were stopped, and how many did. */
  uncleaned: { count: number; listed: { sid: string; name: string; reason: string }[] };
  fault?: { message: string; remedy?: string };
  /** The stored run, once it has ended. */
  runUuid?: string;
}

export const suite = {
  /** Of the saved files. */
  outline: oc.output(type<SuiteOutline>()),
  /** Runs the saved files as `reins run` does. Returns once it has begun; the state's `suite` tells the rest. */
  run: oc.input(request),
};

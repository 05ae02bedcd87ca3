import type { api } from '../host/host.ts';

export type RunSummary = Awaited<ReturnType<typeof api.runs.list>>[number];
export type Manifest = Awaited<ReturnType<typeof api.runs.get>>['manifest'];
export type ScenarioRecord = Manifest['scenarios'][number];
export type Artifact = ScenarioRecord['artifacts'][number];
export type StepRecord = ScenarioRecord['steps'][number];
export type AssertionRecord = StepRecord['assertion_results'][number];

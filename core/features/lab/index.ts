// What a model's explanation of a failure may use of the lab.
export { type FailedRun } from './commands/failed-run.ts';
export { type RepairMeans, diagnose } from './repair/repair.ts';
export { type Lab } from './studio/lab.ts';
export type { Adviser } from './commands/triage.ts';

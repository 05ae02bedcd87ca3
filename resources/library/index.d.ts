// Each function gives what its command prints with --json. `ok: false` resolves; unusable input rejects.

export type * from './plugin.d.ts';

export interface Options {
  cwd?: string;
  /** Added to the process's own. */
  env?: Record<string, string>;
  signal?: AbortSignal;
  config?: string;
  target?: string;
  url?: string;
}

export interface EvidenceOptions extends Options {
  openapi?: string;
  har?: string | string[];
  crawl?: string;
}

export interface PlanOptions extends EvidenceOptions {
  all?: boolean;
  /** A file. */
  intent?: string;
  goal?: string;
  choose?: string | string[];
  out?: string;
  force?: boolean;
  run?: boolean;
}

export interface RunOptions extends Options {
  files?: string[];
  tag?: string[];
  exclude?: string[];
  grep?: string;
  workers?: number;
  repeat?: number;
  retries?: number;
  allowFlaky?: boolean;
  timeout?: number;
  var?: Record<string, string>;
  keep?: 'all' | 'failures';
  runsDir?: string;
}

export interface Witness {
  authority: 'declared' | 'contract' | 'runtime' | 'observed' | 'source';
  origin: string;
}

export interface Operation extends Witness {
  id: string;
  method: string;
  path: string;
  verb: string;
  resource: string;
  effect: 'read' | 'create' | 'update' | 'delete';
  inputs: { name: string; in: string; required: boolean; type?: string; resource?: string }[];
  /** `at` is the JSONPath of one that is nested. */
  outputs: { name: string; type?: string; at?: string }[];
  statuses: (number | string)[];
  undo?: string;
  emits: string[];
  evidence: Witness[];
  blocked?: string;
}

export interface Discovery {
  schema: 'reins.discover.v1';
  ok: boolean;
  operations: Operation[];
  channels: (Witness & { topic: string })[];
  pages: (Witness & { path: string })[];
  elements: (Witness & { id: string; verb: string; resource: string; steps: object[] })[];
  unresolved: { file: string; line: number; text: string }[];
  drift: {
    status: 'matched' | 'undocumented' | 'unimplemented';
    method: string;
    path: string;
    file: string;
    line: number;
  }[];
}

export interface Plan {
  schema: 'reins.plan.v1';
  ok: boolean;
  scenarios: {
    name: string;
    outcome: 'compiled' | 'ambiguous' | 'needs-evidence' | 'unsupported';
    steps?: object[];
    candidates?: string[];
    reason?: string;
    remedy?: string;
  }[];
  yaml?: string;
  file?: string;
  run?: Run;
}

export interface Run {
  schema: 'reins.run.v1';
  ok: boolean;
  runId: string;
  target: string;
  started_at: number;
  duration_s: number;
  scenarios: {
    scenario: string;
    file: string;
    line: number;
    status: 'passed' | 'failed' | 'flaky' | 'skipped' | 'quarantined';
    ok: boolean;
    failure: string | null;
    duration_s: number;
    steps: { title: string; ok: boolean; reason: string | null; line: number }[];
  }[];
}

export function discover(
  options?: EvidenceOptions & { check?: boolean; out?: string },
): Promise<Discovery>;
export function plan(options: PlanOptions): Promise<Plan>;
export function run(options?: RunOptions): Promise<Run>;

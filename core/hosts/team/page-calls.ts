// Every call that a page or a command can make on a team server. The header `x-reins-org` names the org.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Manifest, ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { runs } from '../../services/studio/calls/runs.ts';
import { lab } from '../../features/lab/studio/calls.ts';

export const ORG_HEADER = 'x-reins-org';

export type Role = 'viewer' | 'editor' | 'admin';

const name = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, 'takes letters, digits, dots, dashes and underscores');
const names = z.array(z.string().trim().min(1).toLowerCase()).default([]);
const hash = z.string().regex(/^[\da-f]{64}$/);
const run = z.object({ uuid: z.uuid() });
const project = z.object({ project: name });
const words = z.array(z.string()).optional();

/** By their paths from the project's folder. */
const files = z.record(
  z.string(),
  z.object({ hash, size: z.int().min(0), isProgram: z.boolean().optional() }),
);
const git = z.object({
  url: z.string().min(1),
  ref: z.string().optional(),
  folder: z.string().optional(),
});
const org = z.object({ name, logins: names, githubOrgs: names, teams: names, editorTeams: names });

/** The flags of `reins run` that a server heeds. */
export const runChoices = z.object({
  sources: words,
  target: z.string().optional(),
  url: z.string().optional(),
  tag: words,
  exclude: words,
  grep: z.string().optional(),
  lastFailed: z.boolean().optional(),
  repeat: z.int().min(1).max(1000).optional(),
  retries: z.int().min(0).max(100).optional(),
  allowFlaky: z.boolean().optional(),
  timeout: z.number().min(0).optional(),
  var: z.record(z.string(), z.string()).optional(),
  browser: z.string().optional(),
  browsers: words,
  erase: z.boolean().optional(),
  systemAlertHandling: z.boolean().optional(),
  alertInstruction: z.string().optional(),
  network: z.boolean().optional(),
  keep: z.enum(['all', 'failures']).optional(),
  touchMarkers: z.boolean().optional(),
  evidencePrefix: z.string().optional(),
});

export type Files = z.output<typeof files>;
export type GitSource = z.output<typeof git> & { commit?: string };
export type Org = z.output<typeof org>;
export type RunChoices = z.output<typeof runChoices>;

export interface Pushed {
  uuid: string;
  /** False if the server had the run already. */
  isNew: boolean;
}

export interface Me {
  /** Null until it has signed in. */
  login: string | null;
  signIn: 'none' | 'token' | 'github';
  isAdmin: boolean;
  orgs: { name: string; role: Role }[];
}

export interface ProjectRow {
  name: string;
  git: GitSource | null;
  targets: string[];
  flows: string[];
}

export interface Submission {
  uuid: string;
  project: string;
  target: string;
  login: string;
  /** Epoch seconds. */
  startedAt: number;
  total: number;
  finished: number;
  isDone: boolean;
  isCancelled: boolean;
  needs: string[];
  /** No worker that is alive offers all that it needs. */
  isUnroutable: boolean;
}

export interface JobRow {
  position: number;
  scenario: string;
  state: 'queued' | 'leased' | 'done' | 'failed' | 'cancelled';
  /** The verdict, once there is one. */
  ok: boolean | null;
  worker: string | null;
  log: string;
}

export interface JobResult {
  scenarios: ScenarioRecord[];
  yaml: string;
  backend?: string;
  reusedServer?: string;
}

export interface RunProgress extends Submission {
  blank: Manifest;
  /** In the order in which they came. `evidence` is the address of a zip. */
  results: (JobResult & { position: number; evidence: string | null })[];
}

export const pageCalls = {
  runs: {
    list: runs.list,
    withScenario: runs.withScenario,
    get: runs.get,
    artifact: runs.artifact,
    activity: runs.activity,
    others: runs.others,
    approve: runs.approve,
    approved: runs.approved,
  },
  lab: {
    ranking: lab.ranking,
    series: lab.series,
    explain: lab.explain,
    quarantines: lab.quarantines,
    quarantine: lab.quarantine,
  },
  session: {
    me: oc.output(type<Me>()),
    signIn: oc.input(z.object({ token: z.string() })),
    signOut: oc,
    /** For `REINS_TOKEN`. It has the session's roles, and ends with it. */
    token: oc.output(type<{ token: string }>()),
  },
  uploads: {
    /** Where to PUT each file that the org lacks. */
    files: oc.input(z.object({ hashes: z.array(hash) })).output(type<Record<string, string>>()),
    /** Where to PUT a zip. */
    archive: oc.output(type<{ id: string; url: string }>()),
  },
  projects: {
    list: oc.output(type<ProjectRow[]>()),
    put: oc
      .input(
        project.extend({
          from: z.union([z.object({ files }), z.object({ archive: z.uuid() }), z.object({ git })]),
        }),
      )
      .output(type<{ files: number; commit?: string }>()),
    remove: oc.input(project),
    read: oc
      .input(project.extend({ file: z.string() }))
      .output(type<{ text: string; hash: string }>()),
    /** `over` is the hash that was read, so that nobody's edit is lost. */
    write: oc
      .input(project.extend({ file: z.string(), text: z.string(), over: hash }))
      .output(type<{ hash: string }>()),
  },
  jobs: {
    /** Without `files`, the bound project runs. Sending the same `uuid` again changes nothing. */
    submit: oc.input(
      run.extend({
        ...project.shape,
        files: files.optional(),
        revision: z.string().optional(),
        choices: runChoices.prefault({}),
      }),
    ),
    list: oc.output(type<Submission[]>()),
    of: oc.input(run).output(type<JobRow[]>()),
    /** Waits a moment for results beyond the first `after`. */
    watch: oc.input(run.extend({ after: z.int().min(0) })).output(type<RunProgress>()),
    cancel: oc.input(run),
    push: oc.input(project.extend({ archive: z.uuid() })).output(type<Pushed>()),
    workers:
      oc.output(type<{ id: string; capabilities: string[]; seenAt: number; isAlive: boolean }[]>()),
  },
  trash: {
    list: oc.output(
      type<{ uuid: string; runId: string; sourceName: string; trashedAt: number }[]>(),
    ),
    put: oc.input(run),
    restore: oc.input(run),
    purge: oc.input(run),
  },
  members: {
    list: oc.output(
      type<{ org: Org; signedIn: { login: string; role: Role; seenAt: number }[] }>(),
    ),
    saveOrg: oc.input(org),
    retireOrg: oc.input(z.object({ name })),
    audit: oc.output(type<{ at: number; login: string; action: string; subject: string }[]>()),
  },
  secrets: {
    list: oc.output(type<string[]>()),
    set: oc.input(z.object({ name: z.string().regex(/^[A-Za-z_]\w*$/), value: z.string().min(1) })),
    remove: oc.input(z.object({ name: z.string() })),
  },
};

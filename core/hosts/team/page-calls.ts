// Every call that a page or a command can make on a team server. Headers name the org, and the project of a list.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Manifest, ScenarioRecord, ScenarioStatus } from '../../engine/evidence/manifest.ts';
import { runs } from '../../services/studio/calls/runs.ts';
import { lab } from '../../features/lab/studio/calls.ts';

export const ORG_HEADER = 'x-reins-org';

export const PROJECT_HEADER = 'x-reins-project';
/** Of old runs. No project can have this name. */
export const UNKNOWN_PROJECT = '(unknown)';

export type Role = 'viewer' | 'editor' | 'admin';

const name = z
  .string()
  .regex(
    /^\w[\w.-]{0,63}$/,
    'it takes up to 64 of the letters A to Z, digits, dots, dashes and underscores, and starts with no dot or dash',
  );
const names = z.array(z.string().trim().min(1).toLowerCase()).default([]);
const hash = z.string().regex(/^[\da-f]{64}$/);
const run = z.object({ uuid: z.uuid() });
const project = z.object({ project: name });
const secretName = z
  .string()
  .regex(
    /^[A-Za-z_]\w*$/,
    'it takes the letters A to Z, digits and underscores, and starts with no digit',
  );
const sender = project.extend({ repository: z.string().max(2000).optional() });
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
export type GitSource = z.output<typeof git> & { commit?: string; branch?: string };
export type Org = z.output<typeof org>;
export type RunChoices = z.output<typeof runChoices>;

/** What the address of a run's page is made of. */
export interface RunPlace {
  origin: string;
  org: string;
  project: string;
}

export interface ProjectName {
  name: string;
  isBound: boolean;
  isFromGit: boolean;
  /** That of the checkout which bound it last, or else which first sent it a run. */
  repository: string | null;
  /** What the pages have changed, and no checkout has bound. */
  changed: string[];
}

/** A file that the pages have changed since the project was bound. The links are for reading. */
export interface ServerChange {
  file: string;
  /** Each change of the file has another. */
  id: string;
  /** A checkout has bound it since. */
  isTaken: boolean;
  /** To the file as the pages left it. */
  link: string;
  /** What was bound. Null where the file is new, or that is not known. */
  base: { hash: string; link: string } | null;
}

/** A scenario's newest result on the main branch. */
export interface OnMain {
  branch?: string;
  result?: { uuid: string; runId: string; sid: string; passed: boolean };
}

export interface Pushed extends RunPlace {
  uuid: string;
  /** If this run is the project's first, the org's other projects. */
  startsBeside?: string[];
  /** False if the server had the run already. */
  isNew: boolean;
}

export interface Me {
  /** Null until it has signed in. */
  login: string | null;
  signIn: 'none' | 'token' | 'github';
  isAdmin: boolean;
  orgs: { name: string; role: Role; isRetired: boolean }[];
}

export interface Member {
  login: string;
  role: Role;
  seenAt: number;
  /** Those that are open, tokens included. */
  sessions: number;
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
  /** Of the finished ones. The rest were cancelled. */
  passed: number;
  failed: number;
  /** They did not pass, and do not fail the run: in quarantine, skipped, or flaky where that is allowed. */
  excused: number;
  isDone: boolean;
  isCancelled: boolean;
  needs: string[];
  /** No worker that is alive offers all that it needs. */
  isUnroutable: boolean;
}

export interface JobRow {
  position: number;
  scenario: string;
  state: 'queued' | 'running' | 'not run' | 'cancelled' | ScenarioStatus;
  worker: string | null;
  log: string;
}

export interface JobResult {
  scenarios: ScenarioRecord[];
  yaml: string;
  backend?: string;
  reusedServer?: string;
}

export interface RunProgress extends Submission, RunPlace {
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
    /** The run's project, and by the sid of each failure how the main branch fares. */
    standing: oc
      .input(z.object({ uuid: z.string() }))
      .output(type<{ project: string; onMain: Record<string, OnMain> }>()),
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
    /** Also those that only have runs. The one that ran last comes first. */
    names: oc.output(type<ProjectName[]>()),
    list: oc.output(type<ProjectRow[]>()),
    changes: oc.input(project).output(type<ServerChange[]>()),
    put: oc
      .input(
        sender.extend({
          from: z.union([z.object({ files }), z.object({ archive: z.uuid() }), z.object({ git })]),
          /** The ids of the changes that these files have taken in. */
          pulled: z.array(z.string()).optional(),
          /** Those that this checkout has bound before, and so may take back. */
          bound: z.array(z.string()).optional(),
          dropsChanges: z.boolean().optional(),
        }),
      )
      .output(
        type<{
          files: number;
          commit?: string;
          kept: string[];
          removed: string[];
          bound: string[];
        }>(),
      ),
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
        ...sender.shape,
        files: files.optional(),
        git: z
          .object({ gitRevision: z.string(), gitBranch: z.string(), gitMainBranch: z.string() })
          .partial()
          .optional(),
        choices: runChoices.prefault({}),
      }),
    ),
    list: oc.output(type<Submission[]>()),
    of: oc.input(run).output(type<JobRow[]>()),
    /** Waits a moment for results beyond the first `after`. */
    watch: oc.input(run.extend({ after: z.int().min(0) })).output(type<RunProgress>()),
    cancel: oc.input(run),
    push: oc.input(sender.extend({ archive: z.uuid() })).output(type<Pushed>()),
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
    list: oc.output(type<{ org: Org; signedIn: Member[] }>()),
    saveOrg: oc.input(org),
    retireOrg: oc.input(z.object({ name })),
    restoreOrg: oc.input(z.object({ name })),
    /** With their tokens, in every org. */
    endSessions: oc.input(z.object({ login: z.string() })),
    audit: oc.output(type<{ at: number; login: string; action: string; subject: string }[]>()),
  },
  secrets: {
    /** The project's own, and those that its org shares. */
    list: oc.input(project.partial()).output(type<{ name: string; isShared: boolean }[]>()),
    /** With no project, it replaces a shared one. */
    set: oc.input(project.partial().extend({ name: secretName, value: z.string().min(1) })),
    remove: oc.input(project.partial().extend({ name: z.string() })),
  },
};

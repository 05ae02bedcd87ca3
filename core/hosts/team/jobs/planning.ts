// From a request to run, to the jobs of that run.
import path from 'node:path';
import { ORPCError } from '@orpc/server';
import { version } from '../../../../package.json';
import { portablePath } from '../../../base/files.ts';
import type { GitState } from '../../../base/git.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { MANIFEST_VERSION, type Manifest, type Stub } from '../../../engine/evidence/manifest.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { runIdAt } from '../../../engine/evidence/run-folder.ts';
import { learnSecrets } from '../../../engine/run/credentials.ts';
import { folderName } from '../../../engine/run/jobs.ts';
import { outsideTokens, unpinned } from '../../../engine/run/preflight.ts';
import { lastVerdicts } from '../../../results/history/last-verdicts.ts';
import { scenarioKey } from '../../../engine/run/records.ts';
import { select } from '../../../engine/run/run-options.ts';
import { LoadError } from '../../../language/scenario/problem.ts';
import { Bindings, secretNamesIn } from '../../../engine/session/bindings.ts';
import type { Files, GitSource, RunChoices } from '../page-calls.ts';
import type { Admission } from '../access/rules.ts';
import { secretValues } from '../access/secrets.ts';
import type { Briefing } from '../worker-calls.ts';
import { PostgresHistory } from '../history/postgres-history.ts';
import { hashOfFiles } from '../projects/files.ts';
import { guestSuite, inFolder } from '../projects/guest.ts';
import { Projects } from '../projects/projects.ts';
import { copyPrefix } from '../../../services/storage/transfer.ts';
import { audit, type Stores } from '../stores.ts';
import { SETTINGS_GROUPS } from '../../../project/added-settings.ts';

export interface AgentCommand {
  uuid: string;
  project: string;
  files?: Files;
  git?: GitState;
  choices: RunChoices;
}

export type StoredBriefing = Omit<Briefing, 'downloads' | 'secrets'> & { secrets: string[] };

export interface PlannedRun {
  project: string;
  blank: Manifest;
  brief: StoredBriefing;
  needs: string[];
  jobs: { stub: Stub; lock: string | undefined; seconds: number | undefined }[];
}

/** An editor may bring scenarios and an app, but not a config of their own. */
async function requireBoundConfig(
  projects: Projects,
  { project, choices }: AgentCommand,
  files: Files,
  target: Target,
): Promise<void> {
  const bound = await projects.require(project);
  const changed = target.configFiles
    .map((file) => portablePath(target.root, file))
    .find((name) => files[name]?.hash !== bound.files[name]?.hash);
  if (changed !== undefined || choices.url)
    throw new ORPCError('FORBIDDEN', {
      message: changed
        ? `${changed} differs from the one that is bound to ${project}, and only an admin may bring a config.`
        : 'Only an admin may run at another address.',
    });
}

function stateOf({ commit, branch, ref }: GitSource): GitState {
  return { gitRevision: commit, gitBranch: branch, gitMainBranch: ref ? undefined : branch };
}

export async function planRun(
  stores: Stores,
  { org, caller }: Admission,
  order: AgentCommand,
): Promise<PlannedRun> {
  const { uuid, project, choices } = order;
  const projects = new Projects(stores, org);
  copyPrefix(choices.evidencePrefix, uuid);
  let source = order.files ? { files: order.files, git: null } : await projects.require(project);
  if (source.git) source = await projects.bind(project, { git: source.git });
  const { files, git } = source;
  const folder = await projects.folderOf(files);
  const { target, sources, suite } = await guestSuite(folder, choices);
  if (!caller.isAdmin) await requireBoundConfig(projects, order, files, target);

  const declared = target.secrets === 'any' ? [] : target.secrets;
  const secrets = await secretValues(stores, { org, project }, declared);
  const masker = new Masker(target.redact);
  learnSecrets(suite.scenarios, target, new Bindings(target, secrets), masker);
  const history = new PostgresHistory(stores.database, { org, project });
  const earlier = choices.lastFailed ? await lastVerdicts(history, target.name) : undefined;
  const scenarios = await inFolder(folder, async () => {
    // By place, as a choice of browser makes copies.
    const numbered = suite.scenarios.map((scenario, place) => ({ ...scenario, place }));
    const chosen = select(numbered, choices, {
      sources,
      target,
      masker,
      earlier,
    }) as typeof numbered;
    const fluid = chosen.flatMap(unpinned);
    if (fluid.length > 0)
      throw new LoadError(
        fluid.map(({ at, reason }) => ({ ...at, severity: 'error', message: reason })),
      );
    return chosen;
  });
  const used = scenarios
    .filter(({ skip }) => !skip)
    .flatMap((one) =>
      outsideTokens(one).flatMap(({ token }) => (token.namespace === 'secrets' ? token.name : [])),
    );
  const unset = [
    ...used,
    ...secretNamesIn([target.access, SETTINGS_GROUPS.map((group) => group.required(target))]),
  ].find((name) => declared.includes(name) && !(name in secrets));
  if (unset)
    throw new UserError(
      `The secret ${unset} is not set for ${project} on the server, and none is sent from here.`,
      `have an admin run \`reins bind --secret ${unset}\``,
    );
  if (order.files && caller.isAdmin && !(await projects.find(project))) {
    await projects.bind(project, { files });
    await audit(stores, org, caller.login, 'bound', project);
  }

  const past = (await history.series(0))
    .filter((one) => one.target === target.name)
    .sort((a, b) => a.lastRunAt - b.lastRunAt);
  const seconds = new Map(past.map(({ key, meanSeconds }) => [key, meanSeconds]));
  const named = [target.configFile, target.device.path ?? []]
    .flat()
    .map((file) => portablePath(folder, file));
  const hashes = Object.fromEntries(
    named.flatMap((name) => (files[name] ? [[name, files[name].hash]] : [])),
  );
  const now = new Date();
  return {
    project,
    needs: [`platform:${target.platform}`, ...target.requires],
    brief: {
      org,
      files,
      isFromGit: git !== null,
      choices,
      selection: scenarios.map(({ place }) => place),
      secrets: declared,
    },
    blank: {
      schemaVersion: MANIFEST_VERSION,
      uuid,
      runId: runIdAt(now),
      target: target.name,
      kind: 'run',
      ok: false,
      backend: target.platform,
      sourceName: sources.map((one) => portablePath(folder, one) || '.').join(', '),
      description: suite.description === undefined ? undefined : masker.text(suite.description),
      touch_markers: choices.touchMarkers,
      started_at: now.getTime() / 1000,
      duration_s: 0,
      provenance: {
        scenarioHash: '',
        toolVersion: version,
        ...(git ? stateOf(git) : order.git),
        hashes: { '.': hashOfFiles(files), ...hashes },
      },
      scenarios: [],
    },
    jobs: scenarios.map((scenario, position) => {
      const own = scenario.redact ? masker.with(scenario.redact) : masker;
      const key = scenarioKey(scenario, target, own);
      const file = portablePath(folder, path.resolve(scenario.at.file));
      const stub = {
        scenario: own.text(scenario.name),
        key,
        sid: folderName(scenario, position, masker),
        file,
        line: scenario.at.line,
      };
      return { stub, lock: scenario.lock, seconds: seconds.get(key) };
    }),
  };
}

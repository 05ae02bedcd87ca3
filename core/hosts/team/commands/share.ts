// The commands that give a team server something.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { portablePath } from '../../../base/files.ts';
import {
  CONFIG_NAME,
  chooseTarget,
  loadEnvironment,
  type Project,
} from '../../../project/project.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { counted } from '../../../base/wording.ts';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import { zipRun } from '../../../results/reports/archive.ts';
import { gitStateOf } from '../../../base/git.ts';
import type { RunOptions } from '../../../engine/run/run-options.ts';
import { runChoices } from '../page-calls.ts';
import { Connection } from '../client/connection.ts';
import { linksTo } from '../client/links.ts';
import { projectName, projectOf } from '../client/project-name.ts';
import { boundIds, copyOf, noteBound, pullChanges, pulledIds } from '../client/pull.ts';
import { followRun } from '../client/remote-run.ts';
import { sendArchive, sendProject } from '../client/send-project.ts';
import { say, tell, warn } from '../../../services/terminal/output.ts';
import { loadSecrets } from '../../../services/runtime/runtime.ts';
import { withReporting } from '../../../services/terminal/reporting.ts';
import { cancelOnSignals } from '../../../services/terminal/signals.ts';
import {
  findRunsPlace,
  openRun,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';
import { findProject } from '../../../services/terminal/target-options.ts';

const PATIENCE_S = 300;
// prettier-ignore
const LOCAL_FLAGS = ['shard', 'workers', 'chaos', 'headed', 'udid', 'backend', 'baselines', 'schemas', 'goldens', 'score', 'logPredicate', 'logSubsystem'] as const;

export type ServerOptions = Pick<RunOptions, 'server' | 'org' | 'project' | 'config'>;
export type PushOptions = ServerOptions & RunsOptions;

export interface BindOptions extends ServerOptions {
  git?: string;
  ref?: string;
  folder?: string;
  zip?: string;
  secret?: string[];
  force?: boolean;
}

function connect({ server, org }: ServerOptions, signal?: AbortSignal): Connection {
  if (!server) throw new UserError('Name the server.', '--server localhost:4700');
  return new Connection({
    urls: server,
    org,
    token: process.env.REINS_TOKEN,
    patienceSeconds: PATIENCE_S,
    signal,
    warn,
  });
}

async function requireProject(files: string[], options: ServerOptions): Promise<Project> {
  const project = await findProject(files, options);
  if (!project)
    throw new UserError(
      `There is no ${CONFIG_NAME} here or above, and a server needs one.`,
      'reins init',
    );
  if (path.basename(project.configFile ?? '').replace('.yml', '.yaml') !== CONFIG_NAME)
    throw new UserError(`On a server, the config must be called ${CONFIG_NAME}.`);
  return project;
}

const MOST_NAMED = 20;

function newProjectNote(name: string, others: string[]): string {
  const beside = others.length > 0 ? `, beside ${others.join(', ')}. --project chooses one` : '';
  return `${name} is a new project there${beside}.`;
}

function lackedApp({ scenarios }: Manifest): boolean {
  return scenarios.some(({ failure }) => failure?.includes('services.server'));
}

export async function runOnServer(files: string[], options: RunOptions): Promise<Manifest> {
  const local = LOCAL_FLAGS.find((flag) => options[flag] !== undefined);
  if (local)
    throw new UserError(
      `--${local.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} is for a run on this machine, and not with --server.`,
    );
  const project = await requireProject(files, options);
  const [{ root }, target, uuid] = [project, chooseTarget(project, options.target), randomUUID()];
  const sources = files.map((file) => portablePath(root, file) || '.');
  const signal = cancelOnSignals();
  const connection = connect(options, signal);
  const { project: name, repository, known } = await projectOf(connection, root, options.project);
  const changed = known.find((one) => one.name === name)?.changed;
  if (!changed && known.length > 0)
    warn(
      newProjectNote(
        name,
        known.map((one) => one.name),
      ),
    );
  if (changed?.[0])
    warn(
      `This runs your own files. The server has changes of ${changed.join(', ')}, which \`reins pull\` brings.`,
    );
  await connection.api.jobs.submit({
    uuid,
    project: name,
    repository,
    files: await sendProject(
      connection,
      project,
      tell,
      files.length > 0 ? files : [target.scenariosDirectory],
    ),
    git: await gitStateOf(root),
    choices: runChoices.parse({ ...options, sources }),
  });
  const about = {
    target,
    secrets: await loadSecrets(target, []),
    sourceName: sources.join(', ') || portablePath(root, target.scenariosDirectory),
    backend: target.platform,
  };
  return withReporting(options, about, ({ runId, directory, listeners }) =>
    followRun(connection, {
      ...{ uuid, runId, directory, signal, warn },
      tell: options.json ? tell : say,
      async emit(event) {
        if (event.type === 'runFinished' && target.server && lackedApp(event.manifest))
          warn(
            'A worker starts no app server for files that were sent to it. Start the app where the workers reach it, or use `reins bind --git` and `reins worker --allow-commands`.',
          );
        for (const listener of listeners)
          await (async () => listener(event))().catch((error: unknown) =>
            warn(explainError(error)),
          );
      },
    }),
  );
}

export async function push(run: string | undefined, options: PushOptions): Promise<void> {
  const [connection, place] = [connect(options), await findRunsPlace(options)];
  const { directory, manifest } = await openRun(run, place);
  const sender = await projectOf(connection, place.root, options.project);
  const scratch = await mkdtemp(path.join(tmpdir(), 'reins-push-'));
  try {
    const zip = path.join(scratch, `${manifest.runId}.zip`);
    await zipRun(directory, zip);
    const pushed = await connection.api.jobs.push({
      project: sender.project,
      repository: sender.repository,
      archive: await sendArchive(connection, zip),
    });
    const { isNew, project, startsBeside } = pushed;
    say(
      isNew
        ? `Pushed ${manifest.runId} to ${connection.url}, in the project ${project}.`
        : `${connection.url} has ${manifest.runId} already, in the project ${project}.`,
    );
    if (startsBeside) say(newProjectNote(project, startsBeside));
    say(await linksTo(connection, pushed, manifest));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export async function bind(options: BindOptions): Promise<void> {
  const { git: url, ref, folder, zip, secret = [] } = options;
  const connection = connect(options);
  if (zip !== undefined && !existsSync(zip)) throw new UserError(`There is no file ${zip}.`);
  const local = (url ?? zip) ? undefined : await requireProject([], options);
  const environment = await loadEnvironment([process.cwd(), ...(local ? [local.root] : [])]);
  const unset = secret.find((name) => !environment[name]);
  if (unset !== undefined) throw new UserError(`${unset} is not set in the environment or .env.`);
  const { project, repository, known } = local
    ? await projectOf(connection, local.root, options.project)
    : {
        project: options.project ?? projectName((url ?? zip ?? '').replace(/\.(git|zip)$/, '')),
        known: await connection.api.projects.names(),
      };
  const pulled = local && (await pulledIds(local.root, project));
  const from = local
    ? { files: await sendProject(connection, local, tell) }
    : url
      ? { git: { url, ref, folder } }
      : { archive: await sendArchive(connection, zip ?? '') };
  const { files, commit, kept, removed, bound } = await connection.api.projects.put({
    project,
    from,
    repository,
    pulled,
    bound: local && (await boundIds(local.root, project)),
    dropsChanges: options.force,
  });
  if (local) await noteBound(local.root, project, bound);
  for (const name of secret)
    await connection.api.secrets.set({ project, name, value: environment[name] ?? '' });
  say(
    `Bound ${project}: ${counted(files, 'file')}${commit ? ` at ${commit.slice(0, 12)}` : ''}${secret.length > 0 ? `, and ${counted(secret.length, 'secret')}` : ''}.`,
  );
  const others = known.map(({ name }) => name);
  if (!others.includes(project)) say(newProjectNote(project, others));
  if (removed.length > 0)
    say(
      `It no longer has ${removed.slice(0, MOST_NAMED).join(', ')}${removed.length > MOST_NAMED ? ` and ${removed.length - MOST_NAMED} more` : ''}.`,
    );
  if (kept.length > 0)
    say(
      `It keeps the server's changes of ${kept.join(', ')}. \`reins pull\` brings them here, and --force drops them.`,
    );
}

export async function pull(options: ServerOptions): Promise<number> {
  const { root } = await requireProject([], options);
  const connection = connect(options);
  const { project } = await projectOf(connection, root, options.project);
  const outcomes = await pullChanges(connection, root, project);
  if (outcomes.length === 0)
    say(`Nothing of ${project} was changed on the server since it was bound.`);
  for (const [file, outcome] of outcomes)
    say(
      `${outcome.padEnd(10)}  ${file}${outcome === 'conflict' ? `: the server's is in ${copyOf(file)}` : ''}`,
    );
  if (outcomes.every(([, outcome]) => outcome !== 'conflict')) return 0;
  warn('Take what you want from each copy into your own file, delete the copy, and bind again.');
  return 1;
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import { quote } from 'shlex';
import { stringify } from 'yaml';
import { portablePath } from './files.ts';
import type { Project } from './project.ts';
import type { Target } from './target.ts';

export const CI_PROVIDERS = ['github', 'gitlab'] as const;
export type CiProvider = (typeof CI_PROVIDERS)[number];

export interface CiWorkflow {
  /** Where the provider looks for it: from the repository's root, which may lie above the project. */
  path: string;
  text: string;
  secrets: string[];
  /** What the user has to do before it can pass. */
  notes: string[];
}

export function ciWorkflow(
  provider: CiProvider,
  project: Project,
  target: Target,
  secrets: string[],
): CiWorkflow {
  const repository = repositoryRoot(project.root) ?? project.root;
  const folder = portablePath(repository, project.root);
  const choice = project.targets.length > 1 ? ` --target ${quote(target.name)}` : '';
  // `--no` keeps npx from fetching some other package of that name when Reins is not installed.
  const job = {
    folder,
    secrets,
    run: `npx --no reins run${choice}`,
    runs: path.posix.join(folder, 'runs'),
  };
  const isLocal = /^(localhost|127\.|\[::1\])/.test(URL.parse(target.url)?.host ?? '');
  const place =
    provider === 'github' ? 'an Actions secret of the repository' : 'a masked CI/CD variable';
  return {
    path: path.join(
      repository,
      provider === 'github' ? '.github/workflows/reins.yml' : '.gitlab-ci.yml',
    ),
    text: stringify(provider === 'github' ? githubWorkflow(job) : gitlabPipeline(job), {
      lineWidth: 0,
    }),
    secrets,
    notes: [
      "The job installs with `npm ci`, so Reins must be a dev dependency in the repository's package.json.",
      ...secrets.map((name) => `Add ${name} as ${place}.`),
      ...(isLocal && !target.server
        ? [
            `Nothing will answer at ${target.url} in CI until services.server.cmd in the config starts the app.`,
          ]
        : []),
    ],
  };
}

interface Job {
  folder: string;
  secrets: string[];
  run: string;
  runs: string;
}

function githubWorkflow({ folder, secrets, run, runs }: Job): object {
  const env = Object.fromEntries(secrets.map((name) => [name, `\${{ secrets.${name} }}`]));
  const steps = [
    { uses: 'actions/checkout@v5' },
    { uses: 'actions/setup-node@v5', with: { 'node-version': 24 } },
    { run: 'npm ci' },
    { run, ...(folder && { 'working-directory': folder }), ...(secrets.length > 0 && { env }) },
    {
      uses: 'actions/upload-artifact@v4',
      if: 'always()',
      with: { name: 'reins-runs', path: runs },
    },
  ];
  return {
    name: 'End-to-end tests',
    on: ['push', 'pull_request'],
    permissions: { contents: 'read' },
    jobs: { reins: { 'runs-on': 'ubuntu-latest', 'timeout-minutes': 30, steps } },
  };
}

function gitlabPipeline({ folder, run, runs }: Job): object {
  return {
    reins: {
      image: 'node:24',
      script: [
        'apt-get update && apt-get install -y chromium',
        'npm ci',
        ...(folder ? [`cd ${quote(folder)}`] : []),
        run,
      ],
      artifacts: { when: 'always', paths: [runs], reports: { junit: `${runs}/*/junit.xml` } },
    },
  };
}

function repositoryRoot(directory: string): string | undefined {
  if (existsSync(path.join(directory, '.git'))) return directory;
  const parent = path.dirname(directory);
  return parent === directory ? undefined : repositoryRoot(parent);
}

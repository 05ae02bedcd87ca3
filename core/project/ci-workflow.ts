import { existsSync } from 'node:fs';
import path from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import minVersion from 'semver/ranges/min-version.js';
import { quote } from 'shlex';
import { stringify } from 'yaml';
import { UserError } from '../base/errors.ts';
import { isDevice } from './config/device-settings.ts';
import { portablePath } from '../base/files.ts';
import type { Project } from './project.ts';
import type { Target } from './target.ts';

const USUAL_API_LEVEL = 34;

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
  targets: Target[],
  secrets: string[],
): CiWorkflow {
  const repository = repositoryRoot(project.root) ?? project.root;
  const folder = portablePath(repository, project.root);
  const jobs = targets.map((target): Job => {
    const choice = project.targets.length > 1 ? ` --target ${quote(target.name)}` : '';
    // `--no` keeps npx from fetching some other package of that name when Reins is not installed.
    return {
      target,
      folder,
      secrets,
      run: `npx --no reins run${choice}`,
      runs: path.posix.join(folder, 'runs'),
    };
  });
  const [job] = jobs as [Job];
  if (provider === 'gitlab' && needsDevice(job.target))
    throw new UserError(
      "Reins writes jobs with an emulator or a Simulator only for GitHub's runners.",
      '--ci github',
    );
  const place =
    provider === 'github' ? 'an Actions secret of the repository' : 'a masked CI/CD variable';
  return {
    path: path.join(
      repository,
      provider === 'github' ? '.github/workflows/reins.yml' : '.gitlab-ci.yml',
    ),
    text: stringify(provider === 'github' ? githubWorkflow(jobs) : gitlabPipeline(job), {
      lineWidth: 0,
    }),
    secrets,
    notes: [
      "The job installs with `npm ci`, so Reins must be a dev dependency in the repository's package.json.",
      ...secrets.map((name) => `Add ${name} as ${place}.`),
      ...targets.flatMap(lackOf),
    ],
  };
}

interface Job {
  target: Target;
  folder: string;
  secrets: string[];
  run: string;
  runs: string;
}

function needsDevice({ platform, device }: Target): boolean {
  return isDevice(platform) && !device.appium;
}

function lackOf(target: Target): string[] {
  const { url, server, name, device } = target;
  if (needsDevice(target))
    return device.path && device.build
      ? []
      : [
          `CI has no copy of the app until app.path of ${name} names a build, and app.build or a step of the job makes it.`,
        ];
  const isLocal = /^(localhost|127\.|\[::1\])/.test(URL.parse(url)?.host ?? '');
  return isLocal && !server
    ? [
        `Nothing will answer at ${url} in CI until services.server.cmd in the config starts the app.`,
      ]
    : [];
}

const ALLOW_KVM = `echo 'KERNEL=="kvm", MODE="0666"' | sudo tee /etc/udev/rules.d/99-kvm.rules
sudo udevadm control --reload-rules
sudo udevadm trigger --name-match=kvm`;

const INSTALL_SHELL = {
  name: "Install Chromium's headless shell, which is faster than the runner's Chrome",
  run: 'npx --no playwright install --only-shell chromium',
};

const BOOT_AN_IPHONE = `udid=$(xcrun simctl list devices available -j | jq -r '[.devices[][] | select(.name | startswith("iPhone"))] | last | .udid')
xcrun simctl bootstatus "$udid" -b`;

function runningSteps({ target, folder, secrets, run }: Job): object[] {
  const env = Object.fromEntries(secrets.map((name) => [name, `\${{ secrets.${name} }}`]));
  const [within, given] = [
    folder ? { 'working-directory': folder } : {},
    secrets.length > 0 ? { env } : {},
  ];
  const plain = { run, ...within, ...given };
  if (!needsDevice(target)) return [plain];
  const {
    models: [model],
    versions,
  } = target.device;
  if (target.platform === 'ios') {
    return [
      {
        name: 'Install WebDriverAgent',
        run: 'npm install --prefix ~/.reins appium-webdriveragent@16',
      },
      // With a model or a version, Reins boots the Simulator that fits.
      ...((model ?? versions) ? [] : [{ name: 'Boot a Simulator', run: BOOT_AN_IPHONE }]),
      plain,
    ];
  }
  const apiLevel =
    versions === undefined || satisfies(`${USUAL_API_LEVEL}.0.0`, versions)
      ? USUAL_API_LEVEL
      : minVersion(versions)?.major;
  return [
    { name: 'Let the emulator use KVM', run: ALLOW_KVM },
    {
      uses: 'reactivecircus/android-emulator-runner@v2',
      with: {
        'api-level': apiLevel,
        arch: 'x86_64',
        ...(model && { 'avd-name': model }),
        ...within,
        script: run,
      },
      ...given,
    },
  ];
}

function githubWorkflow(jobs: Job[]): object {
  const entries = jobs.map((job) => {
    const { target, runs } = job;
    const suffix = jobs.length > 1 ? `-${target.platform}` : '';
    const steps = [
      { uses: 'actions/checkout@v5' },
      { uses: 'actions/setup-node@v5', with: { 'node-version': 24 } },
      { run: 'npm ci' },
      ...(target.platform === 'web' ? [INSTALL_SHELL] : []),
      ...runningSteps(job),
      {
        uses: 'actions/upload-artifact@v4',
        if: 'always()',
        with: { name: `reins-runs${suffix}`, path: runs },
      },
    ];
    const isOnMac = needsDevice(target) && target.platform === 'ios';
    const minutes = needsDevice(target) ? 60 : 30;
    return [
      `reins${suffix}`,
      { 'runs-on': isOnMac ? 'macos-latest' : 'ubuntu-latest', 'timeout-minutes': minutes, steps },
    ] as const;
  });
  return {
    name: 'End-to-end tests',
    on: ['push', 'pull_request'],
    permissions: { contents: 'read' },
    jobs: Object.fromEntries(entries),
  };
}

function gitlabPipeline({ folder, run, runs }: Job): object {
  return {
    reins: {
      image: 'node:24',
      script: [
        'apt-get update && apt-get install -y chromium chromium-headless-shell',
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

import { Model } from '../../services/model/model.ts';
import { isInstalled } from '../../base/programs.ts';
import { isDevice } from '../../project/config/device-settings.ts';
import { loadEnvironment, type Project } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import type { Backend } from '../../engine/driver.ts';
import { toolchainFor } from '../../drivers/toolchain-for.ts';
import { findHeadlessShell } from '../../drivers/web/find-browser.ts';
import { quote } from '../../language/element/describe.ts';
import { explainError, messageOf, UserError } from '../../base/errors.ts';
import {
  describeHealth,
  type IdHealth,
  idHealth,
} from '../../language/element/ranking/id-health.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import { printable } from '../../results/reports/text.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import { unsupported } from '../../engine/run/preflight.ts';
import { Bindings } from '../../engine/session/bindings.ts';
import { Session } from '../../engine/session/session.ts';
import { cancelOnSignals } from '../../services/terminal/signals.ts';
import {
  findTarget,
  requireSuite,
  type TargetOptions,
} from '../../services/terminal/target-options.ts';
import { FEATURES } from '../features.ts';
import { AppRuntime } from '../../services/runtime/app-runtime.ts';

export interface DoctorOptions extends TargetOptions {
  scenario?: string;
  environmentOnly?: boolean;
}

/** Prints checks with no secret in them, and remembers whether one failed. */
class Checklist {
  readonly masker = new Masker();
  isOk = true;

  say(line: string): void {
    console.log(printable(this.masker.text(line)));
  }

  fail(fault: string): void {
    this.isOk = false;
    this.say(`✗ ${fault.replaceAll('\n', '\n  ')}`);
  }

  /** `work` gives what is right, or throws what is wrong. */
  check(work: () => Promise<string>): Promise<boolean> {
    return work().then(
      (finding) => (this.say(`✓ ${finding}`), true),
      (error: unknown) => (this.fail(explainError(error)), false),
    );
  }
}

export async function doctor(options: DoctorOptions): Promise<number> {
  const files = options.scenario === undefined ? [] : [options.scenario];
  const { project, target } = await findTarget(files, options);
  const environment = await loadEnvironment([process.cwd(), target.root]);
  const bindings = new Bindings(target, environment);
  const list = new Checklist();
  bindings.secretValues([]).forEach((value) => list.masker.learn(value));
  const app = new AppRuntime();
  const backends = await app.choose(target).catch((error: unknown) => {
    list.fail(explainError(error));
    return [];
  });

  for (const scenario of files.length > 0 ? (await requireSuite(files, target)).scenarios : []) {
    const faults = backends.flatMap((backend) =>
      unsupported(scenario, target, backend.capabilitiesFor(targetFor(scenario, target))),
    );
    for (const fault of new Set(faults.map(({ at, reason }) => `${at.file}:${at.line}: ${reason}`)))
      list.fail(fault);
  }
  const signal = cancelOnSignals();
  try {
    list.say(`✓ Node ${process.versions.node}`);
    const tools = isDevice(target.platform)
      ? (await toolchainFor(target.platform, target.device)).checks(target)
      : [];
    const hasTools = [];
    for (const check of tools) hasTools.push(await list.check(check));
    const usable: Backend[] = [];
    for (const backend of hasTools.includes(false) ? [] : backends) {
      await list.check(async () => {
        await backend.start();
        if (backend.unmet) throw new UserError(backend.unmet.reason);
        usable.push(backend);
        return tools.length > 0
          ? `${backend.version} is ready`
          : `${backend.engine ?? backend.name} ${backend.version ?? 'backend'}`;
      });
    }
    if (await lacksShell(target))
      list.say(
        "- Runs are faster with Chromium's headless shell: `npx playwright install --only-shell chromium`, or on Debian `apt-get install chromium-headless-shell`.",
      );
    for (const name of target.secrets === 'any' ? [] : target.secrets) {
      await list.check(
        async () => bindings.valueOf({ namespace: 'secrets', name }) && `The secret ${name} is set`,
      );
    }
    // adb and simctl record their own videos.
    if (tools.length === 0)
      list.say(
        isInstalled('ffmpeg', '-version')
          ? '✓ ffmpeg'
          : '- ffmpeg is not installed. Only `video` needs it.',
      );
    list.say(
      await Model.open({ settings: target.ai, target, environment, masker: list.masker }).then(
        ({ name }) => `✓ A model is set up: ${name}. It was not called.`,
        (error: unknown) =>
          `- Optional, for \`record --goal\`, \`explore\` and \`--ai\`: ${messageOf(error)}`,
      ),
    );

    const added = await Promise.all(
      FEATURES.flatMap(
        (one) => one.doctor?.({ target, bindings, masker: list.masker }, signal) ?? [],
      ),
    );
    for (const check of added.flatMap(({ atRest }) => atRest)) await list.check(check);
    const [backend] = usable;
    if (backend && !options.environmentOnly) {
      let health: IdHealth | undefined;
      await list.check(async () => {
        await app.startServer(target, environment, signal);
        for (const check of added.flatMap(({ live }) => live)) await list.check(check);
        if (target.platform === 'api') return 'It has no screen to grade';
        const session = await Session.open({ backend, target, bindings, masker: list.masker });
        session.listen(
          (event) =>
            event.type === 'warning' && session.app().device && list.say(`- ${event.text}`),
        );
        try {
          await session.launch(signal);
          health = await healthOf(session, project, target, signal);
        } finally {
          await session.close();
        }
        return `The app opens${target.url && ` at ${target.url}`}`;
      });
      if (health) printHealth(health, project.doctor !== undefined, list);
    }
  } finally {
    await app.close();
  }
  return list.isOk ? 0 : 1;
}

async function lacksShell({ platform, browser }: Target): Promise<boolean> {
  const isNamed = browser.attach || browser.path || process.env.REINS_BROWSER_PATH;
  const wouldUseIt = platform === 'web' && browser.engines.includes('chromium') && !isNamed;
  return wouldUseIt && !(await findHeadlessShell());
}

async function healthOf(
  session: Session,
  project: Project,
  target: Target,
  signal: AbortSignal,
): Promise<IdHealth> {
  // An app that draws itself after the load event would otherwise be graded while blank.
  await session.awaitQuiet('judge', signal, 2);
  return idHealth(await session.app(signal).snapshot(), target.idNamespaces, project.doctor);
}

function printHealth(health: IdHealth, wantsIds: boolean, list: Checklist): void {
  const section = (heading: string, lines: string[]): void => {
    if (lines.length > 0) list.say([heading, ...lines].join('\n  '));
  };
  list.say(`\n${describeHealth(health)}`);
  if (health.actionable === 0) list.say('The screen has nothing to act on.');
  else if (health.grade !== 'Ready' && health.lacking.length > 0)
    list.say(
      `Flows can still be recorded. ${wantsIds ? 'They then use labels, which break with the wording.' : 'A label or a test id on these controls makes them last.'}`,
    );
  section(
    wantsIds ? 'Controls without an id:' : 'Controls that only a fragile selector names:',
    health.lacking.map(
      ({ label, traits, frame }) =>
        `${quote(label ?? '', list.masker.text)}  ${traits.join(', ')}  ${inlineYaml(frame.map(Math.round))}`,
    ),
  );
  section('Ids outside app.idNamespaces:', health.offNamespace);
  section('Ids that several elements share:', health.duplicateIds);
  if (health.grade === 'Blocked') list.isOk = false;
}

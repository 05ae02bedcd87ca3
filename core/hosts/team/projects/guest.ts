// Loads a project that someone else wrote.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { displayPath, isInside } from '../../../base/files.ts';
import {
  chooseTarget,
  CONFIG_NAME,
  configIn,
  loadProject,
  type Project,
} from '../../../project/project.ts';
import { loadSuite, type Suite } from '../../../project/suite.ts';
import { type Target, withAddress } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { withFlags } from '../../../engine/run/run-options.ts';
import { errorsIn, LoadError } from '../../../language/scenario/problem.ts';
import type { RunChoices } from '../page-calls.ts';
import { SETTINGS_GROUPS } from '../../../project/added-settings.ts';

/** Its users know their files by the paths inside the project. */
export function withoutFolder(text: string, folder: string): string {
  return [realpathSync(folder), folder, displayPath(folder)].reduce(
    (rest, own) => rest.replaceAll(own + path.sep, '').replaceAll(own, '.'),
    text,
  );
}

export async function inFolder<Result>(
  folder: string,
  work: () => Promise<Result>,
): Promise<Result> {
  return work().catch((error: unknown) => {
    throw error instanceof UserError
      ? new UserError(withoutFolder(error.message, folder), error.remedy)
      : error;
  });
}

function confine(place: string | undefined, root: string, setting: string): void {
  if (
    place !== undefined &&
    !/^https?:\/\//i.test(place) &&
    !isInside(root, path.resolve(root, place))
  )
    throw new UserError(`${setting} leads out of the project, and on a server no path may.`);
}

function asGuest(target: Target, mayRunCommands: boolean): Target {
  const { root, browser, device, server, directories } = target;
  const places = {
    'paths.scenarios': [target.scenariosDirectory],
    paths: Object.values(directories),
    'app.path': [device.path],
    'app.clientCertificate': Object.values(target.clientCertificate ?? {}),
    ...Object.fromEntries(SETTINGS_GROUPS.map((group) => [group.name, group.paths(target)])),
    'services.server.cwd': [server?.cwd],
    'driver.runner.testRunner': [device.runner.testRunner],
    plugins: target.plugins,
  };
  for (const [setting, list] of Object.entries(places))
    for (const place of list) confine(place, root, setting);
  const guest = {
    ...target,
    guest: { mayRunCommands },
    browser: { ...browser, attach: undefined, headless: true },
  };
  if (mayRunCommands) return guest;
  return {
    ...guest,
    server: undefined,
    plugins: [],
    browser: { ...guest.browser, path: undefined },
    device: {
      ...device,
      build: undefined,
      runner: { ...device.runner, build: undefined, testRunner: undefined },
    },
  };
}

export async function guestProject(folder: string, mayRunCommands = false): Promise<Project> {
  const config = configIn(folder);
  if (!config) throw new UserError(`The project has no ${CONFIG_NAME} at its top.`);
  const project = await loadProject(config);
  return { ...project, targets: project.targets.map((target) => asGuest(target, mayRunCommands)) };
}

/** The server and each worker load the same suite from the same files. */
export function guestSuite(
  folder: string,
  choices: RunChoices,
  mayRunCommands = false,
): Promise<{ target: Target; sources: string[]; suite: Suite }> {
  return inFolder(folder, async () => {
    const target = withFlags(
      withAddress(
        chooseTarget(await guestProject(folder, mayRunCommands), choices.target),
        choices.url,
      ),
      choices,
    );
    for (const source of choices.sources ?? [])
      confine(path.resolve(folder, source), folder, source);
    const sources = choices.sources?.length
      ? choices.sources.map((source) => path.resolve(folder, source))
      : [target.scenariosDirectory];
    const suite = await loadSuite(sources, target);
    if (errorsIn(suite.problems).length > 0) throw new LoadError(suite.problems);
    return { target, sources, suite };
  });
}

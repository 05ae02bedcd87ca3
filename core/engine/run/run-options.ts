// What the flags of `run` do to the target and to the suite.
import path from 'node:path';
import { isDevice } from '../../project/config/device-settings.ts';
import { displayPath } from '../../base/files.ts';
import type { Target } from '../../project/target.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import { compileRegex } from '../../language/element/patterns.ts';
import type { ConfigSource, Manifest } from '../evidence/manifest.ts';
import type { GitConfigOptions } from '../../project/git-config.ts';
import type { Masker } from '../evidence/masking/masker.ts';
import { withoutEngines } from './jobs.ts';
import { type Earlier, standInsFor } from './failed-before.ts';
import { scenarioKey } from './records.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import { type Engine, ENGINES } from '../../language/scenario/settings.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';

export interface TargetOptions {
  config?: string;
  /** Where the config was fetched from. */
  configSource?: ConfigSource;
  target?: string;
  url?: string;
  backend?: string;
  udid?: string[];
}

export interface RunOptions extends TargetOptions, GitConfigOptions {
  scenario?: string[];
  tag?: string[];
  exclude?: string[];
  grep?: string;
  lastFailed?: boolean;
  shard?: Manifest['shard'];
  workers?: number;
  repeat?: number;
  retries?: number;
  allowFlaky?: boolean;
  chaos?: boolean;
  seed?: number;
  timeout?: number;
  var?: Record<string, string>;
  browser?: string;
  browsers?: string[];
  headed?: boolean;
  erase?: boolean;
  systemAlertHandling?: boolean;
  alertInstruction?: string;
  logPredicate?: string;
  logSubsystem?: string;
  network?: boolean;
  baselines?: string;
  schemas?: string;
  goldens?: string;
  keep?: Target['keep'];
  touchMarkers?: boolean;
  runsDir?: string;
  zip?: boolean;
  progress?: boolean;
  score?: boolean;
  json?: boolean;
  server?: string[];
  org?: string;
  project?: string;
  evidenceStore?: string;
  evidencePrefix?: string;
}

function enginesOf({
  browser,
  browsers = browser === undefined ? undefined : [browser],
}: RunOptions): Engine[] | undefined {
  const engines = browsers?.map((typed) => {
    const engine = ENGINES.find((one) => one === typed.toLowerCase());
    if (!engine) throw new UserError(unknownName('browser', typed, ENGINES));
    return engine;
  });
  return engines && [...new Set(engines)];
}

export function withFlags(target: Target, options: RunOptions): Target {
  const { browser, directories } = target;
  const { systemAlertHandling: enabled, alertInstruction: instruction } = options;
  const folder = (kind: keyof Target['directories']): string | undefined =>
    options[kind] === undefined ? directories[kind] : path.resolve(options[kind]);
  const webOnly =
    target.platform === 'fake'
      ? (['browsers'] as const)
      : (['browsers', 'browser', 'chaos'] as const);
  const misplaced = target.platform !== 'web' && webOnly.find((flag) => options[flag]);
  if (misplaced)
    throw new UserError(`--${misplaced} needs a web target, and ${target.name} is not one.`);
  const engines = enginesOf(options) ?? browser.engines;
  return {
    ...target,
    siblings: target.siblings.map((other) =>
      withFlags(other, { timeout: options.timeout, headed: options.headed }),
    ),
    timeout: options.timeout ?? target.timeout,
    network: options.network ?? target.network,
    keep: options.keep ?? target.keep,
    vars: { ...target.vars, ...options.var },
    directories: {
      baselines: folder('baselines'),
      schemas: folder('schemas'),
      goldens: folder('goldens'),
    },
    device: {
      ...target.device,
      erase: options.erase ?? target.device.erase,
      forcedErase: options.erase,
      forcedAlerts: (enabled ?? instruction) === undefined ? undefined : { enabled, instruction },
      log: { predicate: options.logPredicate, subsystem: options.logSubsystem },
    },
    browser: {
      ...browser,
      engines,
      // These were said of the config's own browser.
      ...(engines.join() !== browser.engines.join() && { path: undefined, version: undefined }),
      headless: options.headed === undefined ? browser.headless : !options.headed,
    },
  };
}

/** A device serves one scenario at a time, so the devices that were named set the number. */
export function workersFor(
  { platform, device }: Target,
  kinds: number,
  asked: number | undefined,
): number | undefined {
  if (!isDevice(platform) || device.appium) return asked;
  return Math.min(asked ?? (device.ids.length || 1), device.ids.length || kinds);
}

export interface Selection {
  sources: string[];
  target: Target;
  masker: Masker;
  /** Only what failed: with `--last-failed` in the history, and without it in one run. */
  earlier?: Earlier;
}

/** For each scenario that failed, those that stand for it now. */
export function failedAmong(
  scenarios: Scenario[],
  { target, masker, earlier }: Omit<Selection, 'sources'>,
): Scenario[][] {
  const keyOf = (scenario: Scenario): string =>
    scenarioKey(scenario, target, masker.with(target.redact).with(scenario.redact));
  return earlier ? standInsFor(earlier, scenarios, keyOf) : [];
}

export function select(
  scenarios: Scenario[],
  options: RunOptions,
  { sources, target, masker, earlier }: Selection,
): Scenario[] {
  if (scenarios.length === 0) {
    throw new UserError(
      `There is no scenario in ${sources.map(displayPath).join(', ')}.`,
      '`reins open` to record one',
    );
  }
  const { tag, exclude = [], grep } = options;
  const hasAny = ({ tags }: Scenario, wanted: string[]): boolean =>
    tags.some((one) => wanted.includes(one));
  const known = [...new Set(scenarios.flatMap(({ tags }) => tags))].join(', ');
  const pattern = patternOf(grep);
  const failed = new Set(failedAmong(scenarios, { target, masker, earlier }).flat());
  const filters: [keeps: (scenario: Scenario) => boolean, otherwise: string][] = [
    [(one) => !hasAny(one, target.exclude), `The target's run.exclude leaves no scenario.`],
    [
      (one) => (!tag || hasAny(one, tag)) && !hasAny(one, exclude),
      `Those tags select no scenario. ${known ? `The tags in use are: ${known}.` : 'None has a tag.'}`,
    ],
    [({ name }) => pattern.test(name), `No scenario's name fits /${grep}/.`],
    [
      (one) => !earlier || failed.has(one),
      options.lastFailed
        ? 'None of these scenarios failed when it last ran.'
        : 'The suite no longer has the scenarios that failed.',
    ],
  ];
  const selected = filters.reduce((kept, [keeps, otherwise]) => {
    const rest = kept.filter(keeps);
    if (rest.length === 0) throw new UserError(otherwise);
    return rest;
  }, scenarios);
  return enginesOf(options) ? selected.map(withoutEngines) : selected;
}

function patternOf(grep = ''): RegExp {
  try {
    return compileRegex(grep);
  } catch (error) {
    throw new UserError(
      `--grep is not a valid regular expression: ${messageOf(error).split(': ').at(-1)}.`,
    );
  }
}

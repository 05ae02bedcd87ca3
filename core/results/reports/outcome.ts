import { counted } from '../../base/wording.ts';
import {
  type Artifact,
  type AssertionRecord,
  attemptsOf,
  failureOf,
  failureText,
  type Manifest,
  recordOfFault,
  type ScenarioRecord,
} from '../../engine/evidence/manifest.ts';
import type { Masked } from '../../engine/evidence/masking/masked.ts';

/** The attempt that explains a scenario's status: for a flaky one, the last that failed. */
export function tellingAttempt(scenario: ScenarioRecord): ScenarioRecord {
  return (scenario.status === 'flaky' && scenario.earlier_attempts?.at(-1)) || scenario;
}

export const CLEANUP_FAILED = 'The cleanup failed, so data may be left in the app.';

/** Of all its attempts, as a later one may not remove what an earlier one left. */
export function cleanupFailuresOf(scenario: ScenarioRecord): string[] {
  return [...new Set(attemptsOf(scenario).flatMap((one) => one.cleanup_failures ?? []))];
}

/** Those that the scenario's own failure does not tell of. */
export function furtherCleanupFailures(scenario: ScenarioRecord): string[] {
  const { file, line, reason } = failureOf(tellingAttempt(scenario));
  return cleanupFailuresOf(scenario).filter(
    (text) => !(text.match(/^.*?:\d+/)?.[0] === `${file}:${line}` && text.endsWith(reason)),
  );
}

export function cleanupNote({ scenarios }: Manifest): string | undefined {
  const { length } = scenarios.filter((one) => cleanupFailuresOf(one).length > 0);
  if (length === 0) return undefined;
  return `The cleanup failed in ${counted(length, 'scenario')}, so data may be left in the app.`;
}

/** It goes first, as reports cut a long reason short. */
export function cleanupMark(scenario: ScenarioRecord): string {
  return cleanupFailuresOf(scenario).length > 0 ? '[cleanup failed: data may be left] ' : '';
}

/** Why a scenario did not simply pass. */
export function reasonOf(scenario: ScenarioRecord): string {
  const further = furtherCleanupFailures(scenario).map((text) => `\nCleanup: ${text}`);
  return cleanupMark(scenario) + statusReason(scenario) + further.join('');
}

export function statusReason(scenario: ScenarioRecord): string {
  const failure = failureText(tellingAttempt(scenario));
  switch (scenario.status) {
    case 'flaky':
      return `flaky, passed on attempt ${attemptsOf(scenario).length} after ${failure}`;
    case 'quarantined':
      return `quarantined${scenario.skip_reason ? ` (${scenario.skip_reason})` : ''}: ${failure}`;
    case 'skipped':
      return scenario.skip_reason ?? '';
    default:
      return failure;
  }
}

/** The name, with the engine in a matrix, where a sid starts with its engine's folder. */
export function titleOf({ scenario, sid, engine }: ScenarioRecord): string {
  return engine && sid.startsWith(`${engine}/`) ? `${scenario} [${engine}]` : scenario;
}

/** Why a run failed though none of its scenarios did. */
export function runFault(manifest: Manifest): string | undefined {
  if (manifest.ok || manifest.scenarios.some((one) => !one.ok)) return undefined;
  return hasEnded(manifest)
    ? 'Nothing ran, as no scenario applies to this browser or device.'
    : 'The run was killed before its end.';
}

/** The hash is the last thing that a run works out. */
export function hasEnded({ provenance }: Manifest): boolean {
  return provenance.scenarioHash !== '';
}

/** For formats that know only tests: a run that failed has one that failed. */
export function casesOf(manifest: Manifest): ScenarioRecord[] {
  const { scenarios, sourceName: file, started_at } = manifest;
  const [fault, name] = [runFault(manifest), 'The run as a whole' as Masked];
  const stub = { scenario: name, key: name, sid: '', file, line: 1 };
  return fault ? [...scenarios, recordOfFault(stub, fault, started_at)] : scenarios;
}

export function reuseNote(address: string): string {
  return `The app's server was already answering at ${address}, so Reins used that one and started none.`;
}

export function assertionsOf({ steps, expect_results }: ScenarioRecord): AssertionRecord[] {
  return [...steps.flatMap((step) => step.assertion_results), ...expect_results];
}

/** In the order in which they were taken. A file that several steps share is there each time. */
export function artifactsOf({ steps, artifacts }: ScenarioRecord): Artifact[] {
  return [...steps.flatMap((step) => step.artifacts), ...artifacts];
}

export function distinctArtifacts(scenario: ScenarioRecord): Artifact[] {
  return [...new Map(artifactsOf(scenario).map((one) => [one.name, one])).values()];
}

export function artifactName(artifacts: Artifact[], kind: Artifact['kind']): string | undefined {
  return artifacts.findLast((artifact) => artifact.kind === kind)?.name;
}

/** Cleanup steps run after the failure, so the last picture may not be its own. */
export function failureScreen(attempt: ScenarioRecord): string | undefined {
  const failed = attempt.steps.find(({ ok }) => !ok);
  return (
    artifactName(failed?.artifacts ?? [], 'screenshot.after') ??
    artifactName(artifactsOf(attempt), 'screenshot.after')
  );
}

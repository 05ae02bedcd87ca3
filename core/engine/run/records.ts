import { createHash } from 'node:crypto';
import path from 'node:path';
import { stringify } from 'yaml';
import { portablePath } from '../../base/files.ts';
import type { Target } from '../../project/target.ts';
import type { Artifact, AssertionRecord, StepRecord, TargetRecord } from '../evidence/manifest.ts';
import type { Masked } from '../evidence/masking/masked.ts';
import { Masker } from '../evidence/masking/masker.ts';
import { type Scenario, scenarioData } from '../../language/scenario/scenario.ts';
import type { Undone } from '../session/add-ons.ts';
import type { StepResult } from '../session/session.ts';
import type { AssertionResult } from '../../language/steps/definition.ts';
import { isMap } from '../../language/steps/schema/fields.ts';
import type { Attachment } from '../../language/steps/services.ts';
import { openStep, type Step, stepTitle } from '../../language/steps/step.ts';
import { tokensOf } from '../../language/steps/schema/tokens.ts';

export function epochSeconds(): number {
  return Date.now() / 1000;
}

export function secondsSince(start: number): number {
  return Math.round((epochSeconds() - start) * 1000) / 1000;
}

/** The project-relative file and the name, by which the history knows a scenario. */
export function scenarioKey(
  { at, name }: Pick<Scenario, 'at' | 'name'>,
  { root }: Target,
  masker: Masker,
): Masked {
  return masker.text(`${portablePath(root, path.resolve(at.file))}::${name}`);
}

export function maskedIfAny(text: string | undefined, masker: Masker): Masked | undefined {
  return text === undefined ? undefined : masker.text(text);
}

/** The step is masked before it is quoted, as quoting may respell a secret. */
export function maskedTitle(step: Step, masker: Masker): Masked {
  return masker.text(stepTitle(masker.data(step)));
}

/** Stores the assertion's files, and names them in its record as they were stored. */
export async function assertionRecord(
  { ok, kind, detail, reason, from, files = [], visual, golden }: AssertionResult,
  masker: Masker,
  attach: (file: Attachment) => Promise<Artifact | undefined>,
): Promise<AssertionRecord> {
  const names = new Map<string | null, string | undefined>();
  for (const file of files) names.set(file.name, (await attach(file))?.name);
  const stored = (name: string | null): string | null => names.get(name) ?? null;
  return {
    ok,
    kind,
    detail: masker.text(detail),
    reason: reason === null ? null : masker.text(reason),
    from: maskedIfAny(from, masker),
    visual: visual && {
      ...masker.data(visual),
      actual: stored(visual.actual) ?? '',
      baseline: stored(visual.baseline),
      diff: stored(visual.diff),
    },
    golden: golden && { ...masker.data(golden), actual: stored(golden.actual) ?? '' },
  };
}

type ResultFields = Pick<
  StepRecord,
  | 'ok'
  | 'reason'
  | 'awaited'
  | 'warnings'
  | 'alerts'
  | 'generated'
  | 'decision'
  | 'fingerprint'
  | 'actuations'
>;

export function resultFields(
  step: Step,
  result: StepResult,
  masker: Masker,
  via: string,
): ResultFields {
  const { reason, awaited, warnings, alerts, generated, target, actuations } = result;
  const element = target && masker.element(target);
  const fingerprint = element && {
    identifier: element.identifier,
    role: element.role,
    label: element.label,
    traits: element.traits,
    attributes: element.attributes,
    frame: element.frame,
  };
  const { action, definition } = openStep(step);
  const wasRefused =
    reason !== null &&
    actuations.length === 0 &&
    definition.selectors &&
    !definition.isCheck &&
    !definition.nested;
  const attempts = wasRefused
    ? [{ gesture: action, points: [], target: target?.identifier ?? null }]
    : actuations;
  return {
    ok: reason === null,
    reason: reason === null ? null : masker.text(reason),
    awaited: awaited.map(masker.text),
    warnings: warnings.map(masker.text),
    alerts: alerts.map((message) => ({ label: masker.text(message) })),
    generated: maskedIfAny(generated, masker),
    decision: result.decision,
    fingerprint: (fingerprint as TargetRecord | undefined) ?? null,
    actuations: attempts.map((sent) => ({
      ...sent,
      via,
      unit: 'css-px',
      frame: target?.frame,
      target: sent.target === null ? null : masker.text(sent.target),
      accepted: !wasRefused,
    })),
  };
}

export function undoRecord(
  { title, startedAt, endedAt, fault }: Undone,
  masker: Masker,
): Omit<StepRecord, 'index' | 'file' | 'line'> {
  return {
    action: 'http',
    title: masker.text(title),
    phase: 'cleanup',
    ok: fault === null,
    reason: fault === null ? null : masker.text(fault),
    started_at: startedAt,
    duration_s: Number((endedAt - startedAt).toFixed(3)),
    awaited: [],
    warnings: [],
    fingerprint: null,
    assertion_results: [],
    actuations: [],
    artifacts: [],
  };
}

/** The scenarios as executed. */
export function executedYaml(scenarios: Scenario[], masker: Masker): Masked {
  const withoutSeeds = (key: unknown, value: unknown): unknown =>
    key === 'totp' && isMap(value) && 'secret' in value && tokensOf(value.secret).length === 0
      ? { ...value, secret: '<redacted>' }
      : value;
  const entries = scenarios.map((scenario) =>
    masker.with(scenario.redact).data(scenarioData(scenario)),
  );
  return Masker.serialise(entries as Masked<typeof entries>, (data) =>
    stringify(data, withoutSeeds, { lineWidth: 0 }),
  );
}

export function hashOf(yaml: Masked): string {
  return `sha256:${createHash('sha256').update(yaml).digest('hex')}`;
}

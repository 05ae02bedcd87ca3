import { createHash } from 'node:crypto';
import { stringify } from 'yaml';
import type { AssertionRecord, Fingerprint, StepRecord } from '../evidence/manifest.ts';
import type { Masked } from '../evidence/masked.ts';
import { Masker } from '../evidence/masker.ts';
import { type Scenario, scenarioData } from '../scenario/scenario.ts';
import type { StepResult } from '../session/session.ts';
import type { AssertionResult } from '../steps/definition.ts';
import { type Step, stepTitle } from '../steps/step.ts';

export function epochSeconds(): number {
  return Date.now() / 1000;
}

export function secondsSince(start: number): number {
  return Math.round((epochSeconds() - start) * 1000) / 1000;
}

/** The step is masked before it is quoted, as quoting may respell a secret. */
export function maskedTitle(step: Step, masker: Masker): Masked {
  return masker.text(stepTitle(masker.data(step)));
}

export function assertionRecord(
  { ok, kind, detail, reason }: AssertionResult,
  masker: Masker,
): AssertionRecord {
  return {
    ok,
    kind,
    detail: masker.text(detail),
    reason: reason === null ? null : masker.text(reason),
  };
}

export function resultFields(
  result: StepResult,
  masker: Masker,
): Pick<
  StepRecord,
  'ok' | 'reason' | 'awaited' | 'warnings' | 'fingerprint' | 'assertion_results' | 'actuations'
> {
  const { reason, awaited, warnings, target, assertions, actuations } = result;
  const element = target && masker.element(target);
  const fingerprint = element && {
    identifier: element.identifier,
    role: element.role,
    label: element.label,
    traits: element.traits,
    attributes: element.attributes,
    frame: element.frame,
  };
  return {
    ok: reason === null,
    reason: reason === null ? null : masker.text(reason),
    awaited: awaited.map(masker.text),
    warnings: warnings.map(masker.text),
    fingerprint: (fingerprint as Fingerprint | undefined) ?? null,
    assertion_results: assertions.map((assertion) => assertionRecord(assertion, masker)),
    actuations: actuations.map((sent) => ({
      ...sent,
      target: sent.target === null ? null : masker.text(sent.target),
    })),
  };
}

/** The scenarios as executed. */
export function executedYaml(scenarios: Scenario[], masker: Masker): Masked {
  return Masker.serialise(masker.data(scenarios.map(scenarioData)), (data) =>
    stringify(data, { lineWidth: 0 }),
  );
}

export function hashOf(yaml: Masked): string {
  return `sha256:${createHash('sha256').update(yaml).digest('hex')}`;
}

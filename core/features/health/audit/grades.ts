import { type Grade, gradeSelector } from '../../../language/element/ranking/grade.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { allSteps, type Scenario } from '../../../language/scenario/scenario.ts';
import { type Step, stepSelectors, stepTitle } from '../../../language/steps/step.ts';

export interface Finding {
  /** `file:line`, which may be in a component or the config. */
  where: string;
  kind: 'fragile-selector' | 'coordinate-gesture' | 'moderate-selector' | 'loose-wait';
  detail: string;
}

export interface Audit extends Record<Grade, number> {
  scenario: string;
  file: string;
  selectors: number;
  /** Stable selectors ÷ all; 1 without any. */
  stability: number;
  grade: 'Stable' | 'Moderate' | 'Fragile';
  findings: Finding[];
}

export function isFragile({ kind }: Finding): boolean {
  return kind === 'fragile-selector' || kind === 'coordinate-gesture';
}

export function auditScenario(scenario: Scenario): Audit {
  const counts = { stable: 0, moderate: 0, fragile: 0 };
  // A component that is used twice has each fault once.
  const distinct = new Map<string, Finding>();
  for (const { value: step, at } of allSteps(scenario)) {
    const found = faultsOf(step);
    for (const { selector } of stepSelectors(step)) {
      const { grade, reason } = gradeSelector(selector);
      counts[grade]++;
      if (grade !== 'stable')
        found.push({ kind: `${grade}-selector`, detail: `${inlineYaml(selector)}: ${reason}` });
    }
    const where = `${at.file}:${at.line}`;
    for (const one of found) distinct.set(`${where} ${one.detail}`, { where, ...one });
  }
  const findings = [...distinct.values()];
  const selectors = counts.stable + counts.moderate + counts.fragile;
  return {
    scenario: scenario.name,
    file: scenario.at.file,
    selectors,
    ...counts,
    stability: selectors > 0 ? counts.stable / selectors : 1,
    grade: findings.some(isFragile) ? 'Fragile' : findings.length > 0 ? 'Moderate' : 'Stable',
    findings,
  };
}

function faultsOf(step: Step): Omit<Finding, 'where'>[] {
  if (step.tapPoint ?? (step.swipe && 'from' in step.swipe))
    return [
      { kind: 'coordinate-gesture', detail: `${stepTitle(step)}: Points move with the layout` },
    ];
  if (typeof step.wait?.until === 'string')
    return [{ kind: 'loose-wait', detail: `${stepTitle(step)}: It names nothing to wait for` }];
  return [];
}

// What a stability check found, as it is printed and stored.
import { createHash } from 'node:crypto';
import { counted } from '../../../base/wording.ts';
import type { RankedSelector } from '../../../language/element/ranking/rank.ts';
import { orderlessKey, type Selector } from '../../../language/element/selector.ts';
import { type Scenario, scenarioData } from '../../../language/scenario/scenario.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { Cause } from './app-signs.ts';
import type { Match } from './subjects.ts';

export interface Cell {
  /** Only a `Match` other than `found` is the selector's fault. `not judged` follows another failure. */
  outcome: Match | 'late' | 'not shown' | 'failed' | 'not judged' | 'not reached';
  waitedSeconds: number;
  timeoutSeconds: number;
  lateSeconds?: number;
}

export interface CheckedSelector {
  file: string;
  line: number;
  action: string;
  /** As its file has it. */
  selector: Selector;
  grade: RankedSelector['grade'];
  /** One for each condition. */
  cells: Cell[];
  /** `advice` broke only where that does not count. `unproven` neither broke nor held everywhere. */
  verdict: 'held' | 'advice' | 'broke' | 'unproven';
  /** For one that broke: the best that held wherever it was tried, ready to be written. */
  best: RankedSelector | null;
  /** For one that broke and has no `best`. */
  advice?: string;
}

export interface Finding {
  cause: Cause;
  /** Of the step at which things went wrong. Null before the first. */
  file: string | null;
  line: number | null;
  text: string;
  evidence: string[];
  advice: string | null;
  /** It does not fail the check. */
  advisory: boolean;
}

/** Digests by which a step is found again after edits. */
export interface Anchor {
  scenario: string;
  actions: string;
  step: string;
  /** How many equal steps come before it. */
  earlier: number;
}

export interface CheckedWrite {
  file: string;
  line: number;
  /** The method and the path. */
  request: string;
  outcome: 'noticed' | 'unnoticed' | 'not tried';
  /** The line at which the flow failed. */
  failedAt: number | null;
  check: Step | null;
  anchor: Anchor | null;
}

export interface StabilityCheck {
  scenario: string;
  file: string;
  /** Epoch seconds. */
  checkedAt: number;
  /** Of the flow that was checked. */
  version: string;
  ok: boolean;
  summary: string;
  /** What the check did not cover, in sentences. */
  untried: string[];
  /** A `failure` is the first finding that is no selector's fault. */
  conditions: {
    name: string;
    description: string;
    advisory: boolean;
    failure: string | null;
    findings: Finding[];
  }[];
  selectors: CheckedSelector[];
  /** Null where no write was refused, as that was not asked for or the flow fails as it is. */
  writes: CheckedWrite[] | null;
}

export function digest(value: object | string): string {
  return createHash('sha256').update(orderlessKey({ value })).digest('base64url').slice(0, 16);
}

/** It takes in components and data rows, and no comment. */
export function versionOf(rows: Scenario[]): string {
  return digest(
    rows.map((row) => scenarioData({ ...row, skip: undefined, quarantine: undefined })),
  );
}

export const listed = (names: string[]): string => new Intl.ListFormat('en-GB').format(names);

/** It claims only what was seen. */
export function summaryOf({
  conditions,
  selectors,
  writes,
}: Pick<StabilityCheck, 'conditions' | 'selectors' | 'writes'>): string {
  const broken = selectors.filter(({ verdict }) => verdict === 'broke').length;
  const failed = conditions.filter(({ findings }) =>
    findings.some(({ cause, advisory }) => cause !== 'selector' && !advisory),
  );
  const unnoticed = writes?.filter(({ outcome }) => outcome === 'unnoticed').length ?? 0;
  const sentences = [
    broken > 0 && `${broken} of ${counted(selectors.length, 'selector')} broke.`,
    failed.length > 0 &&
      (failed[0] === conditions[0]
        ? 'The flow goes wrong as it is.'
        : `The flow goes wrong under ${listed(failed.map(({ name }) => name))}.`),
  ].filter(Boolean);
  if (sentences.length === 0) {
    const reached = selectors.filter(({ verdict }) => verdict !== 'unproven');
    const clean = conditions.filter(
      ({ failure }, at) => !failure && reached.every(({ cells }) => cells[at]?.outcome === 'found'),
    );
    const claim =
      selectors.length === 0
        ? 'The flow passed'
        : reached.length < selectors.length
          ? `${reached.length} of ${counted(selectors.length, 'selector')} held`
          : 'Every selector held';
    sentences.push(
      clean.length > 1
        ? `${claim} under ${listed(clean.map(({ name }) => name))}.`
        : `The flow passed one plain replay, which says little of its selectors.`,
    );
  }
  const which = writes?.length === 1 ? 'its write' : `${unnoticed} of its ${writes?.length} writes`;
  if (unnoticed > 0)
    sentences.push(`It does not notice when ${which} ${unnoticed === 1 ? 'fails' : 'fail'}.`);
  return sentences.join(' ');
}

/** One that was stored without findings has its failures as text, and is of no known version. */
export function storedCheck(json: string): StabilityCheck {
  const check = JSON.parse(json) as StabilityCheck;
  if (check.version) return check;
  const conditions = check.conditions.map((condition) => {
    const { failure: text, advisory } = condition;
    const blank = { file: null, line: null, evidence: [], advice: null, advisory };
    const findings: Finding[] = text === null ? [] : [{ ...blank, cause: 'unknown', text }];
    return { ...condition, findings };
  });
  const found = { ...check, conditions, writes: null };
  return { ...found, version: '', summary: summaryOf(found), untried: [] };
}

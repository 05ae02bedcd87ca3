import path from 'node:path';
import { escapeRegex } from '../../../language/element/patterns.ts';
import { allSteps, type Scenario } from '../../../language/scenario/scenario.ts';
import { openStep, stepTitle, type Step } from '../../../language/steps/step.ts';
import { checkedRequestsOf, idsOf, screensOf } from '../references.ts';
import type { ChangedFile } from './read-diff.ts';

export interface Reason {
  kind: 'id' | 'screen' | 'endpoint';
  value: string;
}

export interface Impact {
  affected: {
    /** `index` counts, from 0, every step that the scenario may run, and then its expectations. */
    step: { scenario: string; index: number; label: string; file: string; line: number };
    reasons: Reason[];
  }[];
  touched: Reason[];
  /** Changed files that could break any scenario. */
  unattributable: string[];
  /** Whether running only the affected scenarios is enough. */
  complete: boolean;
}

export function impactOf(scenarios: Scenario[], changes: ChangedFile[]): Impact {
  const steps = scenarios.flatMap((scenario) =>
    allSteps(scenario).map(({ value, at: { file, line } }, index) => ({
      step: { scenario: scenario.name, index, label: stepTitle(value), file, line },
      reasons: reasonsOf(value),
    })),
  );
  const values = [...new Set(steps.flatMap(({ reasons }) => reasons.map(({ value }) => value)))];
  const patterns = values.map((value) => ({ value, pattern: wholeWords(value) }));
  const suiteFiles = [...new Set(steps.map(({ step }) => path.resolve(step.file)))];

  const hits = new Set<string>();
  const unattributable = [];
  for (const [file, parts] of Map.groupBy(changes, (change) => change.file)) {
    const text = parts.flatMap(({ lines }) => lines).join('\n');
    const found = patterns.filter(
      ({ value, pattern }) => text.includes(value) && pattern.test(text),
    );
    for (const { value } of found) hits.add(value);
    // A step that was taken out of a scenario no longer leads to that scenario.
    const isOfSuite = suiteFiles.some((own) => own.endsWith(path.sep + path.normalize(file)));
    if (found.length === 0 || isOfSuite) unattributable.push(file);
  }

  const affected = steps
    .map(({ step, reasons }) => ({ step, reasons: reasons.filter(({ value }) => hits.has(value)) }))
    .filter(({ reasons }) => reasons.length > 0);
  return {
    affected,
    touched: distinct(affected.flatMap(({ reasons }) => reasons)),
    unattributable,
    complete: unattributable.length === 0,
  };
}

function reasonsOf(step: Step): Reason[] {
  const { args, definition } = openStep(step);
  const endpoints = [
    ...checkedRequestsOf(step).map(({ endpoint }) => endpoint.path ?? endpoint.url),
    definition.endpoint?.(args),
  ].filter((address) => address !== undefined);
  const reasons = [
    ...idsOf(step, 'id').map((value): Reason => ({ kind: 'id', value })),
    ...screensOf(step).map((address): Reason => ({ kind: 'screen', value: pathOf(address) })),
    ...endpoints.map((address): Reason => ({ kind: 'endpoint', value: pathOf(address) })),
  ];
  // `/` is on nearly every line of code, and would vouch for every file.
  return distinct(reasons.filter(({ value }) => /[\p{L}\d]/u.test(value)));
}

/** As written: `URL` would percent-encode it. */
function pathOf(address: string): string {
  return address
    .replace(/^(https?:\/\/[^/?#]*|\$\{[^}]*\}(?=\/))/i, '')
    .replace(/[?#](?!\/).*/, '');
}

/** The id `pay` is not in `payload`. */
function wholeWords(value: string): RegExp {
  const letter = '[\\p{L}\\d]';
  const [before, after] = [`(?:(?<!${letter})|(?!${letter}))`, `(?:(?!${letter})|(?<!${letter}))`];
  return new RegExp(before + escapeRegex(value) + after, 'u');
}

function distinct(reasons: Reason[]): Reason[] {
  return [...new Map(reasons.map((one) => [`${one.kind} ${one.value}`, one])).values()];
}

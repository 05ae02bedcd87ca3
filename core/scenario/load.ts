import { z } from 'zod';
import { assertion } from '../steps/assertion.ts';
import { fields, filledText, isMap, list, oneOrMore, type Path, text } from '../steps/fields.ts';
import { type Step, step } from '../steps/step.ts';
import { strayTokensIn, tokensIn } from '../steps/tokens.ts';
import { errorsIn, type Problem } from './problem.ts';
import type { Located, Scenario } from './scenario.ts';
import { YamlSource } from './yaml-source.ts';

const MAX_STEPS = 10_000;

export interface LoadedFile {
  /** What could be read. With an error among the problems it is for display, and must not run. */
  scenarios: Scenario[];
  problems: Problem[];
}

const fileSchema = fields(
  { schema: z.unknown().optional(), description: text.optional(), scenarios: list(z.unknown()) },
  { unsupported: ['components'] },
);

const scenarioSchema = fields(
  {
    name: filledText,
    description: text.optional(),
    from: text.optional(),
    tags: oneOrMore(filledText).optional(),
    skip: filledText.optional(),
    steps: list(z.unknown()).max(
      MAX_STEPS,
      `is limited to ${MAX_STEPS.toLocaleString('en')} steps`,
    ),
    expect: list(z.unknown()).optional(),
  },
  {
    example: '{ name: Sign in, steps: [] }',
    // prettier-ignore
    unsupported: [
      'quarantine', 'lock', 'data', 'dataFile', 'setup', 'before', 'cleanup', 'after', 'permissions',
      'preconditions', 'systemAlertHandling', 'interrupts', 'mocks', 'capturePolicy', 'redact',
      'network', 'targets', 'primaryTarget', 'hooks',
    ],
  },
);

export function loadScenarios(text: string, file: string): LoadedFile {
  const source = new YamlSource(text, file);
  const isReadable = source.value !== null || source.problems.length === 0;
  const scenarios = isReadable ? readFile(source) : [];
  return { scenarios, problems: source.sortedProblems() };
}

/** One step as a person types it, without the dash. */
export function loadStep(text: string): { step?: Step; problems: Problem[] } {
  const source = new YamlSource(text, 'step');
  const value = source.problems.length === 0 ? source.parse(step, source.value, []) : undefined;
  checkTokens(source, source.value, []);
  const problems = source.sortedProblems();
  return { step: errorsIn(problems).length === 0 ? value : undefined, problems };
}

/** Where a file's scenarios stand: at its root, or under `scenarios`. */
export function scenariosPath(file: unknown): Path {
  return Array.isArray(file) ? [] : ['scenarios'];
}

function readFile(source: YamlSource): Scenario[] {
  const { value } = source;
  if (isMap(value) && value.schema != null && Number(value.schema) !== 1) {
    source.report(['schema'], 'This version of Reins reads only schema 1.');
    return [];
  }
  if (!Array.isArray(value) && (!isMap(value) || 'steps' in value)) {
    const found = value === null ? 'This file is empty. ' : '';
    source.report(
      [],
      `${found}A scenario file is a list: start with \`- name: …\`, then \`steps:\`.`,
    );
    return [];
  }
  if (isMap(value)) source.parse(fileSchema, value, []);
  const entries = isMap(value) ? value.scenarios : value;
  if (!Array.isArray(entries)) return [];
  const path = scenariosPath(value);
  return entries.map((entry: unknown, at) => readScenario(source, entry, [...path, at]));
}

function readScenario(source: YamlSource, entry: unknown, path: Path): Scenario {
  const written = isMap(entry) ? entry : {};
  // `steps:` with nothing under it is what remains when the last step is deleted.
  const filled = written.steps === null ? { ...written, steps: [] } : entry;
  const head = source.parse(scenarioSchema, filled, path);
  return {
    name: head?.name ?? (typeof written.name === 'string' ? written.name : ''),
    description: head?.description,
    tags: [head?.tags ?? []].flat(),
    skip: head?.skip,
    steps: readEntries(source, step, written.steps, [...path, 'steps']),
    expect: readEntries(source, assertion, written.expect, [...path, 'expect']),
    at: source.locate(path),
  };
}

function readEntries<Entry>(
  source: YamlSource,
  schema: z.ZodType<Entry>,
  entries: unknown,
  path: Path,
): Located<Entry>[] {
  if (!Array.isArray(entries)) return [];
  return entries.flatMap((entry: unknown, index) => {
    const at = [...path, index];
    checkTokens(source, entry, at);
    const value = source.parse(schema, entry, at);
    if (value === undefined) return [];
    return [{ value, at: source.locate(at), lastLine: source.lastLineOf(at) }];
  });
}

function checkTokens(source: YamlSource, value: unknown, path: Path): void {
  if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) checkTokens(source, item, [...path, key]);
  }
  if (typeof value !== 'string') return;
  for (const { namespace, name } of tokensIn(value)) {
    if (namespace === 'params' || namespace === 'row') {
      source.report(path, `Nothing binds \${${namespace}.${name}} here.`);
    }
  }
  for (const stray of strayTokensIn(value)) {
    const advice = 'Did you mean ${secrets.…} or ${vars.…}? Write $${ for a literal ${.';
    source.warn(path, `${stray} is plain text. ${advice}`);
  }
}

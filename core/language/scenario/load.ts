import type { z } from 'zod';
import { assertion } from '../steps/assertion.ts';
import { isScriptAt } from '../steps/schema/embedding.ts';
import { isMap, type Path } from '../steps/schema/fields.ts';
import { type Step, step } from '../steps/step.ts';
import { strayTokensIn, tokensIn } from '../steps/schema/tokens.ts';
import { componentSchema, fileSchema, scenarioSchema } from './file-schema.ts';
import { locate, locateHooks, locateStep, locateSteps } from './hooks.ts';
import { errorsIn, type Problem } from './problem.ts';
import type { Component, Scenario } from './scenario.ts';
import { YamlSource } from './yaml-source.ts';
import { inOneSpelling } from './other-spellings.ts';

export interface LoadedFile {
  /** As written. With an error among the problems they are for display, and must not run. */
  scenarios: Scenario[];
  problems: Problem[];
  description?: string;
  /** Where the list of scenarios stands in the file's data. */
  root?: Path;
  /** Those of its `components` key. */
  components?: Map<string, Component>;
  /** For a file that is itself a component. */
  component?: Component;
}

export function loadScenarios(text: string, file: string): LoadedFile {
  const source = new YamlSource(text, file);
  const isReadable = source.value !== null || source.problems.length === 0;
  const content = isReadable ? readFile(source) : {};
  return { scenarios: [], ...content, problems: source.sortedProblems() };
}

/** One step as a person types it, without the dash. `params` are those of the component that holds it. */
export function loadStep(
  text: string,
  params: string[] = [],
): { step?: Step; problems: Problem[] } {
  const { value, problems } = loadEntry(step, text, params);
  return { step: value, problems };
}

export function loadEntry<Value>(
  schema: z.ZodType<Value>,
  text: string,
  params: string[] = [],
): { value?: Value; problems: Problem[] } {
  const source = new YamlSource(text, 'step');
  const value = source.problems.length === 0 ? source.parse(schema, source.value, []) : undefined;
  checkTokens(source, source.value, [], params);
  const problems = source.sortedProblems();
  return { value: errorsIn(problems).length === 0 ? value : undefined, problems };
}

/** Where a file's scenarios stand: at its root, or under `scenarios`. */
export function scenariosPath(file: unknown): Path {
  return Array.isArray(file) ? [] : ['scenarios'];
}

function readFile(source: YamlSource): Partial<LoadedFile> {
  const { value } = source;
  if (isMap(value) && value.schema != null && Number(value.schema) !== 1) {
    source.report(['schema'], 'This version of Reins reads only schema 1.');
    return {};
  }
  if (isMap(value) && 'steps' in value && !('name' in value)) {
    return { component: readComponent(source, value, []) };
  }
  if (!Array.isArray(value) && (!isMap(value) || 'steps' in value)) {
    const found = value === null ? 'This file is empty. ' : '';
    source.report(
      [],
      `${found}A scenario file is a list: start with \`- name: …\`, then \`steps:\`.`,
    );
    return {};
  }
  const head = isMap(value) ? source.parse(fileSchema, value, []) : undefined;
  const components = Object.entries(head?.components ?? {}).map(
    ([name, entry]) => [name, readComponent(source, entry, ['components', name])] as const,
  );
  const entries = isMap(value) ? value.scenarios : value;
  const path = scenariosPath(value);
  return {
    description: head?.description,
    root: path,
    components: new Map(components),
    scenarios: Array.isArray(entries)
      ? entries.map((entry: unknown, at) => readScenario(source, entry, [...path, at]))
      : [],
  };
}

function readComponent(source: YamlSource, entry: unknown, path: Path): Component {
  const parsed = source.parse(componentSchema, entry, path);
  const { params = [], steps = [] } = parsed ?? {};
  if (parsed) checkTokens(source, entry, path, params);
  return { params, steps: locateSteps(source, steps, [...path, 'steps']) };
}

function readScenario(source: YamlSource, entry: unknown, path: Path): Scenario {
  const written = isMap(entry) ? entry : {};
  // `steps:` with nothing under it is what remains when the last step is deleted.
  const filled = written.steps === null ? { ...written, steps: [] } : entry;
  const head = source.parse(scenarioSchema, filled, path);
  checkTokens(source, entry, path, []);
  const read = <Entry>(schema: z.ZodType<Entry>, key: string): [Entry, Path][] => {
    const entries = Array.isArray(written[key]) ? (written[key] as unknown[]) : [];
    return entries.flatMap((one, index): [Entry, Path][] => {
      const at = [...path, key, index];
      const value = source.parse(schema, one, at);
      return value === undefined ? [] : [[value, at]];
    });
  };
  return {
    ...(head && inOneSpelling(head)),
    name: head?.name ?? (typeof written.name === 'string' ? written.name : ''),
    tags: [head?.tags ?? []].flat(),
    steps: read(step, 'steps').map(([value, at]) => locateStep(source, value, at)),
    expect: read(assertion, 'expect').map(([value, at]) => locate(source, value, at)),
    ...locateHooks(source, head ?? {}, (key) => [...path, key]),
    at: source.locate(path),
  };
}

function checkTokens(source: YamlSource, value: unknown, path: Path, params: string[]): void {
  if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value))
      checkTokens(source, item, [...path, key], params);
  }
  if (typeof value !== 'string' || !value.includes('${') || isScriptAt(path.map(String))) return;
  for (const { namespace, name } of tokensIn(value)) {
    if (namespace === 'params' && !params.includes(name)) {
      source.report(
        path,
        `Nothing binds \${params.${name}} here. Only a component has \`params\`, and lists them.`,
      );
    }
  }
  for (const stray of strayTokensIn(value)) {
    const advice = 'Did you mean ${secrets.…} or ${vars.…}? Write $${ for a literal ${.';
    source.warn(path, `${stray} is plain text. ${advice}`);
  }
}

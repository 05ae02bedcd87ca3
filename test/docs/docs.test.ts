import { globSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { configJsonSchema } from '../../core/project/config/json-schema.ts';
import { parseProject } from '../../core/project/project.ts';
import { SETTING_LIST } from '../../core/project/config/settings.ts';
import { scenarioJsonSchema } from '../../core/language/scenario/json-schema.ts';
import { loadScenarios } from '../../core/language/scenario/load.ts';
import { formatProblem } from '../../core/language/scenario/problem.ts';
import { ASSERTIONS } from '../../core/language/steps/assertion.ts';
import { STEPS } from '../../core/language/steps/step.ts';
import { scenarioOf } from '../fixtures/run-steps.ts';
import { PAGE_NAMES, referencePage } from './reference.ts';

const SCHEMAS = { scenario: scenarioJsonSchema(), config: configJsonSchema() };
const ajv = new Ajv2020({ strict: false, inlineRefs: false, code: { optimize: false } });
const validators = { scenario: ajv.compile(SCHEMAS.scenario), config: ajv.compile(SCHEMAS.config) };
const kindOf = (yaml) => (/^targets:/m.test(yaml) ? 'config' : 'scenario');
const fitsSchema = (yaml) => validators[kindOf(yaml)](parse(yaml, { merge: true }));

function problemsOf(yaml) {
  if (kindOf(yaml) === 'scenario') return loadScenarios(yaml, 'f').problems.map(formatProblem);
  try {
    parseProject(yaml, resolve('reins.config.yaml'));
    return [];
  } catch (error) {
    return [error.message];
  }
}

function expectToLoad(yaml) {
  expect.soft(problemsOf(yaml), yaml).toEqual([]);
  expect.soft(fitsSchema(yaml), `The JSON Schema refuses:\n${yaml}`).toBe(true);
}

test.each(PAGE_NAMES)('docs/reference/%s.md is up to date', async (name) => {
  await expect(await referencePage(name)).toMatchFileSnapshot(`../../docs/reference/${name}.md`);
});

test('the example of every step and assertion loads, and fits the JSON Schema', () => {
  for (const [name, { example }] of Object.entries(STEPS))
    expectToLoad(scenarioOf(`- ${name}: ${example}`));
  for (const [name, { example }] of Object.entries(ASSERTIONS))
    expectToLoad(scenarioOf([], `expect:\n- ${name}: ${example}`));
});

test('the example of every setting loads, and fits the JSON Schema', () => {
  const base = `{ baseUrl: a.test, bundleId: a, package: a, launchServer: { cmd: a }, mailbox: { url: a } }`;
  for (const [name, { example, only: [platform] = ['web'] }] of SETTING_LIST) {
    const block = name.split('.').reduceRight((value, key) => `{ ${key}: ${value} }`, example);
    const own = name === 'platform' ? block : block.replace('{', `{ platform: ${platform},`);
    expectToLoad(`defaults: ${base}\ntemplates: { staging: {} }\ntargets: { app: ${own} }`);
  }
});

test('every YAML block of the manual loads, and fits the JSON Schema', () => {
  // Their examples are loaded from the definitions, above.
  const generated = PAGE_NAMES.map((name) => `docs/reference/${name}.md`);
  const blocks = globSync(['README.md', 'docs/**/*.md'], { exclude: generated }).flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/^```ya?ml\n([^]*?)^```/gm)].map(([, yaml]) => yaml),
  );
  expect(blocks.length).toBeGreaterThan(5);
  for (const yaml of blocks) {
    const isSteps = /^- (?!name:)/.test(yaml);
    expectToLoad(isSteps ? scenarioOf(yaml) : yaml);
  }
});

test.each([
  scenarioOf('- tpa: { id: a }'),
  scenarioOf('- tap: { id: a, within: { lable: b } }'),
  scenarioOf('- { tap: { id: a }, hover: { id: a } }'),
  scenarioOf('- { tap: { id: a }, timeuot: 1 }'),
  scenarioOf('- fill: { into: { id: a } }'),
  scenarioOf('- swipe: { on: { id: a }, direction: upp }'),
  scenarioOf('- if: { condition: { exists: { id: a } }, then: [tpa: { id: a }] }'),
  scenarioOf([], 'expect: [exsts: { id: a }]'),
  scenarioOf([], 'preconditions: { clok: 2031-04-09 }'),
  'components: { a: { steps: [bakc: {}] } }\nscenarios: []',
  'targets: { a: { platform: fake, run: { timeuot: 1 } } }',
  'targets: { a: { platform: wbe } }',
  'targets: { a: { baseUrl: a.test, launchServer: { cdm: a } } }',
  'targets: { a: { platform: web, app: { url: a.test, id: b } } }',
  'targets: { a: { platform: fake, hooks: { setup: [tpa: {}] } } }',
  'targets: { a: { platform: fake } }\ndefaults: { platforms: { wbe: {} } }',
])('the loader and the JSON Schema both refuse %j', (yaml) => {
  expect(problemsOf(yaml)).not.toEqual([]);
  expect(fitsSchema(yaml)).toBe(false);
});

test('each JSON Schema is under 120 kB without its indentation', () => {
  for (const schema of Object.values(SCHEMAS))
    expect(JSON.stringify(schema).length).toBeLessThan(120_000);
});

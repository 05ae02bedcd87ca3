// A line may be added to these snapshots. Taking one away, or changing it, breaks somebody's program.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TOOLS } from '../../core/features/agent/mcp-tools.ts';
import { resultJsonSchema } from '../../core/features/api/results.ts';
import * as library from '../../core/hosts/cli/library.ts';
import { program } from '../../core/hosts/cli/program.ts';
import { FLAT_NAMES, SETTING_LIST } from '../../core/project/config/settings.ts';
import { ASSERTIONS } from '../../core/language/steps/assertion.ts';
import { STEPS } from '../../core/language/steps/step.ts';
import { ROUTES } from '../../core/hosts/team/http.ts';
import { runCli } from '../hosts/cli/cli.ts';
import { REPOSITORY } from '../e2e/fixtures/processes.ts';
import { storedProject } from './stored-project.ts';

const pin = (name, lines) =>
  expect(`${[...new Set(lines)].sort().join('\n')}\n`).toMatchFileSnapshot(`public/${name}.txt`);

function commandLines(command, above = '') {
  const name = `${above}${command.name()} `;
  const own = [
    ...command.registeredArguments.map((one) => `<${one.name()}>${one.argChoices ?? ''}`),
    ...command.options.map((one) => `${one.flags} ${one.argChoices ?? ''}`),
  ];
  return [
    ...['', ...own].map((line) => (name + line).trim()),
    ...command.commands.flatMap((inner) => commandLines(inner, name)),
  ];
}

function shapeOf(value, at) {
  if (Array.isArray(value))
    return [`${at}: list`, ...value.flatMap((item) => shapeOf(item, `${at}[]`))];
  if (typeof value !== 'object' || value === null)
    return [`${at}: ${value === null ? 'null' : typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => shapeOf(item, `${at}.${key}`));
}

function schemaLines({ properties = {}, items, type, enum: words, const: only }, at) {
  const inner = Object.entries(properties).flatMap(([key, part]) =>
    schemaLines(part, `${at}.${key}`),
  );
  return [
    `${at}: ${only ?? words ?? type ?? 'any'}`,
    ...inner,
    ...(items ? schemaLines(items, `${at}[]`) : []),
  ];
}

test('the commands and their flags', () => pin('commands', commandLines(program)));

test('the names in files, the exports, the tools and the routes', () => {
  const declared = ['index', 'plugin'].flatMap((name) =>
    readFileSync(join(REPOSITORY, `resources/library/${name}.d.ts`), 'utf8').match(
      /(?<=^export )(interface|function) \w+/gm,
    ),
  );
  return pin('names', [
    ...Object.keys(STEPS).map((name) => `step ${name}`),
    ...Object.keys(ASSERTIONS).map((name) => `assertion ${name}`),
    ...[...SETTING_LIST, ...FLAT_NAMES].map(([name]) => `setting ${name}`),
    ...[...Object.keys(library), ...declared].map((name) => `export ${name}`),
    ...Object.entries(TOOLS).flatMap(([name, { input }]) =>
      ['', ...Object.keys(input.shape)].map((key) => `mcp ${name} ${key}`.trim()),
    ),
    ...ROUTES.map((route) => `route ${route}`),
  ]);
});

test('the JSON that commands print', async () => {
  const cwd = await storedProject('v1');
  const commands = [
    ['audit'],
    ['flakiness'],
    ['stats'],
    ['coverage'],
    ['discover'],
    ['impact', '--diff=change.diff'],
    ['triage', '--flaky'],
    ['run', '--backend=fake', '--timeout=0'],
  ];
  const lines = ['run', 'discover', 'plan', 'conformance', 'fragment'].flatMap((kind) =>
    schemaLines(resultJsonSchema(kind), `schema ${kind}`),
  );
  for (const args of commands) {
    const { stdout, stderr } = await runCli([...args, '--json'], { cwd });
    expect(stdout, stderr).toMatch(/^\{/);
    const printed = JSON.parse(stdout);
    lines.push(...shapeOf(printed, printed.schema));
  }
  await pin('json', lines);
});

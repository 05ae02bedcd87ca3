// Robot Framework 7 with its Browser library.
import path from 'node:path';
import { portablePath } from '../../../../base/files.ts';
import { targetFor } from '../../../../engine/run/jobs.ts';
import { declaredSecrets } from '../../../../engine/session/bindings.ts';
import { isInQuarantine } from '../../../../language/scenario/quarantine.ts';
import { isChromiumBased } from '../../../../language/scenario/settings.ts';
import { asLiteral, interpolate } from '../../../../language/steps/schema/tokens.ts';
import type { Target } from '../../../../project/target.ts';
import { settingsOf } from '../../exported/settings.ts';
import { carried, carriedStart, readLater, type Start } from '../carried.ts';
import {
  indent,
  type Language,
  type Lines,
  type Program,
  refuse,
  spaced,
  type Test,
} from '../language.ts';
import { cell, named, paramOf, row, secretsIn, withDistinctParams, wrapped } from './cells.ts';
import { block, inWords, writeStep } from './steps.ts';

/** Starts the line in which `start` hands its result to `file`, as JSON. */
const OPENING = '\0';

interface Opening {
  cells: string[];
  interrupts: Start['interrupts'];
}

const componentOf = (routine: string): string => `Do ${inWords(routine)}`;

function start(given: Start, target: Target): Lines {
  const { scenario, mocks, interrupts } = given;
  const other = targetFor(scenario, target).browser.engines.find((one) => !isChromiumBased(one));
  if (other) refuse(`The browser ${other}`);
  const { own, targets } = carriedStart(given, target, componentOf);
  const lists = Object.entries({ targets, mocks }).filter(([, one]) => Object.keys(one).length > 0);
  const cells = named({ ...own, ...Object.fromEntries(lists) }, true);
  return [OPENING + JSON.stringify({ cells, interrupts } satisfies Opening)];
}

/** The keywords that the file defines for lists of steps. The same list is written once. */
class Keywords {
  readonly written: Lines[] = [];
  readonly #names = new Map<string, string>();

  /** Gives its name. */
  add(wanted: string, body: Lines): string {
    const key = body.join('\n');
    const known = this.#names.get(key);
    if (known) return known;
    const taken = new Set(this.#names.values());
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted} (${count})`;
    this.#names.set(key, name);
    this.written.push([name, ...block(body)]);
    return name;
  }
}

function stepsOf({ opening, body, cleanup }: Test, keywords: Keywords): Lines {
  const open = (line: string): Lines => {
    const { cells, interrupts } = JSON.parse(line.slice(OPENING.length)) as Opening;
    const handlers = interrupts.map(({ condition, lines }) => ({
      condition: readLater(condition),
      steps: keywords.add('Handle Interrupt', lines),
    }));
    // A teardown goes on after a failure, and a list of steps must not.
    const endings = cleanup.map(({ on, lines }) => ({
      on,
      steps: keywords.add('Clean Up', [row('[Tags]', 'robot:recursive-stop-on-failure'), ...lines]),
    }));
    const lists = [...named(handlers, false, 'interrupts'), ...named(endings, false, 'cleanup')];
    return wrapped('Open The App', ...cells, ...lists);
  };
  return [...opening.flatMap((line) => (line.startsWith(OPENING) ? open(line) : line)), ...body];
}

function testsOf(test: Test, keywords: Keywords): Lines[] {
  const { scenario, title, name, rows } = test;
  const { skip, quarantine } = scenario;
  const tags = [
    // A leading minus would take a tag away.
    ...scenario.tags.map((tag) => cell(asLiteral(tag)).replace(/^-/, '\\-')),
    ...(quarantine && isInQuarantine(quarantine) ? ['robot:skip-on-failure'] : []),
  ];
  const written = (heading: string, lines: Lines): Lines => [
    cell(asLiteral(heading)),
    ...block([
      ...(tags.length > 0 ? [row('[Tags]', ...tags)] : []),
      ...(skip ? [row('[Setup]', 'Skip', cell(asLiteral(skip)))] : []),
      ...lines,
    ]),
  ];
  // Robot would put a secret's value into the name.
  const heading = (cells: Record<string, string> = {}): string =>
    interpolate(title, (token) =>
      token.namespace === 'row'
        ? interpolate(cells[token.name] ?? '', (inner) => inner.name)
        : token.name,
    );
  const steps = stepsOf(test, keywords);
  if (!rows) return [written(heading(), steps)];
  const shared = keywords.add(`Scenario ${inWords(name)}`, steps);
  return rows.map((cells, at) =>
    written(`${heading(cells)} [row ${at + 1}]`, [...wrapped('Use Row', ...named(cells)), shared]),
  );
}

function file({ target, source, routines, tests }: Program): string {
  const keywords = new Keywords();
  const cases = spaced(tests.flatMap((test) => testsOf(test, keywords)));
  const components = routines.map(({ name, params, body }) => [
    componentOf(name),
    ...indent(params.length > 0 ? [row('[Arguments]', ...params.map(paramOf))] : [], 4),
    ...block(body),
  ]);
  const defined = spaced([...components, ...keywords.written]);
  const secrets = new Set([
    ...declaredSecrets(target),
    ...secretsIn([...cases, ...defined].join('\n')),
  ]);
  const settings = {
    source: portablePath(target.root, path.resolve(source)),
    secrets: secrets.size > 0 ? [...secrets] : undefined,
    ...settingsOf(target),
  };
  const lines = spaced([
    [
      '*** Settings ***',
      row('Library', 'Browser'),
      row('Library', 'ReinsKeywords.py'),
      row('Test Setup', 'Prepare The App'),
      row('Test Teardown', 'Close The App'),
      row('Test Timeout', `${target.scenarioTimeout}s`),
    ],
    [
      '*** Variables ***',
      row('${APP_URL}', cell(asLiteral(target.url))),
      ...wrapped('&{APP}', 'url=${APP_URL}', ...named(asLiteral(settings), true)),
    ],
    ['*** Test Cases ***', ...cases],
    defined.length > 0 ? ['*** Keywords ***', ...defined] : [],
  ]);
  return `${withDistinctParams(lines.join('\n'))}\n`;
}

export const robot: Language = {
  title: 'Robot Framework',
  platform: 'web',
  suffix: '.robot',
  reserved: [],
  ...carried(start, writeStep),
  call(name, values, target) {
    const lines = wrapped(componentOf(name), ...values.map(([, value]) => cell(value)));
    return target === undefined ? lines : [row('Act As', cell(target)), ...lines, 'Stop Acting'];
  },
  comment: (line) => `# ${line}`,
  fail: (reason) => row('Fail', cell(reason)),
  file,
  helpers: async () => (await import('./helpers.ts')).HELPER_FILES,
  inOneFile: async (code) => (await import('./helpers.ts')).inOneFile(code),
  run: async (trial) => (await import('./run.ts')).runRobot(trial),
};

import path from 'node:path';
import { portablePath } from '../../../../base/files.ts';
import { isInQuarantine } from '../../../../language/scenario/quarantine.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import type { Target } from '../../../../project/target.ts';
import { settingsOf } from '../../exported/settings.ts';
import { carried, carriedStart, readLater, type Start } from '../carried.ts';
import { indent, type Language, type Lines, type Program, spaced, type Test } from '../language.ts';
import { appOf, block, entries, writeStep } from './steps.ts';
import { call, Code, data, key, quote, text } from './values.ts';

const HELPERS = ['escaped', 'expect', 'later', 'secret', 'test', 'variable'];
const KEYWORDS =
  'arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally for function if implements import in instanceof interface let new null package private protected public return static super switch this throw true try typeof undefined var void while with yield process app open page params row index base engine engineSource running loadEngine createRequire pathToFileURL compileFunction';

/** The code alone, as a user's text may spell any name. */
const bare = (lines: Lines): string =>
  lines.join('\n').replace(/'(\\.|[^'\\\n])*'|^\s*\/\/.*/gm, "''");
const usesPage = (lines: Lines): boolean => /(await |expect\()page\./.test(bare(lines));
const withPage = (lines: Lines): Lines =>
  usesPage(lines) ? ['const { page } = app;', ...lines] : lines;

function start(given: Start, target: Target): Lines {
  const { mocks, interrupts } = given;
  const { own, targets } = carriedStart(given, target, (routine) => new Code(routine));
  const list = (head: string, lines: Lines, tail: string): Lines =>
    lines.length > 0 ? block(head, lines, tail) : [];
  return [
    ...entries(own),
    ...list('targets: {', entries(targets), '},'),
    ...list(
      'mocks: [',
      mocks.map((mock) => `${data(mock)},`),
      '],',
    ),
    ...list(
      'interrupts: [',
      interrupts.flatMap(({ condition, lines }) =>
        block(`{ condition: ${data(readLater(condition))}, async steps(app) {`, lines, '} },'),
      ),
      '],',
    ),
  ];
}

function testOf({ scenario, title, rows, opening, body, cleanup }: Test): Lines {
  const { tags, skip, quarantine } = scenario;
  const name = rows ? `${text(`${title} [row `)} + (index + 1) + ']'` : text(title);
  const details = tags.length > 0 ? ` ${data({ tag: tags.map((tag) => `@${tag}`) })},` : '';
  const excuse = skip
    ? call('test.skip', true, skip)
    : quarantine && isInQuarantine(quarantine) && call('test.fixme', true, quarantine.reason);
  const endings = cleanup.flatMap(({ on, lines }) =>
    block(`{ on: '${on}', async steps(app) {`, withPage(lines), '} },'),
  );
  // The walk puts a statement that fails in place of what it could not write.
  const [faults, given] = [true, false].map((isFault) =>
    opening.filter((line) => line.startsWith('expect(false') === isFault),
  ) as [Lines, Lines];
  const options = [...given, ...(endings.length > 0 ? block('cleanup: [', endings, '],') : [])];
  const head = `${/\bapp\b/.test(bare(withPage(body))) ? 'const app = ' : ''}await open(`;
  const one = block(
    `test(${name},${details} async ({ open }) => {`,
    [
      ...(excuse ? [`${excuse};`] : []),
      ...faults,
      ...(options.length > 0 ? block(`${head}{`, options, '});') : [`${head});`]),
      ...withPage(body),
    ],
    '});',
  );
  if (!rows) return one;
  return [
    'for (const [index, row] of [',
    ...indent(
      rows.map((row) => `${data(row)},`),
      2,
    ),
    ...block('].entries()) {', one),
  ];
}

function settings({ target, source }: Program): Lines {
  const { url, timeout, scenarioTimeout } = target;
  const own = { source: portablePath(target.root, path.resolve(source)), ...settingsOf(target) };
  const options = entries({
    baseURL: new Code(`process.env.APP_URL${url && ` ?? ${quote(url)}`}`),
    actionTimeout: timeout * 1000,
    timezoneId: target.browser.timezone,
  });
  return [
    ...block(
      'test.use({',
      [...options, ...block('settings: {', entries(asLiteral(own)), '},')],
      '});',
    ),
    `test.describe.configure({ timeout: ${scenarioTimeout * 1000} });`,
  ];
}

function file(program: Program): string {
  const functions = program.routines.map(({ name, params, body }) => {
    const taken =
      params.length > 0
        ? `, params: { ${params.map((one) => `${key(one)}: string`).join('; ')} }`
        : '';
    return block(`async function ${name}(app: App${taken}) {`, withPage(body));
  });
  const main = spaced([settings(program), ...program.tests.map(testOf), ...functions]);
  const code = main.join('\n');
  const used = HELPERS.filter((name) => new RegExp(`(?<![\\w.])${name}[(.]`).test(code));
  const names = [...(functions.length > 0 ? ['type App'] : []), ...used];
  return `import { ${names.join(', ')} } from './reins-helpers.js';\n\n${code}\n`;
}

export const playwright: Language = {
  title: 'Playwright',
  platform: 'web',
  suffix: '.spec.ts',
  reserved: [...KEYWORDS.split(' '), ...HELPERS],
  ...carried(start, writeStep),
  call: (name, values, target) => [
    `await ${call(name, new Code(appOf(target)), Object.fromEntries(values))};`,
  ],
  comment: (line) => `// ${line}`,
  fail: (reason) => `expect(false, ${text(reason)}).toBe(true);`,
  file,
  helpers: async () => (await import('./helpers.ts')).HELPER_FILES,
  inOneFile: async (code) => (await import('./helpers.ts')).inOneFile(code),
  prove: async (...given) => (await import('./prove.ts')).proveLocators(...given),
  run: async (trial) => (await import('./run.ts')).runUnderPlaywright(trial),
};

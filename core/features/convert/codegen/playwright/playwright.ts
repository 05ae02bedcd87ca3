import { isInQuarantine } from '../../../../language/scenario/quarantine.ts';
import helpers from '../../../../../resources/codegen/playwright.ts?raw';
import { portablePath } from '../../../../base/files.ts';
import type { Target } from '../../../../project/target.ts';
import type { Scenario } from '../../../../language/scenario/scenario.ts';
import { DEFAULT_ID_ATTRIBUTE, DEFAULT_VIEWPORT } from '../../../../language/scenario/settings.ts';
import { selectorIn } from '../../../../language/steps/schema/selector-schema.ts';
import { shiftedTime } from '../../../../language/steps/schema/strftime.ts';
import strftime from '../../../../language/steps/schema/strftime.ts?raw';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import {
  helpersFor,
  indent,
  type Language,
  type Lines,
  type Program,
  refuse,
  spaced,
  type Test,
} from '../language.ts';
import { browserOf } from '../web.ts';
import { CHECKS } from './checks.ts';
import { locator } from './locators.ts';
import { block, STEPS, withOptions } from './steps.ts';
import { call, Code, data, key, number, PAGE, quote, text } from './values.ts';

const DECLARED = /^export (?:async )?(?:function|const|interface|type) (\w+)/m;
const IMPORTS = {
  '@playwright/test': [
    'devices',
    'expect',
    'selectors',
    'test',
    'type Download',
    'type Locator',
    'type Page',
    'type Request',
  ],
  'node:child_process': ['execFileSync'],
  'node:crypto': ['createHmac', 'randomInt', 'randomUUID'],
  'node:fs/promises': ['readFile'],
  ajv: ['Ajv'],
  'ajv/dist/2019.js': ['Ajv2019'],
  'ajv/dist/2020.js': ['Ajv2020'],
};
const KEYWORDS =
  'arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally for function if implements import in instanceof interface let new null package private protected public return static super switch this throw true try typeof undefined var void while with yield fetch process page params row id index left strftime shiftedTime';

function browserOptions(scenario: Scenario | undefined, target: Target): Lines {
  const { emulate, viewport, locale, timezone, colorScheme } = browserOf(scenario, target);
  const isDesktop = emulate === 'desktop';
  const options = {
    viewport:
      isDesktop && JSON.stringify(viewport) !== JSON.stringify(DEFAULT_VIEWPORT)
        ? viewport
        : undefined,
    locale: locale === 'en-US' && !scenario ? undefined : locale,
    timezoneId: timezone,
    colorScheme: colorScheme === 'light' && !scenario ? undefined : colorScheme,
  };
  return [...(isDesktop ? [] : [`...${call('emulated', emulate)},`]), ...entries(options)];
}

const entries = (options: object): Lines =>
  Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}: ${data(value)},`],
  );

function settings(target: Target): Lines {
  const { url, idAttribute, timeout, access, scenarioTimeout, clientCertificate: files } = target;
  const pathOf = (file = ''): string => portablePath(target.root, file);
  const options = {
    baseURL: new Code(`process.env.APP_URL${url && ` ?? ${quote(url)}`}`),
    testIdAttribute: idAttribute === DEFAULT_ID_ATTRIBUTE ? undefined : idAttribute,
    actionTimeout: number(timeout, 1000),
    contextOptions: { reducedMotion: 'reduce' },
    extraHTTPHeaders: Object.keys(access.headers).length > 0 ? access.headers : undefined,
    httpCredentials: access.basicAuth && { ...access.basicAuth, origin: URL.parse(url)?.origin },
    proxy: access.proxy,
    clientCertificates: files && [
      {
        origin: URL.parse(url)?.origin,
        ...(files.pfx
          ? { pfxPath: pathOf(files.pfx) }
          : { certPath: pathOf(files.cert), keyPath: pathOf(files.key ?? files.cert) }),
        ...(access.certificatePassphrase && { passphrase: access.certificatePassphrase }),
      },
    ],
    ignoreHTTPSErrors: access.ignoreHttpsErrors || undefined,
  };
  return [
    ...block('test.use({', [...entries(options), ...browserOptions(undefined, target)], '});'),
    `test.describe.configure({ timeout: ${scenarioTimeout * 1000} });`,
  ];
}

function testOf({ scenario, title, rows, opening, body, cleanup }: Test, target: Target): Lines {
  const { tags, skip, quarantine, preconditions } = scenario;
  const name = rows ? `${text(`${title} [row `)} + (index + 1) + ']'` : text(title);
  const details = tags.length > 0 ? ` ${data({ tag: tags.map((tag) => `@${tag}`) })},` : '';
  const excuse = skip
    ? call('test.skip', true, skip)
    : quarantine && isInQuarantine(quarantine) && call('test.fixme', true, quarantine.reason);
  const start = target.startWhen
    ? [`await expect(${locator(target.startWhen).source}).not.toHaveCount(0);`]
    : [];
  const own = block(
    `test(${name},${details} async ({ page }) => {`,
    [...(excuse ? [`${excuse};`] : []), ...opening, "await page.goto('');", ...start, ...body],
    '});',
  );
  const around = [
    preconditions?.runsOn?.browser
      ? block('test.use({', browserOptions(scenario, target), '});')
      : [],
    ...cleanup.map(({ on, lines }) => {
      const guard =
        on === 'always'
          ? []
          : [`if (test.info().status ${on === 'success' ? '!==' : '==='} 'passed') return;`];
      return block(
        'test.afterEach(async ({ page }) => {',
        [...(excuse ? ['return;'] : guard), ...lines],
        '});',
      );
    }),
  ].filter((lines) => lines.length > 0);
  const one =
    around.length > 0 ? block('test.describe(() => {', spaced([...around, own]), '});') : own;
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

function file({ target, routines, tests }: Program): string {
  const functions = routines.map(({ name, params, body }) => {
    const taken =
      params.length > 0
        ? `, params: { ${params.map((one) => `${key(one)}: string`).join('; ')} }`
        : '';
    return block(`async function ${name}(page: Page${taken}) {`, body);
  });
  const main = spaced([settings(target), ...tests.map((one) => testOf(one, target)), ...functions]);
  const source = helpers.replace('= {};', `= ${data(asLiteral(target.vars))};`);
  const needed = helpersFor(main, source, DECLARED);
  const dates = main.some((line) => line.includes('strftime(')) ? strftime.trim().split('\n') : [];
  const rest = spaced([main, needed, dates])
    .map((line) => line.replace(/^export /, ''))
    .join('\n');
  const isUsed = (name: string): boolean =>
    new RegExp(
      name.startsWith('type ') ? `[:|] ${name.slice(5)}\\b` : `\\b${name}(\\.\\w|[([])`,
    ).test(rest);
  const expects = target.timeout === 5 ? 'expect' : 'expect as baseExpect';
  const imports = Object.entries(IMPORTS).flatMap(([from, names]) => {
    const used = names.filter(isUsed).map((name) => (name === 'expect' ? expects : name));
    return used.length > 0 ? [`import { ${used.join(', ')} } from '${from}';`] : [];
  });
  if (isUsed('AjvDraft04')) imports.push("import AjvDraft04 from 'ajv-draft-04';");
  if (target.timeout !== 5 && isUsed('expect'))
    imports.push('', `const expect = baseExpect.configure({ timeout: ${target.timeout * 1000} });`);
  return `${imports.join('\n')}\n\n${rest}\n`;
}

export const playwright: Language = {
  title: 'Playwright',
  platform: 'web',
  suffix: '.spec.ts',
  reserved: [
    ...KEYWORDS.split(' '),
    ...Object.values(IMPORTS).flat(),
    ...helpers.split('\n').flatMap((line) => DECLARED.exec(line)?.[1] ?? []),
  ],
  steps: STEPS,
  checks: CHECKS,
  withOptions,
  interrupt({ exists, visible }, lines) {
    const shown =
      visible ??
      (exists && !exists.negate
        ? 'sel' in exists
          ? exists.sel
          : selectorIn(exists)
        : refuse('An interrupt on anything but an element that appears'));
    return block(
      `await page.addLocatorHandler(${locator(shown).source}.first(), async () => {`,
      lines,
      '});',
    );
  },
  untilAnswered: (lines) => block('await untilAnswered(page, async () => {', lines, '});'),
  opening(scenario, target) {
    const { clock } = scenario.preconditions ?? {};
    if (clock === undefined) return [];
    if (/Z$|T.*[+-]|\$\{/.test(clock))
      return [`await ${call('page.clock.install', { time: clock })};`];
    const wall = Date.parse(clock.includes('T') ? `${clock}Z` : clock);
    const time = new Date(
      wall - shiftedTime(wall, browserOf(scenario, target).timezone, 0).offsetMinutes * 60_000,
    );
    return [`await ${call('page.clock.install', { time: time.toISOString() })};`];
  },
  call: (name, values) => [`await ${call(name, PAGE, Object.fromEntries(values))};`],
  comment: (line) => `// ${line}`,
  fail: (reason) => `expect(false, ${text(reason)}).toBe(true);`,
  file,
};

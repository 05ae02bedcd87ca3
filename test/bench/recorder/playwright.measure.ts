// Whether the flows that recorder.measure.ts has saved do the same under Playwright Test. See README.md.
import { existsSync, readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { runCli } from '../../e2e/fixtures/processes.ts';
import { underPlaywright } from '../../features/convert/under-playwright.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { isSame } from './play.ts';
import { flowOf, FLOWS, looks, recorded } from './saved-flows.ts';
import { servePages } from './server.ts';

const IN_ONE_FILE = 20;

/** The steps stay as recorded. A cleanup holds the page open until its state is read. */
async function exported(interactions, { url }, ...flags) {
  const flows = interactions.map((one) => ({
    ...parse(readFileSync(flowOf(one), 'utf8'))[0],
    cleanup: [{ on: 'success', steps: [{ http: { url: `${url}${one.id}/finish` } }] }],
  }));
  const cwd = tempFolder({ 'a.yaml': stringify(flows) });
  if (existsSync(join(FLOWS, 'files')))
    await cp(join(FLOWS, 'files'), join(cwd, 'files'), { recursive: true });
  const args = ['codegen', 'a.yaml', '--url', url, '-o', 'a.spec.ts', ...flags];
  const { stderr } = await runCli(args, { cwd });
  expect(stderr).toContain('Wrote');
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const helpers = Object.fromEntries(
    ['reins-helpers.ts', 'reins-engine.ts'].map((name) => [name, read(name)]),
  );
  return { code: read('a.spec.ts'), helpers, cwd, stderr, checksTypes: false };
}

/** The tests of which a step fails on a page whose widget does not start. */
async function noticingFault(interactions, made, { url }) {
  const bundle = tempFolder({ 'page.js': '' });
  using server = await servePages(interactions.map((one) => ({ ...one, bundle })));
  // Only so that Playwright starts no new browser after each.
  const code = `${made.code.replaceAll(url, server.url)}test.beforeEach(() => test.fail());\n`;
  const results = await underPlaywright(code, made);
  // Only a flow whose steps have all passed asks for the state, and then fails for want of it.
  return results.flatMap(({ title, error }) => (error && !server.finished.has(title) ? title : []));
}

test.each([
  ['with no run to go by', []],
  ['with proven locators', ['--verify']],
])('an export %s does what the person did, and fails without its widget', async (form, flags) => {
  const tally = {
    flows: 0,
    same: 0,
    looking: 0,
    failedOnFault: 0,
    inPlaywrightsWords: 0,
    onEngine: 0,
  };
  const files = Map.groupBy(await recorded(), (_one, at) => Math.floor(at / IN_ONE_FILE));
  for (const interactions of files.values()) {
    using server = await servePages(interactions);
    const made = await exported(interactions, server, ...flags);
    const [results, faulty] = await Promise.all([
      flags.length > 0 ? undefined : underPlaywright(made.code, made),
      noticingFault(interactions, made, server),
    ]);
    for (const { id, expected, tolerance } of interactions) {
      const own = ({ title }) => title === id;
      const error = results
        ? results.find(own).error
        : made.stderr.includes(`passed  ${id}\n`)
          ? null
          : (made.stderr.split(`failed  ${id}\n`)[1] ?? made.stderr).split(/^\S/m)[0];
      const state = server.finalStates.get(id);
      const fault = error ?? (isSame(state, expected, tolerance) ? null : JSON.stringify(state));
      const notices = faulty.includes(id);
      if (fault || !notices) console.log(`${id}: ${fault ?? 'passed without its widget'}`);
      tally.flows++;
      tally.looking += Number(looks({ id }));
      tally.same += Number(fault === null);
      tally.failedOnFault += Number(notices);
    }
    tally.inPlaywrightsWords +=
      made.code.match(/^ {2}await (expect\()?page\.(?!keyb)/gm)?.length ?? 0;
    tally.onEngine += made.code.match(/^ {2}await app\.(?!navigate)/gm)?.length ?? 0;
    console.log(form, JSON.stringify(tally));
  }
  expect(tally).toMatchObject({ same: tally.flows, failedOnFault: tally.looking });
});

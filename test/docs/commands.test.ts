import { once } from 'node:events';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { split } from 'shlex';
import { expect, onTestFinished, test } from 'vitest';
import { program } from '../../core/hosts/cli/program.ts';
import { runCli } from '../hosts/cli/cli.ts';
import { end, REPOSITORY, startServer } from '../e2e/fixtures/processes.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';
import { signInApp } from './sign-in-app.ts';

const PAGES = globSync(['README.md', 'CHANGELOG.md', 'docs/**/*.md']).map((file) => [
  file,
  readFileSync(file, 'utf8'),
]);
const blocksOf = (text) =>
  [...text.matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, kind, body]) => ({ kind, body }));
const commandsIn = (body) =>
  [...body.matchAll(/(?<=^|; )(?:\w+=\S+ )?(?:npx )?reins (.*?)(?= +#|;|$)/gm)].map(([, words]) =>
    split(words),
  );

test('the quick start works as it is written', async () => {
  const { child, url } = await startServer([join(REPOSITORY, 'resources/demo/shop/server.js')], {
    PORT: '0',
  });
  onTestFinished(() => end(child));
  const [cwd, ran] = [tempFolder({}), []];
  for (const { kind, body } of blocksOf(readFileSync('docs/guides/quick-start.md', 'utf8'))) {
    if (kind === 'yaml') writeFileSync(join(cwd, /^# (\S+)/.exec(body)[1]), body);
    // `open` is the window, which the Studio's tests drive.
    for (const args of commandsIn(body.replaceAll('localhost:3000', url)).filter(
      ([name]) => name !== 'open',
    )) {
      const { code, output } = await runCli(args, { cwd });
      expect(code, `${args}: ${output}`).toBe(0);
      ran.push(args[0]);
    }
  }
  expect(ran).toEqual(['init', 'doctor', 'lint', 'run', 'check', 'trace', 'codegen']);
}, 120_000);

test('the guide to signing in once works as it is written', async () => {
  const { server, signIns } = signInApp('correct-horse-battery');
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const guide = readFileSync('docs/guides/sign-in.md', 'utf8');
  const blocks = blocksOf(guide.replaceAll('localhost:3000', `127.0.0.1:${server.address().port}`));
  const files = blocks.filter(({ kind }) => kind !== 'sh');
  const cwd = tempFolder(
    Object.fromEntries(files.map(({ body }) => [/^# (\S+)/.exec(body)[1], body])),
  );
  const [args] = commandsIn(blocks.find(({ kind }) => kind === 'sh').body);

  const { code, output } = await runCli(args, { cwd });

  expect(code, output).toBe(0);
  expect(output).toContain('4 passed');
  expect(signIns).toEqual(['admin@example.com', 'qa@example.com']);

  const exported = await runCli(['codegen', 'scenarios/orders.yaml'], { cwd });
  expect(exported.output).toMatch(/await open\(\{\s*signIn: /);

  writeFileSync(join(cwd, '.env'), 'QA_PASSWORD=a-wrong-one');
  const refused = await runCli(['run', 'scenarios/orders.yaml', '--timeout=1'], { cwd });
  expect(refused.output).toContain("Try: check the sign-in's credentials");
  expect(refused.output).not.toContain('reins repair');
}, 120_000);

test('the README lists every page of the manual', () => {
  const readme = readFileSync('README.md', 'utf8').split('## Manual')[1];
  expect(globSync('docs/**/*.md').filter((file) => !readme.includes(`(${file})`))).toEqual([]);
});

test('each command in the manual has the flags that it is given there', () => {
  const all = PAGES.flatMap(([, text]) =>
    blocksOf(text).flatMap(({ kind, body }) => (kind === 'sh' ? commandsIn(body) : [])),
  );
  expect(all.length).toBeGreaterThan(30);
  // Those two have a parser of their own, in the process that holds the session.
  for (const [name, ...rest] of all.filter(([first]) => first !== 'device' && first !== 'flow'))
    expect
      .soft(
        program.commands.find((one) => one.name() === name)?.parseOptions(rest).unknown,
        `${name} ${rest}`,
      )
      .toEqual([]);
});

test('each link in the manual leads to a file, and to a heading of it', () => {
  const anchorsOf = (file) =>
    readFileSync(file, 'utf8')
      .match(/(?<=^#+ ).*/gm)
      .map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  for (const [file, text] of PAGES)
    for (const [link, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const place = path ? join(dirname(file), path) : file;
      expect
        .soft(
          existsSync(place) && (!anchor || anchorsOf(place).includes(anchor)),
          `${file} ${link}`,
        )
        .toBe(true);
    }
});

import { execFileSync } from 'node:child_process';
import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitChanges } from '../../../core/features/health/impact/git-changes.ts';
import { impactOf } from '../../../core/features/health/impact/impact.ts';
import { readDiff } from '../../../core/features/health/impact/read-diff.ts';
import { loadScenarios } from '../../../core/language/scenario/load.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

const CHANGES = [
  { file: 'logo.png', lines: [] },
  { file: 'new name.js', lines: [] },
  { file: 'query.sql', lines: ['-- old', '++ new'] },
  { file: 'thé vert.js', lines: ['one', 'two'] },
];

/** A repository whose newest commit made those changes. */
function repository() {
  const root = tempFolder({
    'logo.png': '\0a',
    'old name.js': 'moved as it is\n',
    'query.sql': 'kept\n\n-- old\nkept\n',
    'thé vert.js': 'one',
  });
  const git = (...args) =>
    execFileSync(
      'git',
      [
        '-c',
        'user.name=t',
        '-c',
        'user.email=t@example.com',
        '-c',
        'commit.gpgSign=false',
        '-c',
        'core.autocrlf=false',
        ...args,
      ],
      { cwd: root, encoding: 'utf8' },
    );
  const commit = () => [git('add', '-A'), git('commit', '-m', 'Change', '-m', '- a list')];
  git('init', '-q');
  commit();
  renameSync(join(root, 'old name.js'), join(root, 'new name.js'));
  writeFileSync(join(root, 'logo.png'), '\0b');
  writeFileSync(join(root, 'query.sql'), 'kept\n\n++ new\nkept\n');
  writeFileSync(join(root, 'thé vert.js'), 'two');
  commit();
  return { root, git };
}

test('reads the same changes however the diff was made or saved', () => {
  const { git } = repository();
  const plain = git('diff', 'HEAD^');
  const spellings = {
    plain,
    crlf: plain.replaceAll('\n', '\r\n'),
    trimmed: plain.replace(/[ \t]+$/gm, '').trimEnd(),
    coloured: git('diff', '--color=always', 'HEAD^'),
    binary: git('diff', '--binary', 'HEAD^'),
    mnemonic: git('-c', 'diff.mnemonicPrefix=true', 'diff', 'HEAD^'),
    unquoted: git('-c', 'core.quotePath=false', 'diff', 'HEAD^'),
    unprefixed: git('diff', '--no-prefix', 'HEAD^'),
    shown: git('show', '--stat', '-p'),
    mailed: git('format-patch', '-1', '--stdout'),
    'mailed, with a signature': git('format-patch', '-1', '--stdout', '--signature=Sent from CI'),
  };
  for (const [name, text] of Object.entries(spellings))
    expect.soft(readDiff(text, name), name).toEqual(CHANGES);
});

test('reads the files that `diff -ru` only mentions', () => {
  const text = `Only in new/img: added.js
diff -ru old/a.js new/a.js
--- old/a.js\t2031-04-09 07:05:00
+++ new/a.js\t2031-04-09 07:06:00
@@ -1 +1 @@
-one
+two
Binary files old/logo.png and new/logo.png differ
`;
  expect(readDiff(text, 'f')).toEqual([
    { file: 'new/a.js', lines: ['one', 'two'] },
    { file: 'new/img/added.js', lines: [] },
    { file: 'new/logo.png', lines: [] },
  ]);
});

test('refuses what is no diff, or only part of one', () => {
  expect(readDiff('\n', 'f')).toEqual([]);
  expect(() => readDiff(' a.js | 2 +-\n', 'f')).toThrow('f holds no unified diff');
  expect(() => readDiff('--- a\n+++ b\n@@ -1,3 +1,3 @@\n-one\n', 'f')).toThrow('f is cut short');
});

test('asks Git for a range, or for the working tree with its untracked files', async () => {
  const { root, git } = repository();
  git('config', 'diff.noprefix', 'true');
  git('config', 'diff.external', 'false');
  writeFileSync(join(root, 'fresh é.js'), 'three');
  writeFileSync(join(root, 'fresh.png'), '\0three');
  expect(await gitChanges(root, 'HEAD^..HEAD')).toEqual(CHANGES);
  expect(await gitChanges(root, 'HEAD')).toEqual([
    { file: 'fresh é.js', lines: ['three'] },
    { file: 'fresh.png', lines: [] },
  ]);

  const before = readdirSync(root);
  await expect(gitChanges(root, '--output=written')).rejects.toThrow('is not a range');
  await expect(gitChanges(root, 'query.sql')).rejects.toThrow(/Git failed .*query.sql/);
  expect(readdirSync(root)).toEqual(before);
});

const SUITE = `
- name: Pay
  steps:
    - navigate: https://shop.test/cart?gift=1
    - navigate: /
    - if:
        condition: { exists: { label: Tea } }
        then: [tap: { label: Pay, within: { id: pay } }]
  expect: [request: { method: POST, path: /api/orders }]
`;

test.each([
  ['<a data-testid="pay">', [3, 'id pay']],
  ['route("/cart")', [0, 'screen /cart']],
  ['fetch(`${base}/api/orders`)', [4, 'endpoint /api/orders']],
  ['const payload = "/cartoon" // repay', undefined],
])('the line %s affects %j', (line, wanted) => {
  const { scenarios } = loadScenarios(SUITE, 'flow.yaml');
  const { affected, complete } = impactOf(scenarios, [{ file: 'app.js', lines: [line] }]);
  expect(
    affected.map(({ step, reasons }) => [
      step.index,
      ...reasons.map(({ kind, value }) => `${kind} ${value}`),
    ]),
  ).toEqual(wanted ? [wanted] : []);
  expect(complete).toBe(Boolean(wanted));
});

test('a change to the suite itself is never complete', () => {
  const { scenarios } = loadScenarios(SUITE, 'flow.yaml');
  expect(impactOf(scenarios, [{ file: 'flow.yaml', lines: ['- tap: { id: pay }'] }])).toMatchObject(
    {
      touched: [{ kind: 'id', value: 'pay' }],
      unattributable: ['flow.yaml'],
      complete: false,
    },
  );
});

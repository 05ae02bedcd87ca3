import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { importRuns } from '../../../core/results/history/import-run.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { historyIn, passing, runAt } from './manifests.ts';

const MANIFEST = JSON.stringify(runAt(0, [passing('a')]));
const CENTRAL_HEADER = Buffer.from('PK\x01\x02', 'latin1');

function zipOf(files) {
  const zip = new ZipFile();
  for (const [name, text] of Object.entries(files)) zip.addBuffer(Buffer.from(text), name);
  zip.end();
  return buffer(zip.outputStream);
}

function importing(bytes, root = tempFolder({})) {
  const [file, history] = [join(tempFolder({}), 'ci.zip'), historyIn(root)];
  writeFileSync(file, bytes);
  return { root, history, imported: importRuns(file, root, history) };
}

test("a run is found inside a CI service's folders, and is imported once", async () => {
  const zip = await zipOf({
    'artifact/runs/1/manifest.json': MANIFEST,
    'artifact/runs/1/00-a/device.log': 'hello',
  });
  const { root, history, imported } = importing(zip);
  const [{ directory }] = await imported;
  expect(readFileSync(join(directory, '00-a', 'device.log'), 'utf8')).toBe('hello');
  await importing(zip, root).imported;
  expect(
    readdirSync(join(root, 'runs'), { withFileTypes: true }).filter((one) => one.isDirectory()),
  ).toHaveLength(1);
  expect(await history.list(5)).toMatchObject([{ directory }]);
});

function declaringTooMuch(zip) {
  for (let at = -1; (at = zip.indexOf(CENTRAL_HEADER, at + 1)) >= 0;)
    zip.writeUInt32LE(3e9, at + 24);
  return zip;
}

test.each([
  ['is cut short', { 'manifest.json': MANIFEST }, (zip) => zip.subarray(0, 80)],
  ['holds no run', { 'notes.txt': 'x' }, (zip) => zip],
  [
    'is not a manifest of this version',
    { 'a/manifest.json': MANIFEST, 'b/manifest.json': '{}' },
    (zip) => zip,
  ],
  [
    'invalid relative path',
    { 'manifest.json': MANIFEST, 'up/x': 'x' },
    (zip) => Buffer.from(zip.toString('latin1').replaceAll('up/x', '../x'), 'latin1'),
  ],
  ['limit of 4 GiB', { 'manifest.json': MANIFEST, x: 'x' }, declaringTooMuch],
])('a zip is refused and leaves nothing: %s', async (cause, files, spoil) => {
  const { root, history, imported } = importing(spoil(await zipOf(files)));
  await expect(imported).rejects.toThrow(cause);
  expect(readdirSync(root, { recursive: true })).toEqual(['.reins']);
  expect(await history.list(5)).toEqual([]);
});

test('zips within a download share its limit on size', async () => {
  const inner = await zipOf({ 'manifest.json': MANIFEST });
  const download = async (second) => importing(await zipOf({ 'a.zip': inner, 'b.zip': second }));
  // By itself, it would just fit.
  const large = await zipOf({ x: 'x' });
  large.writeUInt32LE(2 ** 32 - 2, large.indexOf(CENTRAL_HEADER) + 24);
  const { root, imported } = await download(large);
  await expect(imported).rejects.toThrow('b.zip: unpacked, it is over the limit of 4 GiB');
  expect(readdirSync(root, { recursive: true })).toEqual(['.reins']);
  expect(await (await download(await zipOf({ x: 'x' }))).imported).toHaveLength(1);
});

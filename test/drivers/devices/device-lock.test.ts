import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../fixtures/temp-folder.ts';

/** A process that keeps its locks in `folder`. */
async function holderIn(folder) {
  const env = { ...process.env, TMPDIR: folder, TEMP: folder };
  const child = fork(join(import.meta.dirname, 'lock-holder.ts'), { env, execArgv: [] });
  const ended = once(child, 'exit');
  const kill = () => (child.kill('SIGKILL'), ended);
  onTestFinished(kill);
  await once(child, 'message');
  const hold = async (id) => (child.send(id), (await once(child, 'message'))[0]);
  return { child, hold, kill, refusal: `Pixel is held by \`reins run\` (process ${child.pid}).` };
}

test('of two processes that race for a device, free or left by a killed holder, one gets it', async () => {
  const folder = tempFolder({});
  const [killed, a, b] = await Promise.all([0, 1, 2].map(() => holderIn(folder)));
  const ids = Array.from({ length: 200 }, (_, at) => `device-${at}`);
  for (const id of ids.slice(50)) expect(await killed.hold(id)).toBe('held');
  await killed.kill();
  for (const id of ids)
    expect([
      ['held', a.refusal],
      [b.refusal, 'held'],
    ]).toContainEqual(await Promise.all([a.hold(id), b.hold(id)]));
});

test('a holder keeps its device however long it has been still, and frees it by being killed', async () => {
  const folder = tempFolder({});
  const [first, second] = await Promise.all([holderIn(folder), holderIn(folder)]);
  expect(await first.hold('phone')).toBe('held');
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
  expect([await second.hold('phone'), await second.hold('tablet')]).toEqual([
    first.refusal,
    'held',
  ]);
  await first.kill();
  expect(await second.hold('phone')).toBe('held');
});

test('a process that was killed in the middle of its claim does not block the device', async () => {
  const folder = tempFolder({});
  const [first, second] = await Promise.all([holderIn(folder), holderIn(folder)]);
  await first.hold('phone');
  await first.kill();
  const lock = join(folder, `${readdirSync(folder).find((name) => name.endsWith('.lock'))}.lock`);
  mkdirSync(lock);
  const nearlyStale = Date.now() / 1000 - 9;
  utimesSync(lock, nearlyStale, nearlyStale);
  expect(await second.hold('phone')).toBe('held');
});

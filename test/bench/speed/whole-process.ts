// Times a program from start to exit, and weighs it with all that it starts. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const SAMPLE_MS = 200;
const TICKS_PER_SECOND = 100;

export const median = (values) => percentile(values, 0.5);
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** A process may end while it is read. */
function readProc(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

const statOf = (pid) =>
  readProc(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');

export function treeOf(root) {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const children = Map.groupBy(pids, (pid) => statOf(pid)[1]);
  const tree = new Set([String(root)]);
  for (const pid of tree) for (const child of children.get(pid) ?? []) tree.add(child);
  return [...tree];
}

const sum = (values) => values.reduce((total, value) => total + (value || 0), 0);

/** Proportional set size, so a page that processes share counts once. */
export function megabytesOf(pids) {
  return (
    sum(pids.map((pid) => Number(/^Pss: +(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1]))) / 1024
  );
}

export function cpuSecondsOf(pids) {
  return sum(pids.flatMap((pid) => statOf(pid).slice(11, 13).map(Number))) / TICKS_PER_SECOND;
}

/** Sampling costs time, so a run is either timed or sampled. It must exit 0. */
async function runNode({ args, cwd, env }, onSample) {
  const began = performance.now();
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  const timer = onSample && setInterval(() => onSample(child.pid), SAMPLE_MS);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  clearInterval(timer);
  if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}:\n${stdout}${stderr}`);
  return (performance.now() - began) / 1000;
}

export async function peakMegabytes(command) {
  let peak = 0;
  await runNode(command, (pid) => (peak = Math.max(peak, megabytesOf(treeOf(pid)))));
  return peak;
}

/** The median seconds of each command. They take turns, so that a slow minute slows all alike. */
export async function interleaved(commands, rounds) {
  const times = commands.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [at, command] of commands.entries()) times[at].push(await runNode(command));
  return times.map(median);
}

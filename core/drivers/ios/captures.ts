// What `simctl` captures of a Simulator for as long as it runs.
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { newTempFolder } from '../../base/temp-folders.ts';
import { createInterface } from 'node:readline';
import type { Finish } from '../device/device.ts';
import { comesTrue } from '../device/polling.ts';
import type { LogLine, TraceInterval } from '../../engine/driver.ts';
import { GuardedProcess } from '../../base/guarded-process.ts';

const START_SECONDS = 10;
const COMPACT_LINE = /^\S+ \S+ (\w+) +(.*?\[(\d+):\w+\].*)/;
const MARK = /^(.+) (?:(started|begin)|finished|ended|done|end)$/;

async function streamLog(
  udid: string,
  { level, style, predicate }: { level: string; style: string; predicate?: string },
  onLine: (line: string) => void,
): Promise<Finish<void>> {
  const filter = predicate ? ['--predicate', predicate] : [];
  const options = ['--level', level, '--style', style, ...filter];
  const log = new GuardedProcess({
    command: 'xcrun',
    args: ['simctl', 'spawn', udid, 'log', 'stream', ...options],
  });
  createInterface(log.stdout).on('line', onLine);
  // It prints a heading once it listens.
  await comesTrue(START_SECONDS, () => log.output !== '' || log.ended !== undefined);
  if (log.ended) {
    await log.stop();
    throw new Error(`the log ${log.ended}: ${log.output.split('\n')[0]}`);
  }
  return () => log.stop();
}

export function followLog(
  udid: string,
  { predicate, pid }: { predicate?: string; pid?: () => string },
  onLine: (line: LogLine) => void,
): Promise<Finish<void>> {
  const options = { level: pid ? 'info' : 'debug', style: 'compact', predicate };
  return streamLog(udid, options, (line) => {
    const [, type = '', text, writer] = COMPACT_LINE.exec(line) ?? [];
    if (text !== undefined && (!pid || pid() === writer))
      onLine({ level: /^[EF]$/.test(type) ? 'error' : 'info', text });
  });
}

/** Pairs the app's `<name> started` and `<name> finished` marks. */
export async function trace(udid: string, subsystem: string): Promise<Finish<TraceInterval[]>> {
  const [begun, intervals] = [new Map<string, Date>(), [] as TraceInterval[]];
  const predicate = `subsystem == ${JSON.stringify(subsystem)}`;
  const stop = await streamLog(udid, { level: 'debug', style: 'ndjson', predicate }, (line) => {
    if (!/^\{.*\}$/.test(line)) return;
    const { eventMessage = '', timestamp = '' } = JSON.parse(line) as Record<string, string>;
    const [, name, starts] = MARK.exec(eventMessage.trim()) ?? [];
    const [at, begin] = [new Date(timestamp), begun.get(name ?? '')];
    if (name === undefined || Number.isNaN(at.getTime())) return;
    if (starts) return void begun.set(name, at);
    if (!begin) return;
    begun.delete(name);
    intervals.push({
      name,
      begin: begin.toISOString(),
      end: at.toISOString(),
      durationMs: at.getTime() - begin.getTime(),
    });
  });
  return () => stop().then(() => intervals);
}

export async function film(udid: string): Promise<Finish<Uint8Array>> {
  const folder = await newTempFolder('video');
  const file = path.join(folder, 'scenario.mp4');
  // Browsers do not all play the default, HEVC. Only SIGINT makes it finish the file.
  const args = ['simctl', 'io', udid, 'recordVideo', '--codec=h264', file];
  const recorder = new GuardedProcess({ command: 'xcrun', args, stopSignal: 'SIGINT' });
  await comesTrue(
    START_SECONDS,
    () => /Recording started/.test(recorder.output) || recorder.ended !== undefined,
  );
  return async () => {
    await recorder.stop();
    const video = await readFile(file).catch(() => undefined);
    await rm(folder, { recursive: true, force: true });
    if (!video?.length)
      throw new Error(`simctl recorded nothing: ${recorder.output.split('\n').at(-1)}`);
    return video;
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import pLimit from 'p-limit';
import { newTempFolder } from '../../../base/temp-folders.ts';
import type { Picture } from '../../driver.ts';
import type { Frame, Size } from '../../../language/element/element.ts';
import { epochSeconds } from '../records.ts';
import type { Steady } from './secret-watch.ts';

const FRAMES_PER_SECOND = 10;
/** So that the last screen can be seen. */
const TAIL_S = 0.5;
/** How much older than its arrival a frame may be, and how far off a device's own clock for a film. */
const FRAME_LAG_S = 0.1;
const FILM_SLACK_S = 1;
const MOST_BOXES = 400;
const WHOLE: Frame = [0, 0, 1, 1];

interface Taken {
  /** Epoch seconds. */
  from: number;
  to: number;
}

/** Collects the frames of one scenario, and has the system's ffmpeg join them. */
export class Video {
  /** The epoch second at which it starts. */
  readonly anchor = epochSeconds();
  readonly #folder = newTempFolder('video');
  /** The ticks at which the screen changed. Each has a file, which holds that tick's last frame. */
  readonly #ticks = new Map<number, Taken>();
  readonly #inTurn = pLimit(1);
  #failure: Error | undefined;
  #isOver = false;
  #format: Picture['format'] | undefined;

  constructor(format?: Picture['format']) {
    this.#format = format;
  }

  readonly add = ({ data, format, takenAt }: Picture): void => {
    // A browser's stream has a sharp PNG now and then, and a device's screenshots are all PNGs.
    if (format !== (this.#format ??= format) || this.#isOver) return;
    const now = epochSeconds();
    const tick = this.#tickAt(now);
    this.#ticks.set(tick, { from: (takenAt ?? now - FILM_SLACK_S) - FRAME_LAG_S, to: now });
    void this.#inTurn(() =>
      this.#folder
        .then((folder) => writeFile(path.join(folder, `${tick}.${format}`), data))
        .catch((error: Error) => (this.#failure ??= error)),
    );
  };

  /** Takes no more frames. */
  end(): void {
    this.#isOver = true;
  }

  /** Gives an MP4 file's content. */
  async encode({ width, height }: Size, stretches: Steady[]): Promise<Uint8Array> {
    const end = this.#tickAt(epochSeconds()) + TAIL_S * FRAMES_PER_SECOND;
    const cwd = await this.#folder;
    await this.#inTurn(() => {});
    if (this.#failure) throw this.#failure;
    const frames = this.#framesToShow(stretches, end);
    if (frames.length === 0) throw new Error('the screen sent no frame');
    const spans = frames.map(({ start, boxes }, at) => ({
      from: (at === 0 ? 0 : start) / FRAMES_PER_SECOND,
      to: (frames[at + 1]?.start ?? end) / FRAMES_PER_SECOND,
      boxes,
    }));
    const entries = spans.map(
      ({ from, to }, at) => `file ${frames[at]?.file}\nduration ${(to - from).toFixed(1)}\n`,
    );
    // The list's last duration counts only if another entry follows it.
    await writeFile(
      path.join(cwd, 'frames.txt'),
      `${entries.join('')}file ${frames.at(-1)?.file}\n`,
    );
    // H.264 takes only even sizes.
    const size = [width, height].map((length) => Math.ceil(length / 2) * 2).join(':');
    // Each source frame is painted by the time at which it starts.
    const starts = spans.map(({ from, to, boxes }, at) => ({
      from: from - 0.05,
      to: at === spans.length - 1 ? to + 1 : to - 0.05,
      boxes,
    }));
    const fit = [`scale=${size}:force_original_aspect_ratio=decrease`, `pad=${size}`];
    const input = ['-f', 'concat', '-i', 'frames.txt', '-r', String(FRAMES_PER_SECOND)];
    return ffmpeg(cwd, input, [...painting(starts), ...fit]);
  }

  async discard(): Promise<void> {
    this.#isOver = true;
    await this.#inTurn(() => {});
    await rm(await this.#folder, { recursive: true, force: true });
  }

  /** A frame from while a secret moved is shown only once that is over, and if none has followed it. */
  #framesToShow(
    stretches: Steady[],
    end: number,
  ): { file: string; start: number; boxes: Frame[] }[] {
    const ticks = [...this.#ticks];
    return ticks.flatMap(([tick, { from, to }], at) => {
      const last = stretches.findIndex((stretch) => stretch.to >= to);
      const first = stretches.findLastIndex((stretch) => stretch.from <= from);
      const around = stretches.slice(Math.max(first, 0), last < 0 ? undefined : last + 1);
      const boxes = around.flatMap((stretch) => stretch.boxes);
      const settled = stretches[last]?.from;
      if (settled === undefined) return [];
      const start = first === last ? tick : Math.max(tick, this.#tickAt(settled + FRAME_LAG_S));
      const isShown = start < (ticks[at + 1]?.[0] ?? end);
      return isShown ? [{ file: `${tick}.${this.#format}`, start, boxes }] : [];
    });
  }

  #tickAt(time: number): number {
    return Math.floor((time - this.anchor) * FRAMES_PER_SECOND);
  }
}

/** A device's own recording, with its secrets black. Around a change of their places, all of it is. */
export async function blackedOutFilm(
  film: Uint8Array,
  anchor: number,
  stretches: Steady[],
): Promise<Uint8Array> {
  if (stretches.length === 0) throw new Error('the screen could not be searched for secrets');
  if (stretches.every(({ boxes }) => boxes.length === 0)) return film;
  const spans = stretches.flatMap(({ from, to, boxes }, at): Steady[] => {
    const next = stretches[at + 1];
    const own = { from: at === 0 ? 0 : from - anchor, to: next ? to - anchor : 1e6, boxes };
    if (!next) return [own];
    return [
      own,
      { from: own.to - FILM_SLACK_S, to: next.from - anchor + FILM_SLACK_S, boxes: [WHOLE] },
    ];
  });
  const cwd = await newTempFolder('video');
  try {
    await writeFile(path.join(cwd, 'film.mp4'), film);
    // A recorder repeats no frame, so one with a secret may stand for long after its time.
    const even = 'scale=trunc(iw/2)*2:trunc(ih/2)*2';
    return await ffmpeg(
      cwd,
      ['-i', 'film.mp4'],
      [`fps=${FRAMES_PER_SECOND}`, ...painting(spans), even],
    );
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

/** ffmpeg's filters for these boxes, at these seconds of the video. */
function painting(spans: Steady[]): string[] {
  const times = new Map<string, [number, number][]>();
  for (const { from, to, boxes } of spans) {
    for (const [x, y, width, height] of boxes) {
      if (x >= 1 || y >= 1 || x + width <= 0 || y + height <= 0) continue;
      const [left, top, across, down] = [x, y, width, height].map((part) => part.toFixed(4));
      // Two pixels more on each side, for the colour that a codec smears.
      const box = `x=iw*${left}-2:y=ih*${top}-2:w=iw*${across}+4:h=ih*${down}+4`;
      const own = times.get(box) ?? [];
      const last = own.at(-1);
      if (last && from <= last[1] + 0.01) last[1] = Math.max(last[1], to);
      else times.set(box, [...own, [from, to]]);
    }
  }
  const filters = [...times].flatMap(([box, own]) =>
    own.map(
      ([from, to]) =>
        `drawbox=${box}:t=fill:enable='between(t,${from.toFixed(2)},${to.toFixed(2)})'`,
    ),
  );
  if (filters.length > MOST_BOXES) throw new Error('its secrets move too often to be blacked out');
  return filters;
}

async function ffmpeg(cwd: string, input: string[], filters: string[]): Promise<Uint8Array> {
  const output = [
    '-vf',
    [...filters, 'format=yuv420p'].join(),
    '-movflags',
    '+faststart',
    'out.mp4',
  ];
  const child = spawn('ffmpeg', ['-v', 'error', ...input, ...output], {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe'],
    windowsHide: true,
  });
  let complaint = '';
  child.stderr.on('data', (text) => (complaint += String(text)));
  const [code] = (await once(child, 'close').catch(() => {
    throw new Error('ffmpeg is not installed');
  })) as [number | null];
  if (code !== 0) throw new Error(`ffmpeg failed: ${complaint.trim().split('\n').at(-1)}`);
  return readFile(path.join(cwd, 'out.mp4'));
}

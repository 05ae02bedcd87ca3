import { setTimeout as delay } from 'node:timers/promises';
import type { Size } from '../../language/element/element.ts';
import type { Picture } from '../../engine/driver.ts';
import type { Device } from './device.ts';

const POLL_MS = 200;

/** Both servers default to ten coarse frames a second. */
export const STREAM_SETTINGS = { mjpegServerFramerate: 30, mjpegServerScreenshotQuality: 80 };

export function sizeOfPng(png: Buffer): Size {
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

/** The parts of an MJPEG stream. A JPEG may hold the boundary's bytes, so only its length is trusted. */
export async function* jpegsIn(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held = Buffer.alloc(0);
  for await (const chunk of stream) {
    held = Buffer.concat([held, chunk]);
    for (;;) {
      const header = /^[^]*?content-length: *(\d+)\r\n(?:.+\r\n)*\r\n/i.exec(
        held.toString('latin1', 0, 512),
      );
      const [start, length] = [header?.[0].length ?? 0, Number(header?.[1])];
      if (!header || held.length < start + length) break;
      yield held.subarray(start, start + length);
      held = held.subarray(start + length);
    }
  }
}

/** Shows each new picture until the signal: the server's stream while it lasts, else screenshots. */
export async function watchScreen(
  device: Device,
  show: (picture: Picture) => void,
  signal: AbortSignal,
): Promise<void> {
  let shown: Buffer | undefined;
  const offer = (data: Buffer, format: Picture['format']): void => {
    if (!shown?.equals(data) && !signal.aborted) show({ data: new Uint8Array(data), format });
    shown = data;
  };
  try {
    const stream = await device.mjpeg(signal);
    if (stream) for await (const jpeg of jpegsIn(stream)) offer(jpeg, 'jpeg');
  } catch {
    // The screenshots below take over, and find out if the device is gone.
  }
  while (!signal.aborted) {
    // An app may forbid pictures of one screen.
    await device.screenshot().then(
      (png) => offer(png, 'png'),
      () => undefined,
    );
    await delay(POLL_MS, undefined, { ref: false });
  }
}

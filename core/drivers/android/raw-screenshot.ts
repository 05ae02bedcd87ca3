import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { PNG } from 'pngjs';
import type { AdbLink } from './adb-link.ts';

const RGBA_8888 = 1;
const HEADER_BYTES = 16;
const FILTER_UP = 2;

/**
 * A phone takes far longer to encode a PNG than to capture its screen, so this machine does that.
 * Undefined for anything but plain pixels, such as the warning of a device with several displays.
 */
export async function rawScreenshot(link: AdbLink): Promise<Buffer | undefined> {
  const { stdout } = await link.run('sh', '-c', 'screencap 2>&1 | gzip -1');
  const raw = await promisify(gunzip)(stdout).catch(() => undefined);
  if (!raw || raw.length <= HEADER_BYTES) return undefined;
  const [width, height, format] = [raw.readUInt32LE(0), raw.readUInt32LE(4), raw.readUInt32LE(8)];
  const data = raw.subarray(HEADER_BYTES);
  if (format !== RGBA_8888 || data.length !== width * height * 4) return undefined;
  const options = { filterType: FILTER_UP, deflateLevel: 1, deflateStrategy: 0 };
  return PNG.sync.write({ width, height, data } as PNG, options);
}

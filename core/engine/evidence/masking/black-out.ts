import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import type { Frame, Size } from '../../../language/element/element.ts';

const BLACK = Buffer.from([0, 0, 0, 255]);
const QUALITY = 85;

/** A PNG or a JPEG with those frames painted black. They are in the screen's units. */
export function blackedOut(picture: Buffer, frames: Frame[], screen: Size): Buffer {
  if (frames.length === 0) return picture;
  const image = picture[0] === 0x89 ? PNG.sync.read(picture) : jpeg.decode(picture);
  const scale = image.width / screen.width;
  const pixel = (units: number, most: number, round: (value: number) => number): number =>
    Math.min(Math.max(round(units * scale), 0), most);
  for (const [x, y, width, height] of frames) {
    const [left, right] = [
      pixel(x, image.width, Math.floor),
      pixel(x + width, image.width, Math.ceil),
    ];
    const bottom = pixel(y + height, image.height, Math.ceil);
    for (let row = pixel(y, image.height, Math.floor); row < bottom && left < right; row++)
      image.data.fill(BLACK, (row * image.width + left) * 4, (row * image.width + right) * 4);
  }
  return picture[0] === 0x89
    ? PNG.sync.write(image as PNG, { filterType: 1, deflateLevel: 3 })
    : jpeg.encode(image, QUALITY).data;
}

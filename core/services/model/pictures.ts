// Claude refuses a request for one picture that is too large, and a history repeats it in each.
// The limits are the lowest of the Messages API's and Bedrock's.
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import type { Message } from './provider.ts';

type Picture = NonNullable<Message['picture']>;
type Image = { width: number; height: number; data: Uint8Array };

const LONGEST_SIDE = 2000;
const SHRUNK_SIDE = 1568;
/** 5 MB in base64. */
const MOST_BYTES = 3_750_000;
/** Of a request's 20 MB, 16 in base64. */
const MOST_BYTES_IN_ALL = 12_000_000;
const MOST_PICTURES = 20;
const QUALITY = 85;

const fitted = new WeakMap<Picture, Picture>();

/** The picture itself if a model takes it, or else a smaller JPEG. */
export function fitForModel(picture: Picture): Picture {
  const bytes = Buffer.from(picture.data);
  const image = picture.format === 'png' ? PNG.sync.read(bytes) : jpeg.decode(bytes);
  const longest = Math.max(image.width, image.height);
  if (longest <= LONGEST_SIDE && bytes.length <= MOST_BYTES) return picture;
  for (let scale = Math.min(SHRUNK_SIDE / longest, 1); ; scale *= 0.7) {
    const { data } = jpeg.encode(shrunk(image, scale), QUALITY);
    if (data.length <= MOST_BYTES) return { data: Masker.blackedOut(data), format: 'jpeg' };
  }
}

/** Each picture is made to fit, and the oldest are left out of a request that has too many. */
export function withinLimits(messages: Message[]): Message[] {
  let [count, bytes] = [0, 0];
  const newestFirst = messages.toReversed().map(({ picture: whole, ...rest }): Message => {
    if (!whole || ++count > MOST_PICTURES) return rest;
    const picture = fitted.get(whole) ?? fitForModel(whole);
    fitted.set(whole, picture);
    bytes += picture.data.length;
    return bytes > MOST_BYTES_IN_ALL ? rest : { ...rest, picture };
  });
  return newestFirst.reverse();
}

/** Each pixel is the mean of those that it covers, which keeps small text legible. */
function shrunk(image: Image, scale: number): Image {
  const width = Math.max(Math.round(image.width * scale), 1);
  const height = Math.max(Math.round(image.height * scale), 1);
  const [sums, counts] = [new Uint32Array(width * height * 4), new Uint32Array(width * height)];
  for (let y = 0, from = 0; y < image.height; y++) {
    const row = Math.floor((y * height) / image.height) * width;
    for (let x = 0; x < image.width; x++) {
      const to = row + Math.floor((x * width) / image.width);
      counts[to]!++;
      for (let channel = 0; channel < 4; channel++) sums[to * 4 + channel]! += image.data[from++]!;
    }
  }
  return { width, height, data: new Uint8Array(sums.map((sum, at) => sum / counts[at >> 2]!)) };
}

import { api } from '../host/host.ts';
import { screenChanged } from '../inspector/refresh.ts';

/** Paints the app's pictures until the signal. Asking for each one keeps a slow window from lagging. */
export async function paintFrames(canvas: HTMLCanvasElement, signal: AbortSignal): Promise<void> {
  let after = 0;
  while (!signal.aborted) {
    const frame = await api.mirror.frame({ after }, { signal });
    if (!frame) continue;
    after = frame.sequence;
    await paint(canvas, frame.picture);
    screenChanged();
  }
}

export async function paint(canvas: HTMLCanvasElement, picture: Blob): Promise<void> {
  const bitmap = await createImageBitmap(picture);
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  }
  canvas.getContext('2d')!.drawImage(bitmap, 0, 0);
  bitmap.close();
}

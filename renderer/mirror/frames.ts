import { api } from '../host/host.ts';
import { screenChanged } from '../inspector/refresh.ts';

/** Paints the app's pictures until the signal. Asking for each one keeps a slow window from lagging. */
export async function paintFrames(canvas: HTMLCanvasElement, signal: AbortSignal): Promise<void> {
  const context = canvas.getContext('2d')!;
  let after = 0;
  while (!signal.aborted) {
    const frame = await api.mirror.frame({ after }, { signal });
    if (!frame) continue;
    after = frame.sequence;
    const bitmap = await createImageBitmap(frame.picture);
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    }
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
    screenChanged();
  }
}

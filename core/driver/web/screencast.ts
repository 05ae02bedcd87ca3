import type { CDPSession } from 'playwright';
import type { Size } from '../../element/element.ts';
import type { Picture } from '../driver.ts';

const STILL_AFTER_MS = 250;

export async function capture(session: CDPSession, format: Picture['format']): Promise<Picture> {
  const quality = format === 'jpeg' ? 80 : undefined;
  const { data } = await session.send('Page.captureScreenshot', {
    format,
    quality,
    optimizeForSpeed: true,
  });
  return { data: Buffer.from(data, 'base64'), format };
}

/** Streams quick frames while the page moves, and a sharp one once it is still. */
export async function streamFrames(
  session: CDPSession,
  { width, height }: Size,
  onFrame: (picture: Picture) => void,
): Promise<void> {
  let latest = '';
  let sharpening: NodeJS.Timeout | undefined;
  // These calls fail only in passing or with the page gone, and a later frame mends either.
  const ignore = (): void => undefined;
  const sharpen = async (): Promise<void> => {
    const shown = latest;
    const picture = await capture(session, 'png');
    if (shown === latest) onFrame(picture);
  };

  session.on('Page.screencastFrame', ({ data, sessionId }) => {
    session.send('Page.screencastFrameAck', { sessionId }).catch(ignore);
    // Taking a screenshot makes the page send the same frame again.
    if (data === latest) return;
    latest = data;
    onFrame({ data: Buffer.from(data, 'base64'), format: 'jpeg' });
    clearTimeout(sharpening);
    sharpening = setTimeout(() => void sharpen().catch(ignore), STILL_AFTER_MS).unref();
  });
  await session.send('Page.startScreencast', {
    format: 'jpeg',
    quality: 80,
    maxWidth: width,
    maxHeight: height,
  });
}

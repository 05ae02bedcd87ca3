import type { Page } from 'playwright';
import type { Picture } from '../../engine/driver.ts';
import type { DevTools } from './chromium/pipe.ts';
import type { FirefoxPage } from './firefox/firefox-page.ts';

const STILL_AFTER_MS = 250;
const QUALITY = 80;

interface Screen {
  page: Page;
  session: DevTools | undefined;
  firefox: FirefoxPage | undefined;
}

export async function capture(
  { page, session, firefox }: Screen,
  format: Picture['format'],
): Promise<Picture> {
  const quality = format === 'jpeg' ? QUALITY : undefined;
  if (firefox)
    return { data: Buffer.from(await firefox.capture(format, quality), 'base64'), format };
  if (!session)
    return {
      data: Buffer.from(await page.screenshot({ type: format, quality, caret: 'initial' })),
      format,
    };
  const { data } = await session.send('Page.captureScreenshot', {
    format,
    quality,
    optimizeForSpeed: true,
  });
  return { data: Buffer.from(data, 'base64'), format };
}

/** These calls fail only in passing or with the page gone, and a later frame mends either. */
const ignore = (): void => undefined;

/** Streams quick frames while the page moves, and a sharp one once it is still. Gives what stops it. */
export async function streamFrames(
  screen: Screen,
  onFrame: (picture: Picture) => void,
): Promise<() => Promise<void>> {
  const { page, session } = screen;
  const size = page.viewportSize() ?? undefined;
  if (!session) {
    let last: Buffer | undefined;
    await page.screencast.start({
      size,
      quality: QUALITY,
      onFrame({ data }) {
        // Firefox is asked for frames on a timer, also while nothing moves.
        if (!last?.equals(data)) onFrame({ data: (last = Buffer.from(data)), format: 'jpeg' });
      },
    });
    return () => page.screencast.stop().catch(ignore);
  }

  let latest: string | undefined;
  let sharpening: NodeJS.Timeout | undefined;
  const sharpen = async (): Promise<void> => {
    const shown = latest;
    const picture = await capture(screen, 'png');
    if (shown === latest) onFrame(picture);
  };
  const take = (frame: {
    data: string;
    sessionId: number;
    metadata: { timestamp?: number };
  }): void => {
    const { data, sessionId, metadata } = frame;
    session.send('Page.screencastFrameAck', { sessionId }).catch(ignore);
    // Taking a screenshot makes the page send the same frame again.
    if (data === latest) return;
    latest = data;
    onFrame({ data: Buffer.from(data, 'base64'), format: 'jpeg', takenAt: metadata.timestamp });
    clearTimeout(sharpening);
    sharpening = setTimeout(() => void sharpen().catch(ignore), STILL_AFTER_MS).unref();
  };
  session.on('Page.screencastFrame', take);
  await session.send('Page.startScreencast', {
    format: 'jpeg',
    quality: QUALITY,
    maxWidth: size?.width,
    maxHeight: size?.height,
  });
  return async () => {
    session.off('Page.screencastFrame', take);
    clearTimeout(sharpening);
    latest = undefined;
    await session.send('Page.stopScreencast').catch(ignore);
  };
}

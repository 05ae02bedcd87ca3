// A dropdown or a popup is a window of its own, which the server lists only together with all others.
import pLimit from 'p-limit';
import type { WebDriverClient } from '../device/w3c-client.ts';

/** The server escapes `>` in attributes. */
const TAG = /<(\/?)[^?][^>]*>/g;

/** The hierarchy with that app's windows alone, the topmost last. Undefined if it has none. */
function windowsOf(appId: string, xml: string): string | undefined {
  const own: string[] = [];
  let [depth, head, start, isOwn] = [0, '', 0, false];
  for (const { 0: tag, 1: closes, index } of xml.matchAll(TAG)) {
    if (!closes) {
      if (depth === 0) head = xml.slice(0, index + tag.length);
      if (depth === 1) [start, isOwn] = [index, tag.includes(` package="${appId}"`)];
      depth++;
    }
    if ((closes || tag.endsWith('/>')) && --depth === 1 && isOwn)
      own.unshift(xml.slice(start, index + tag.length));
  }
  return own.length > 0 ? `${head}\n${own.join('\n')}\n</hierarchy>` : undefined;
}

/**
 * Reads all the windows of the app while it has any, and otherwise the active one, such as a
 * prompt. Android lists no window behind a modal one.
 */
export function windowReader(client: WebDriverClient): (appId: string) => Promise<string> {
  const inTurn = pLimit(1);
  let listsAll = false;
  const read = async (enableMultiWindows: boolean): Promise<string> => {
    if (enableMultiWindows !== listsAll) await client.configure({ enableMultiWindows });
    listsAll = enableMultiWindows;
    return client.read<string>('/source');
  };
  return (appId) =>
    inTurn(async () => {
      const own = listsAll && windowsOf(appId, await read(true));
      if (own) return own;
      const active = await read(false);
      return (windowsOf(appId, active) && windowsOf(appId, await read(true))) ?? active;
    });
}

// Saved screens, in whichever form a tool wrote them.
import { z } from 'zod';
import type { Snapshot } from '../language/element/element.ts';
import { messageOf, UserError } from '../base/errors.ts';
import { androidScreen } from './android/elements.ts';
import { iosScreenOfJson, iosScreenOfXml } from './ios/elements.ts';

const KINDS =
  "the output of `uiautomator dump`, Appium's page source, WebDriverAgent's /source, or a run's elements.json";

const storedScreen = z.looseObject({
  viewport: z.object({ width: z.number(), height: z.number() }),
  elements: z.array(
    z.looseObject({
      ref: z.string(),
      traits: z.array(z.string()),
      frame: z.array(z.number()).length(4),
      attributes: z.looseObject({}),
    }),
  ),
});

export function readDump(text: string, name: string): Snapshot {
  try {
    return screenOf(text.trim());
  } catch (error) {
    const remedy = error instanceof UserError ? error.remedy : undefined;
    throw new UserError(`Cannot read ${name}: ${messageOf(error).replace(/\.$/, '')}.`, remedy);
  }
}

function screenOf(text: string): Snapshot {
  if (/^[{["]/.test(text)) return screenOfJson(JSON.parse(text));
  if (text.includes('<hierarchy')) return androidScreen(text);
  if (text.includes('<XCUIElementType')) return iosScreenOfXml(text);
  if (/^ERROR: /m.test(text))
    throw new UserError(`the dump had failed with "${text.split('\n')[0]}"`);
  throw new UserError(text === '' ? 'it is empty' : 'it holds no hierarchy', KINDS);
}

function screenOfJson(json: unknown): Snapshot {
  if (typeof json === 'string') return screenOf(json.trim());
  if (storedScreen.safeParse(json).success) return json as Snapshot;
  const { type, value } = { ...(json as object) } as { type?: unknown; value?: unknown };
  // A server's reply holds the source as its value.
  return type === undefined && value ? screenOfJson(value) : iosScreenOfJson(json);
}

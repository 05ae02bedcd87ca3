// Playwright gives no body for a request of Firefox, so the relay hands it over among the headers.
import type { Request } from 'playwright';

export const BODY_HEADER = ':reins-body';

export function bodyOf(request: Request): string | null {
  const handed = request.headers()[BODY_HEADER];
  return handed === undefined ? request.postData() : Buffer.from(handed, 'base64').toString();
}

export function withoutBody(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => name !== BODY_HEADER));
}

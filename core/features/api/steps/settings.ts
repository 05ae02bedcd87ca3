import path from 'node:path';
import type { DeclaredOperation } from './declared-operations.ts';
import type { Settings } from '../../../project/config/settings.ts';

export interface ApiSettings {
  /** Whole, or from the app's origin. Without it, a relative `url` starts from the app's address. */
  url?: string;
  openapi?: string;
  asyncapi?: string;
  broker?: string;
  source: string[];
  headers: Record<string, string>;
  actors: Record<string, Record<string, string | null>>;
  operations: Record<string, DeclaredOperation>;
  skip: string[];
  disposable: boolean;
}

export function apiSettingsOf(given: Settings, appUrl: string, root: string): ApiSettings {
  const whole = URL.parse(given['api.url'] ?? '');
  return {
    // As a path, it follows the app to the address that --url gives.
    url: whole && whole.origin === URL.parse(appUrl)?.origin ? whole.pathname : given['api.url'],
    openapi: given['api.openapi'],
    asyncapi: given['api.asyncapi'],
    broker: given['api.broker'],
    source: [given['api.source'] ?? []].flat().map((folder) => path.resolve(root, folder)),
    headers: (given['api.headers'] ?? {}) as Record<string, string>,
    actors: given['api.actors'] ?? {},
    operations: given['api.operations'] ?? {},
    skip: [given['api.skip'] ?? []].flat(),
    disposable: given['api.disposable'] ?? false,
  };
}

interface Addressed {
  platform: string;
  url: string;
  api: ApiSettings;
}

/** With no slash at its end. Undefined for a device's app that names no API. */
export function apiUrlOf({ platform, url, api }: Addressed): string | undefined {
  const whole = URL.parse(platform === 'api' ? url : (api.url ?? '/'), url || undefined);
  return whole ? whole.origin + whole.pathname.replace(/\/+$/, '') : undefined;
}

/** Where a step's `url` leads. */
export function addressOf(written: string, target: Addressed): URL | null {
  const base = target.api.url === undefined ? undefined : apiUrlOf(target);
  if (base === undefined || /^(https?:)?\/\//i.test(written))
    return URL.parse(written, target.url || base);
  return URL.parse(`${base}/${written.replace(/^\//, '')}`);
}

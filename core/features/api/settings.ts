import path from 'node:path';
import { declaredOperation, type DeclaredOperation } from './declared-operations.ts';
import { setting, values, type Settings } from '../../project/config/settings.ts';
import type { z } from 'zod';
import { filledText, flag, mapOf, oneOrMore } from '../../language/steps/schema/fields.ts';
import type { SettingsGroup } from '../../project/added-settings.ts';
import type { Target } from '../../project/target.ts';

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

// prettier-ignore
const SETTINGS = {
  'api.openapi': setting(filledText, 'openapi.yaml', 'The OpenAPI 3.0, 3.1 or Swagger 2 document: a file or an address.', { isPath: true }),
  'api.asyncapi': setting(filledText, 'asyncapi.yaml', 'The AsyncAPI 2 or 3 document.', { isPath: true }),
  'api.broker': setting(filledText, 'mqtt://localhost:1883', 'The message broker. It may hold `${secrets.*}`.'),
  'api.source': setting(oneOrMore(filledText), '[src]', "Folders of JavaScript or TypeScript in which routes are looked for, from the config's folder."),
  'api.headers': setting(values, '{ x-api-key: "${secrets.KEY}" }', "Sent by steps, to the API's origin only."),
  'api.actors': setting(mapOf(values), '{ guest: { x-api-key: null } }', "Headers by the name that a step's `as` gives. They replace those of `api.headers`, and a null takes one away."),
  'api.operations': setting(mapOf(declaredOperation), '{ pay: { method: POST, path: /payments, undo: refund } }', 'Facts that outrank all other evidence: `method`, `path`, `verb`, `resource`, `statuses`, `after`, `undo`, `emits`, `inputs`, `outputs`.'),
  'api.skip': setting(oneOrMore(filledText), '[admin, "delete*"]', 'Operations that `plan --all` leaves out, by globs of their ids or tags.'),
  'api.disposable': setting(flag, 'true', 'The data may be left changed, so plans need no `undo`.'),
};

type Given = Settings & {
  [Name in keyof typeof SETTINGS]?: z.output<(typeof SETTINGS)[Name]['schema']>;
};

declare module '../../project/target.ts' {
  interface Target {
    api: ApiSettings;
  }
}

export const API_SETTINGS: SettingsGroup<Target> = {
  name: 'api',
  settings: SETTINGS,
  resolve: apiSettingsOf,
  addresses: (target) => [
    apiUrlOf(target),
    target.api.openapi,
    target.api.asyncapi,
    target.api.broker,
  ],
  paths: ({ api }) => [api.openapi, api.asyncapi, ...api.source],
  required: ({ api }) => api.headers,
  forPlugins: (target) => ({ url: apiUrlOf(target), openapi: target.api.openapi }),
};

function apiSettingsOf(given: Given, appUrl: string, root: string): ApiSettings {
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

type Addressed = Pick<Target, 'platform' | 'url' | 'api'>;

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

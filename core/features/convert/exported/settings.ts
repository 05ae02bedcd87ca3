// A target as an exported test carries it: what differs from the defaults, with paths from the project.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { portablePath } from '../../../base/files.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { mapFields } from '../../../language/steps/schema/tokens.ts';
import { projectWithoutConfig } from '../../../project/project.ts';
import type { Target } from '../../../project/target.ts';

export type Settings = Record<string, unknown>;

// prettier-ignore
const CARRIED = [
  'idAttribute', 'idNamespaces', 'startWhen', 'timeout', 'vars', 'network', 'visualCompare', 'hosts',
  'browser', 'access', 'clientCertificate', 'mailbox', 'directories', 'api',
];
/** Playwright's config chooses the browser, and these serve no step. */
const LEFT_OUT =
  /^(browser\.(engines|version|path|headless|attach)|api\.(asyncapi|broker|source|operations|skip|disposable))$/;
const PATHS = /^(clientCertificate\.|directories\.|api\.openapi$)/;

function defaults(url: string, root: string): Target {
  return projectWithoutConfig(url, root).targets[0] as Target;
}

function mapPaths(settings: Settings, change: (file: string) => string): Settings {
  return mapFields(settings, (text, keys) =>
    PATHS.test(keys.join('.')) && !/^https?:/.test(text) ? change(text) : text,
  );
}

export function settingsOf(target: Target): Settings {
  const usual = defaults('http://localhost/', target.root);
  const entries = CARRIED.flatMap((name): [string, unknown][] => {
    const [own, plain] = [target, usual].map((one): unknown => Reflect.get(one, name));
    if (!isMap(own) || !isMap(plain)) return isDeepStrictEqual(own, plain) ? [] : [[name, own]];
    const changed = Object.entries(own).filter(
      ([key, value]) => !LEFT_OUT.test(`${name}.${key}`) && !isDeepStrictEqual(value, plain[key]),
    );
    return changed.length > 0 ? [[name, Object.fromEntries(changed)]] : [];
  });
  if (target.platform === 'api') entries.unshift(['platform', 'api']);
  return mapPaths(Object.fromEntries(entries), (file) => portablePath(target.root, file));
}

/** Later layers of settings lie over earlier ones. */
export function targetOf(url: string, ...layers: Settings[]): Target {
  const target = defaults(url, process.cwd());
  for (const layer of layers)
    for (const [name, value] of Object.entries(mapPaths(layer, (file) => path.resolve(file)))) {
      const earlier: unknown = Reflect.get(target, name);
      Reflect.set(target, name, isMap(earlier) && isMap(value) ? { ...earlier, ...value } : value);
    }
  return target;
}

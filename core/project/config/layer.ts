// One block of settings, in any spelling: the defaults, a template or a target.
import path from 'node:path';
import type { YamlSource } from '../../language/scenario/yaml-source.ts';
import {
  camelCase,
  fields,
  isMap,
  oneOf,
  type Path,
  text,
  unknownName,
  wrongKind,
} from '../../language/steps/schema/fields.ts';
import {
  FLAT_NAMES,
  IGNORED,
  OTHER_SPELLINGS,
  REFUSED,
  type Platform,
  type Setting,
  SETTING_LIST,
  type SettingName,
  SETTINGS,
} from './settings.ts';

export interface Entry {
  /** Null takes away what a weaker layer gave. */
  value: unknown;
  source: YamlSource;
  at: Path;
  isFlat: boolean;
}

export type Layer = Map<SettingName, Entry>;

const provider = fields({ kind: oneOf(['local', 'appium']).optional(), endpoint: text.optional() });

/** `others` are keys that the caller reads itself. */
export function readLayer(
  source: YamlSource,
  block: unknown,
  start: Path,
  others: string[] = [],
): Layer {
  const layer: Layer = new Map();

  const add = (name: SettingName, written: unknown, at: Path, isFlat: boolean): void => {
    const { schema, accumulates, isPath }: Setting = SETTINGS[name];
    const earlier = layer.get(name);
    if (earlier) {
      const { line } = source.locate(earlier.at);
      return source.report(at, `${name} is given twice; it is also on line ${line}.`, 'key');
    }
    if (written === null && accumulates) {
      return source.report(at, `${name} only adds up, so null cannot take it away.`, 'key');
    }
    const value = written === null ? null : source.parse(schema, written, at);
    const placed =
      isPath && typeof value === 'string' && !/^https?:\/\//i.test(value)
        ? path.resolve(path.dirname(source.file), value)
        : value;
    if (placed !== undefined) layer.set(name, { value: placed, source, at, isFlat });
  };

  const readProvider = (written: unknown, at: Path): void => {
    const { kind, endpoint } = (written !== null && source.parse(provider, written, at)) || {};
    if (kind === 'appium') add('driver.appium.url', endpoint, [...at, 'endpoint'], true);
  };

  const readGroup = (group: string, written: unknown, at: Path, isFlat: boolean): void => {
    if (written === null && group !== '') {
      const members = membersOf(group);
      if (group.startsWith('evidence')) {
        return source.report(
          at,
          `${group} holds lists that only add up, so it cannot be null.`,
          'key',
        );
      }
      for (const name of members) {
        if (!(SETTINGS[name] as Setting).accumulates) add(name, null, at, isFlat);
      }
      return;
    }
    if (!isMap(written)) {
      return written === null
        ? undefined
        : source.report(at, `"${String(at.at(-1) ?? 'This')}" ${wrongKind('a map', written)}.`);
    }
    for (const [key, value] of Object.entries(written)) {
      const spelled = group + (group && '.') + camelCase(key);
      const flat = FLAT_NAMES.get(spelled);
      const name = flat ?? OTHER_SPELLINGS.get(spelled) ?? spelled;
      const read = Object.hasOwn(SETTINGS, name)
        ? add
        : membersOf(name).length > 0
          ? readGroup
          : undefined;
      const isBare = group === '' && (flat !== undefined || read === add);
      if (IGNORED.includes(name) || others.includes(name)) continue;
      const refusal = value === null ? undefined : REFUSED.get(name);
      if (name === 'deviceProvider') readProvider(value, [...at, key]);
      else if (refusal) source.report([...at, key], refusal, 'key');
      else if (REFUSED.has(name)) continue;
      else if (read && !key.includes('.'))
        read(name as SettingName, value, [...at, key], isFlat || isBare);
      else source.report([...at, key], unknownName('key', key, keysUnder(group, others)), 'key');
    }
  };

  readGroup('', block, start, false);
  return layer;
}

export function membersOf(group: string): SettingName[] {
  return SETTING_LIST.map(([name]) => name).filter((name) => name.startsWith(`${group}.`));
}

export function keysUnder(
  group: string,
  others: string[] = [],
  names = SETTING_LIST.map(([name]) => name),
): string[] {
  const prefix = group && `${group}.`;
  const keys = names
    .filter((name) => name.startsWith(prefix))
    .flatMap((name) => name.slice(prefix.length).split('.', 1));
  return [...new Set([...keys, ...(group ? [] : [...FLAT_NAMES.keys(), ...others])])];
}

export function appliesTo(name: SettingName, platform: Platform): boolean {
  const { only }: Setting = SETTINGS[name];
  return !only || platform === 'fake' || only.includes(platform);
}

/** `app.id` has a flat name on each platform, and one block may give both. */
export function withAppId(layer: Layer, platform: Platform): Layer {
  const flat = layer.get(platform === 'ios' ? 'bundleId' : 'package');
  if (flat && layer.has('app.id')) flat.source.report(flat.at, 'app.id is given twice.', 'key');
  return flat ? new Map(layer).set('app.id', flat) : layer;
}

/** Weakest first. Maps merge by key, and lists replace unless they accumulate. */
export function mergeLayers(layers: Layer[]): Layer {
  const merged: Layer = new Map();
  for (const [name, entry] of layers.flatMap((layer) => [...layer])) {
    const { value } = entry;
    const earlier = merged.get(name)?.value;
    if (value === null) {
      merged.delete(name);
    } else if ((SETTINGS[name] as Setting).accumulates) {
      merged.set(name, { ...entry, value: [...new Set([earlier ?? [], value].flat())] });
    } else if (isMap(value) && name !== 'app.startWhen.exists') {
      const pairs = Object.entries({ ...(isMap(earlier) && earlier), ...value });
      merged.set(name, {
        ...entry,
        value: Object.fromEntries(pairs.filter(([, item]) => item !== null)),
      });
    } else {
      merged.set(name, entry);
    }
  }
  return merged;
}

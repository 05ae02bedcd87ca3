// The layers of each target in a config: defaults, platform defaults, templates, its own block.
import path from 'node:path';
import { z } from 'zod';
import { explainError } from '../../base/errors.ts';
import { ID_LIMITS, type IdLimits } from '../../language/element/ranking/id-health.ts';
import { LoadError } from '../../language/scenario/problem.ts';
import { YamlSource } from '../../language/scenario/yaml-source.ts';
import {
  fields,
  filledText,
  fraction,
  isMap,
  list,
  mapOf,
  type Path,
  unknownName,
} from '../../language/steps/schema/fields.ts';
import { confined, displayPath, readUserFileSync } from '../../base/files.ts';
import { PLATFORM_SIGNS, refuseForeignKeys, refuseIdleDefaults } from './foreign-keys.ts';
import { appliesTo, type Layer, mergeLayers, readLayer, withAppId } from './layer.ts';
import { notifySchema } from './notify.ts';
import { BACKENDS, type Platform, PLATFORMS, SETTINGS, type Settings } from './settings.ts';

const doctor = fields({ idCoverageOk: fraction.optional(), idCoverageFail: fraction.optional() })
  .transform((given) => ({ ...ID_LIMITS, ...given }))
  .refine(
    (limits) => limits.idCoverageOk >= limits.idCoverageFail,
    '`idCoverageOk` must not be under `idCoverageFail`.',
  );

/** These load at the top and under `defaults`. */
export const projectShape = {
  doctor: doctor.optional(),
  reservedNamespaces: list(filledText).optional(),
};

export function configSchema(
  block: z.ZodType,
  defaults: z.ZodType,
  target: z.ZodType,
): z.ZodType<{
  targets: Record<string, unknown>;
  defaults?: unknown;
  templates?: Record<string, unknown>;
  doctor?: IdLimits;
  notify?: Settings['notify'];
  ai?: Settings['ai'];
}> {
  return fields(
    {
      targets: mapOf(target).refine((all) => Object.keys(all).length > 0, 'must name a target'),
      defaults: defaults.optional(),
      templates: mapOf(block).optional(),
      notify: notifySchema.optional(),
      ai: SETTINGS.ai.schema.optional(),
      ...projectShape,
      orgs: z.unknown().optional(),
      ui: z.unknown().optional(),
    },
    { example: '{ targets: { web: … } }' },
  );
}

const outline = configSchema(z.unknown(), z.unknown(), z.unknown());
const platformBlocks = fields(
  Object.fromEntries(PLATFORMS.map((name) => [name, z.unknown().optional()])),
);

export interface LayeredTarget {
  name: string;
  platform: Platform;
  /** Its own block. */
  own: Layer;
  merged: Layer;
}

export class ConfigFile {
  readonly targets: LayeredTarget[] = [];
  readonly doctor: IdLimits | undefined;
  readonly notify: Settings['notify'];
  readonly ai: Settings['ai'];
  readonly #source: YamlSource;
  readonly #templates = new Map<string, Layer>();
  /** By their full path. */
  readonly #files = new Map<string, Layer>();
  readonly #sources: YamlSource[];

  /** Throws a `LoadError` with every problem of the config and of the files that it extends. */
  constructor(text: string, file: string) {
    const source = (this.#source = new YamlSource(text, displayPath(file)));
    this.#sources = [source];
    const config = source.problems.length > 0 ? undefined : source.parse(outline, source.value, []);
    if (!config) throw new LoadError(source.sortedProblems());

    const shared = isMap(config.defaults) ? config.defaults : {};
    const defaults = readLayer(
      source,
      config.defaults ?? null,
      ['defaults'],
      ['platforms', ...Object.keys(projectShape)],
    );
    const byPlatform = source.parse(platformBlocks, shared.platforms ?? {}, [
      'defaults',
      'platforms',
    ]);
    const platformDefaults = (platform: Platform): Layer =>
      readLayer(source, byPlatform?.[platform] ?? null, ['defaults', 'platforms', platform]);
    const platformLayers = new Map(
      PLATFORMS.map((platform) => [platform, platformDefaults(platform)]),
    );
    for (const [platform, layer] of platformLayers) refuseForeignKeys(layer, platform);
    for (const [name, block] of Object.entries(config.templates ?? {})) {
      this.#templates.set(name, readLayer(source, block, ['templates', name]));
    }
    this.doctor =
      config.doctor ?? source.parse(doctor.optional(), shared.doctor, ['defaults', 'doctor']);
    this.notify = config.notify;
    this.ai = config.ai;

    for (const [name, block] of Object.entries(config.targets)) {
      const known = source.problems.length;
      const own = readLayer(source, block, ['targets', name]);
      const chain = this.#withBases(own, []);
      // A setting that did not load would only seem to be missing.
      if (source.problems.length > known) continue;
      const platform = this.#platformOf(chain, defaults, ['targets', name]);
      if (!platform) continue;
      const served = PLATFORM_SIGNS.filter(([sign]) => chain.some((layer) => layer.has(sign))).map(
        ([, other]) => other,
      );
      for (const layer of chain) refuseForeignKeys(layer, platform, served);
      const layers = [defaults, platformLayers.get(platform) ?? defaults, ...chain];
      const merged: Layer = new Map(
        [...mergeLayers(layers.map((layer) => withAppId(layer, platform)))].filter(([key]) =>
          appliesTo(key, platform),
        ),
      );
      this.#check(merged, platform, ['targets', name]);
      this.targets.push({ name, platform, own, merged });
    }
    if (source.problems.length === 0)
      refuseIdleDefaults(
        defaults,
        this.targets.map(({ platform }) => platform),
      );
    const problems = this.#sources.flatMap((one) => one.sortedProblems());
    if (problems.length > 0) throw new LoadError(problems);
  }

  /** What the layer extends, each once and weakest first, then the layer. */
  #withBases(layer: Layer, below: Layer[]): Layer[] {
    const entry = layer.get('extends');
    if (!entry?.value) return [layer];
    const bases = [entry.value as string | string[]].flat().flatMap((name) => {
      const base = this.#base(name, entry.source, entry.at);
      if (base && base !== layer && !below.includes(base))
        return this.#withBases(base, [...below, layer]);
      if (base) entry.source.report(entry.at, `${name} extends itself, through this.`);
      return [];
    });
    return [...new Set([...bases, layer])];
  }

  #base(name: string, from: YamlSource, at: Path): Layer | undefined {
    const template = from === this.#source ? this.#templates.get(name) : undefined;
    if (template) return template;
    if (!/\.ya?ml$/i.test(name)) {
      const known = [...this.#templates.keys()];
      from.report(
        at,
        from === this.#source
          ? unknownName('template', name, known)
          : 'A file may extend only files.',
      );
      return undefined;
    }
    try {
      const file = confined(
        path.dirname(this.#source.file),
        path.resolve(path.dirname(from.file), name),
        "the config's directory",
      );
      if (!this.#files.has(file)) {
        const source = new YamlSource(readUserFileSync(file), displayPath(file));
        this.#sources.push(source);
        this.#files.set(file, readLayer(source, source.value, []));
      }
      return this.#files.get(file);
    } catch (error) {
      return void from.report(at, explainError(error).replace('\n', ' '));
    }
  }

  get extended(): string[] {
    return [...this.#files.keys()];
  }

  #platformOf(chain: Layer[], defaults: Layer, at: Path): Platform | undefined {
    const named = (layer: Layer, key: 'platform' | 'backend'): Platform[] =>
      [layer.get(key)?.value ?? []].flat().map((token) => BACKENDS[token as keyof typeof BACKENDS]);
    const stated = [...new Set(chain.flatMap((layer) => named(layer, 'platform')))];
    const refuse = (message: string): undefined => void this.#source.report(at, message, 'key');
    if (stated.length > 1)
      return refuse(`This target and what it extends differ in platform: ${stated.join(', ')}.`);
    const own = mergeLayers(chain);
    const implied: Platform[] = [
      ...named(defaults, 'platform'),
      ...named(own, 'backend'),
      ...PLATFORM_SIGNS.flatMap(([name, platform]) => (own.has(name) ? [platform] : [])),
    ];
    const isFlat = own.values().every((entry) => entry.isFlat);
    return (
      stated[0] ??
      (isFlat ? implied[0] : undefined) ??
      refuse(`This target needs a \`platform\`: ${PLATFORMS.join(', ')}.`)
    );
  }

  #check(merged: Layer, platform: Platform, at: Path): void {
    const has = (prefix: string): boolean => merged.keys().some((name) => name.startsWith(prefix));
    const faults: [boolean, string][] = [
      [
        platform === 'web' && !has('app.url'),
        'A web target needs its address, as `app: { url: http://localhost:3000 }`.',
      ],
      [
        (platform === 'ios' || platform === 'android') && !merged.has('app.id'),
        `An ${platform} target needs \`app.id\`.`,
      ],
      [
        platform === 'api' && !URL.canParse(String(merged.get('api.url')?.value)),
        'An api target needs its address, as `api: { url: http://localhost:3000 }`.',
      ],
      [has('services.server') && !has('services.server.cmd'), 'The app server needs a `cmd`.'],
      [has('services.mailbox') && !has('services.mailbox.url'), 'The mailbox needs a `url`.'],
      [
        has('runsOn.browser.version') && Array.isArray(merged.get('runsOn.browser.kind')?.value),
        'A list of browsers takes no `version`.',
      ],
      [
        merged.get('runsOn.ios.kind')?.value === 'device' &&
          (has('runsOn.ios.model') || has('runsOn.ios.os')),
        'A real device takes no `model` or `os`.',
      ],
    ];
    for (const [holds, message] of faults) if (holds) this.#source.report(at, message);
  }
}

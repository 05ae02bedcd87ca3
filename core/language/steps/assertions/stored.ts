// Checks of the screen against a file that a person has approved.
import { z } from 'zod';
import { type Conceal, REDACTED } from '../../element/describe.ts';
import { holdsCredential } from '../../element/credential.ts';
import type { UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { holdsFrame } from '../../element/geometry.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { findAll } from '../../element/match.ts';
import { defineAssertion, type SelectorSite } from '../definition.ts';
import {
  either,
  fields,
  filledText,
  flag,
  fraction,
  isMap,
  list,
  number,
  oneOf,
} from '../schema/fields.ts';
import { selector } from '../schema/selector-schema.ts';
import type { VisualRequest } from '../services.ts';

const exclusion = either(
  (value) => isMap(value) && 'selector' in value,
  fields({ selector }),
  fields({ x: number(), y: number(), w: number(), h: number() }),
);

export const visual = defineAssertion({
  description:
    'The viewport, or one `element`, differs from its baseline in at most `threshold` percent of its pixels (0). `compare` is `exact` or `pixelmatch`, which takes `colorTolerance` (0.1) and `antialiasing` (true). `exclude` blanks `{ x, y, w, h }` or `{ selector }`.',
  example: '{ baseline: cart.png, element: { id: cart }, exclude: [{ selector: { id: clock } }] }',
  schema: fields({
    baseline: filledText,
    element: selector.optional(),
    compare: oneOf(['exact', 'pixelmatch']).optional(),
    threshold: number((n) => n.min(0, 'must be 0 or more').max(100, 'is a percentage')).optional(),
    colorTolerance: fraction.optional(),
    antialiasing: flag.optional(),
    exclude: list(exclusion).optional(),
  }).refine(
    ({ compare, colorTolerance, antialiasing }) =>
      compare !== 'exact' || (colorTolerance ?? antialiasing) === undefined,
    '`colorTolerance` and `antialiasing` need `compare: pixelmatch`.',
  ),
  selectors: ({ element, exclude = [] }) => [
    ...(element ? [{ path: ['element'], selector: element }] : []),
    ...exclude.flatMap((entry, at): SelectorSite[] =>
      'selector' in entry ? [{ path: ['exclude', at, 'selector'], selector: entry.selector }] : [],
    ),
  ],
  async judge(args, context) {
    const { baseline, compare, colorTolerance, antialiasing, threshold = 0, exclude = [] } = args;
    const masked: string[] = [];
    const blanks = exclude.flatMap((entry): VisualRequest['blanks'] => {
      if ('x' in entry) return [{ frame: [entry.x, entry.y, entry.w, entry.h], unit: 'pixels' }];
      if (findAll(context.tree, entry.selector).length === 0) return [];
      masked.push(inlineYaml(entry.selector));
      return [{ frame: context.one(entry.selector).frame, unit: 'screen' }];
    });
    const crop = args.element && context.one(args.element).frame;
    const { outcome, files, sizes } = await context.services.compareScreen({
      baseline,
      crop,
      blanks,
      compare,
      colorTolerance,
      antialiasing,
    });
    context.exhibit({ files, visual: { ...outcome, masked_selectors: masked } });

    const advice = '\nTry: `reins approve`, if the screen is right';
    if (outcome.missing) return `There is no baseline ${baseline}${advice}`;
    if (sizes) {
      const [actual, stored] = sizes.map(({ width, height }) => `${width}×${height}`);
      return `Expected a picture of ${stored} like ${baseline}, but it is ${actual}${advice}`;
    }
    const percent = outcome.diff_pct ?? 0;
    if (percent <= threshold) return undefined;
    const shown = Number(percent.toPrecision(3));
    return `Expected at most ${threshold}% of the pixels to differ from ${baseline}, but ${shown}% do${advice}`;
  },
});

const goldenEntry = z.object({
  identifier: z.string(),
  label: z.string().nullable(),
  traits: z.array(z.string()),
  value: z.string().nullable(),
  frame: z.array(z.number()).length(4),
});

type GoldenEntry = z.output<typeof goldenEntry>;

export function goldenEntries(golden: unknown, path: string): GoldenEntry[] {
  const invalid = (fault: string): UserError =>
    new UserError(
      `${path} is not a golden: ${fault}.`,
      'delete it, run again, and `reins approve --goldens`',
    );
  const { data, error } = z.record(z.string(), goldenEntry).safeParse(golden);
  const [issue] = error?.issues ?? [];
  if (!data)
    throw invalid(`${issue?.path.join('.') || 'its content'} is missing or of the wrong kind`);
  const stray = Object.keys(data).find((key) => data[key]?.identifier !== key);
  if (stray !== undefined) throw invalid(`the key ${JSON.stringify(stray)} is not its identifier`);
  if (Object.keys(data).length === 0) throw invalid('it lists no element');
  return Object.values(data);
}

/** A golden is kept in the repository, so it holds secrets only in masked form. */
function asEntry(element: UiElement, conceal: Conceal): GoldenEntry {
  const { identifier, label, traits, value, frame } = element;
  return {
    identifier: identifier ?? '',
    label: label && conceal(label),
    traits,
    value: value && (holdsCredential(element) ? REDACTED : conceal(value)),
    frame,
  };
}

export const golden = defineAssertion({
  description:
    'Each element that a JSON file in the goldens directory lists by id is on the screen with the same label, value and traits.',
  example: '{ path: cart.json }',
  schema: fields({ path: filledText }),
  needsWholeTree: true,
  async judge({ path }, context) {
    const { tree, conceal, services } = context;
    const { golden: stored, directory, hash } = await services.readGolden(path);
    const live = new Map(
      tree.elements.flatMap((one) => (one.identifier ? [[one.identifier, one]] : [])),
    );
    const wanted = stored === undefined ? undefined : goldenEntries(stored, path);
    const listed = (wanted?.map(({ identifier }) => identifier) ?? [...live.keys()]).flatMap(
      (id) => live.get(id) ?? [],
    );
    const json = Object.fromEntries(
      listed.map((one) => [one.identifier ?? '', asEntry(one, conceal)]),
    );
    context.exhibit({
      files: [{ name: 'golden-actual.json', kind: 'golden', json }],
      golden: {
        golden_name: path,
        golden_directory: directory,
        golden_hash: hash,
        actual: 'golden-actual.json',
      },
    });
    if (!wanted)
      return `There is no golden ${path}\nTry: \`reins approve --goldens\`, if the screen is right`;

    const { viewport } = tree.snapshot;
    const { width, height } = services.launchExtent ?? viewport;
    const faults = wanted.flatMap((entry) => {
      const { identifier: id } = entry;
      const element = live.get(id);
      if (!element) return [`${id} is not on the screen`];
      const { frame } = element;
      const isPlaced =
        frame[2] > 0 &&
        frame[3] > 0 &&
        holdsFrame(
          [0, 0, Math.max(width, viewport.width), Math.max(height, viewport.height)],
          frame,
        );
      const seen = asEntry(element, conceal);
      const spell = (value: string | string[] | null): string =>
        JSON.stringify(Array.isArray(value) ? [...new Set(value)].sort() : value).normalize();
      const differing = (['label', 'value', 'traits'] as const).filter((field) =>
        [element, seen].every((side) => spell(side[field]) !== spell(entry[field])),
      );
      return [
        ...differing.map(
          (field) =>
            `${id}: expected ${field} ${spell(entry[field])}, but it is ${spell(seen[field])}`,
        ),
        ...(isPlaced ? [] : [`${id}: its frame ${inlineYaml(frame)} is empty or off the screen`]),
      ];
    });
    return faults.length > 0
      ? [`The screen differs from ${path}`, ...faults].join('\n  ')
      : undefined;
  },
});

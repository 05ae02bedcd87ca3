import path from 'node:path';
import { z } from 'zod';
import { displayPath, readUserFile } from '../base/files.ts';
import type { Target } from '../project/target.ts';
import { UserError } from '../base/errors.ts';
import type { Selector } from '../language/element/selector.ts';
import { createRunFolder, listRuns } from '../engine/evidence/run-folder.ts';
import { parseJson } from '../language/steps/schema/json.ts';
import { type Step, step } from '../language/steps/step.ts';
import { hash } from 'node:crypto';
import { screenIdentity } from '../language/element/screen-identity.ts';
import type { Snapshot } from '../language/element/element.ts';

export const MAP_NAME = 'screenmap.json';
const MAP_SCHEMA = 'reins.screenmap.v1';

/** Something that a user could do on a screen. */
export interface Move {
  title: string;
  steps: Step[];
  /** Its last step follows a link or opens a tab. */
  isLink?: boolean;
  /** It first changes the app's data, to see where a link then leads. */
  isFollowUp?: boolean;
}

export interface MappedScreen {
  /** Its identity, and the stem of its files' names. */
  id: string;
  name: string;
  url: string | null;
  picture: string | null;
  /** How many moves it is from the start. */
  depth: number;
  /** From the start to here. */
  steps: Step[];
  /** What it shows and the screen before it did not. */
  landmark: Selector | null;
  /** Its file, once that has passed a replay; null where it did not. */
  flow?: string | null;
  untried: Move[];
}

export interface Crash {
  cause: string;
  screen: string;
  move: string;
  steps: Step[];
  repro?: string;
  /** The repro fails at its `intact`, as it should while the app has the fault. */
  reproduced?: boolean;
}

export interface ScreenMap {
  schema: typeof MAP_SCHEMA;
  target: string;
  screens: MappedScreen[];
  edges: { from: string; to: string; title: string }[];
  crashes: Crash[];
  /** The links and tabs that have a move on some screen, and the moves that have follow-ups. */
  navigation: string[];
  tried: number;
}

function emptyMap(target: string): ScreenMap {
  return {
    schema: MAP_SCHEMA,
    target,
    screens: [],
    edges: [],
    crashes: [],
    navigation: [],
    tried: 0,
  };
}

const steps = z.array(step);
const outline = z.looseObject({
  schema: z.literal(MAP_SCHEMA),
  screens: z.array(
    z.looseObject({
      id: z.string().regex(/^\w+$/),
      name: z.string(),
      depth: z.int(),
      steps,
      untried: z.array(z.looseObject({ steps })),
    }),
  ),
  edges: z.array(z.looseObject({ from: z.string(), to: z.string() })),
  crashes: z.array(z.looseObject({ cause: z.string(), steps })),
  navigation: z.array(z.string()),
  tried: z.int(),
});

/** Of a path that is the map, or its folder. */
export const mapFileOf = (typed: string): string =>
  path.resolve(typed, path.basename(typed) === MAP_NAME ? '' : MAP_NAME);

export async function readMap(file: string): Promise<ScreenMap> {
  const { data } = outline.safeParse(parseJson(await readUserFile(file)));
  if (data) return data as unknown as ScreenMap;
  throw new UserError(
    `${displayPath(file)} is cut short, or is not a map that \`reins crawl\` wrote.`,
  );
}

/** The folder of the project's newest crawl, of that target if one is named. */
export async function newestCrawl(
  root: string,
  target?: string,
): Promise<{ directory: string; map: ScreenMap } | undefined> {
  for (const directory of await listRuns(path.join(root, 'runs'), MAP_NAME)) {
    const map = await readMap(path.join(directory, MAP_NAME));
    if (map.target === (target ?? map.target)) return { directory, map };
  }
  return undefined;
}

/** The target's newest map, or an empty one in a new folder among the runs. */
export async function mapToGrow(
  { root, name }: Target,
  continues: boolean,
): Promise<{ directory: string; map: ScreenMap }> {
  if (!continues)
    return {
      directory: (await createRunFolder(path.join(root, 'runs'))).directory,
      map: emptyMap(name),
    };
  const newest = await newestCrawl(root, name);
  if (newest) return newest;
  throw new UserError(`There is no map of ${name} to go on with.`, 'reins crawl');
}

/** What a crawl's map calls that screen. */
export function screenId(snapshot: Snapshot): string {
  return hash('sha256', screenIdentity(snapshot)).slice(0, 10);
}

import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { isInside, displayPath } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import { goldenHash } from '../../engine/evidence/golden-hash.ts';
import type { AssertionRecord, ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { readRunFile } from '../../engine/evidence/run-folder.ts';
import { parseJson } from '../../language/steps/schema/json.ts';
import { assertionsOf } from './outcome.ts';

const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const goldenOutline = z.record(z.string(), z.looseObject({ identifier: z.string() }));

interface Kind {
  noun: string;
  flag: string;
  locate(check: AssertionRecord): { folder: string; name: string; actual: string } | undefined;
  recognises(content: Buffer): boolean;
}

const KINDS = {
  visual: {
    noun: 'a PNG picture',
    flag: '--baselines',
    locate: ({ visual }) =>
      visual && {
        folder: visual.baseline_directory,
        name: visual.baseline_name,
        actual: visual.actual,
      },
    recognises: (content) => content.subarray(0, PNG_SIGNATURE.length).equals(PNG_SIGNATURE),
  },
  golden: {
    noun: 'a golden',
    flag: '--goldens',
    locate: ({ golden }) =>
      golden && {
        folder: golden.golden_directory,
        name: golden.golden_name,
        actual: golden.actual,
      },
    recognises(content) {
      try {
        return goldenOutline.safeParse(JSON.parse(new TextDecoder().decode(content))).success;
      } catch {
        return false;
      }
    },
  },
} satisfies Record<string, Kind>;

export interface ApprovalRequest {
  kind: keyof typeof KINDS;
  /** Checks that passed too. */
  all: boolean;
  /** The run's folder and the project's. */
  directory: string;
  root: string;
  scenarios: ScenarioRecord[];
  /** In place of the folder in which the run looked. */
  destination: string | undefined;
}

interface Copy {
  file: string;
  content: Buffer;
  sid: string;
  /** What the file holds today, if that is neither what the run read nor what it saw. */
  newer?: Buffer;
  isDone: boolean;
}

export interface ApprovalPlan {
  copies: Copy[];
  /** Files for which checks offer different contents. Reins does not pick one. */
  disputed: { file: string; sids: string[] }[];
}

/** Reads and checks everything first, so that a refusal leaves every file as it was. */
export async function planApproval(request: ApprovalRequest): Promise<ApprovalPlan> {
  const kind: Kind = KINDS[request.kind];
  const offers: Copy[] = [];
  for (const scenario of request.scenarios) {
    for (const check of assertionsOf(scenario)) {
      const found = kind.locate(check);
      if (!found || (check.ok && !request.all)) continue;
      const content = await readRunFile(request.directory, found.actual);
      if (!kind.recognises(content)) throw new UserError(`${found.actual} is not ${kind.noun}.`);
      const { file, present } = await placeOf(found, kind, request);
      const isDone = present.equals(content);
      const isRunsOwn = file === path.resolve(request.root, found.folder, found.name);
      const mayReplace =
        isDone ||
        present.length === 0 ||
        !isRunsOwn ||
        (await wasCompared(present, check, request.directory));
      const newer = mayReplace ? undefined : present;
      offers.push({ file, content, sid: scenario.sid, newer, isDone });
    }
  }
  const plan: ApprovalPlan = { copies: [], disputed: [] };
  for (const [file, rivals] of Map.groupBy(offers, (offer) => offer.file)) {
    const [first] = rivals;
    if (first && rivals.every(({ content }) => content.equals(first.content)))
      plan.copies.push(first);
    else plan.disputed.push({ file, sids: [...new Set(rivals.map(({ sid }) => sid))] });
  }
  return plan;
}

/** The manifest names the place, and it may come from elsewhere. */
async function placeOf(
  { folder, name }: { folder: string; name: string },
  kind: Kind,
  { root, destination }: ApprovalRequest,
): Promise<{ file: string; present: Buffer }> {
  const home = destination ? path.resolve(destination) : path.resolve(root, folder);
  const file = path.resolve(home, name);
  if (!isInside(home, file)) throw new UserError(`${name} is not inside ${displayPath(home)}.`);
  if (!destination && !isInside(root, file)) {
    throw new UserError(
      `${displayPath(file)} is outside the project.`,
      `${kind.flag} with its folder, if you mean to write there`,
    );
  }
  const present = await readFile(file).catch(() => Buffer.alloc(0));
  if (present.length > 0 && !kind.recognises(present)) {
    throw new UserError(
      `${displayPath(file)} is not ${kind.noun}, so it was left as it is.`,
      'delete it, if it should be replaced',
    );
  }
  return { file, present };
}

/** Whether this is the file with which the check compared the screen. */
async function wasCompared(
  present: Buffer,
  { visual, golden }: AssertionRecord,
  directory: string,
): Promise<boolean> {
  if (golden)
    return golden.golden_hash === goldenHash(parseJson(new TextDecoder().decode(present)));
  if (!visual?.baseline) return false;
  return readRunFile(directory, visual.baseline).then(
    (seen) => seen.equals(present),
    () => false,
  );
}

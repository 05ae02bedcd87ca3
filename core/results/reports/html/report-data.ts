import { stringify } from 'yaml';
import { duration } from '../../../base/wording.ts';
import {
  attemptsOf,
  failureOf,
  type Manifest,
  type ScenarioRecord,
} from '../../../engine/evidence/manifest.ts';
import { adviceLines, readAdvice } from '../advice.ts';
import {
  cleanupMark,
  cleanupNote,
  distinctArtifacts,
  reasonOf,
  reuseNote,
  runFault,
  tellingAttempt,
  titleOf,
} from '../outcome.ts';
import { readActivity, readTree } from '../stored-evidence.ts';
import { gist } from '../text.ts';
import {
  listedTree,
  type ReportIndex,
  type ReportRow,
  type ReportScenario,
} from '../viewer-data.ts';

export function indexOf(manifest: Manifest, listed: ScenarioRecord[]): ReportIndex {
  const { ok, runId, sourceName, shard, description, reused_server, matrix } = manifest;
  const started = new Date(manifest.started_at * 1000).toISOString().slice(0, 19).replace('T', ' ');
  const names = new Map<string, string>(listed.map(({ key, scenario }) => [key, scenario]));
  return {
    ok,
    runId,
    sourceName,
    details: [
      `Run ${runId}`,
      `${manifest.target} on ${manifest.backend}`,
      shard && `shard ${shard.index}/${shard.total}`,
      manifest.provenance.gitRevision?.slice(0, 10),
      `${started} UTC`,
      duration(manifest.duration_s),
    ].flatMap((one) => one || []),
    remarks: [
      description,
      reused_server && reuseNote(reused_server),
      cleanupNote(manifest),
    ].flatMap((one) => one || []),
    fault: runFault(manifest),
    touches: manifest.touch_markers,
    rows: listed.map(rowOf),
    matrix: matrix && {
      engines: matrix.engines,
      lines: matrix.scenarios.map((key) => ({
        name: names.get(key) ?? key,
        cells: matrix.engines.map((engine) => matrix.cells[key]?.[engine]?.sid ?? ''),
      })),
    },
  };
}

function rowOf(scenario: ScenarioRecord): ReportRow {
  const { sid, status, duration_s, file, line, tags = [] } = scenario;
  const attempt = tellingAttempt(scenario);
  return {
    sid,
    status,
    duration_s,
    title: titleOf(scenario),
    place: [`${file}:${line}`, ...tags.map((tag) => `#${tag}`)].join(' '),
    reason: gist(
      attempt.failure ? cleanupMark(scenario) + failureOf(attempt).reason : reasonOf(scenario),
      200,
    ),
  };
}

/** Reading a manifest reorders its keys, and a report that is rebuilt must have the same bytes. */
function withSortedKeys(record: ScenarioRecord): ScenarioRecord {
  return JSON.parse(JSON.stringify(record), (_, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  ) as ScenarioRecord;
}

export async function readScenario(
  directory: string,
  scenario: ScenarioRecord,
): Promise<ReportScenario> {
  const data: ReportScenario = { attempts: [], trees: {} };
  if (Object.keys(scenario.preconditions ?? {}).length > 0)
    data.preconditions = stringify(scenario.preconditions, { lineWidth: 0 });
  for (const attempt of attemptsOf(scenario)) {
    const advice = attempt.failure ? await readAdvice(directory, attempt) : undefined;
    data.attempts.push({
      record: withSortedKeys({ ...attempt, earlier_attempts: undefined }),
      activity: await readActivity(directory, attempt),
      advice: advice && adviceLines(advice).join('\n'),
    });
    for (const { name, kind } of distinctArtifacts(attempt)) {
      const tree = kind === 'elements' && (await readTree(directory, name));
      if (tree) data.trees[name] = listedTree(tree);
    }
  }
  return data;
}

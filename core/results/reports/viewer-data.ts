// What the run viewer is given, by the Studio's calls or inside report.html.
import { describeElement, quote } from '../../language/element/describe.ts';
import type { Frame, Snapshot } from '../../language/element/element.ts';
import type {
  ExchangeRecord,
  Manifest,
  ScenarioRecord,
  ScenarioStatus,
} from '../../engine/evidence/manifest.ts';

/** Longer bodies of requests and responses are cut to this. */
export const BODY_SHOWN = 4000;

export const WORST_FIRST: ScenarioStatus[] = [
  'failed',
  'flaky',
  'quarantined',
  'passed',
  'skipped',
];

export interface Message {
  /** Epoch seconds. */
  at: number;
  level: 'error' | 'warning' | 'info';
  /** The level as it was logged, such as `debug` or `reins`. */
  tag: string;
  text: string;
}

/** What the app did during an attempt. A part that was not captured is absent. */
export interface AppActivity {
  requests?: ExchangeRecord[];
  messages?: Message[];
  trace?: { name: string; begin: string; durationMs: number }[];
  /** For each expectation, where the element stood that it failed on. */
  unmet?: (Frame | null)[];
}

/** A tree as lines of text, a fraction of its size. */
export interface ListedTree extends Pick<Snapshot, 'viewport' | 'url' | 'partial'> {
  rows: [depth: number, text: string, ...frame: Frame][];
}

export interface ReportRow extends Pick<ScenarioRecord, 'sid' | 'status' | 'duration_s'> {
  title: string;
  /** Its file, line and tags. */
  place: string;
  reason: string;
}

export interface ReportIndex extends Pick<Manifest, 'ok' | 'runId' | 'sourceName'> {
  details: string[];
  remarks: string[];
  fault?: string;
  touches?: boolean;
  /** The worst first. */
  rows: ReportRow[];
  /** A cell is the sid of a row. */
  matrix?: { engines: string[]; lines: { name: string; cells: string[] }[] };
}

export interface ReportScenario {
  /** As executed. */
  yaml?: string;
  preconditions?: string;
  attempts: { record: ScenarioRecord; activity: AppActivity; advice?: string }[];
  /** By the names of their files. */
  trees: Record<string, ListedTree>;
}

export function listedTree({ elements, viewport, url, partial }: Snapshot): ListedTree {
  const depths = new Map<string | null, number>();
  const rows = elements.map((element): ListedTree['rows'][number] => {
    const { ref, parent, value, label, traits, frame } = element;
    const depth = (depths.get(parent) ?? -1) + 1;
    depths.set(ref, depth);
    const text = [
      describeElement(element),
      value && value !== label && `= ${quote(value)}`,
      traits.includes('notEnabled') && 'disabled',
      traits.includes('selected') && 'selected',
    ];
    return [depth, text.filter(Boolean).join(' '), ...(frame.map(Math.round) as Frame)];
  });
  return { viewport, url, partial, rows };
}

/** The address of a run's file. A name that leads out of the run's folder has none. */
export function linkTo(name: string | null | undefined): string | undefined {
  const segments = name?.toWellFormed().split('/');
  if (!segments || segments.some((one) => ['', '..'].includes(one) || one.includes('\\')))
    return undefined;
  return segments.map(encodeURIComponent).join('/');
}

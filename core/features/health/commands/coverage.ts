import { mapFileOf, readMap } from '../../../results/screen-map.ts';
import {
  type EndpointCoverage,
  type NamespaceCoverage,
  referencedCoverage,
  type RunCoverage,
  runCoverage,
} from '../coverage.ts';
import { displayPath } from '../../../base/files.ts';
import { messageOf, UserError } from '../../../base/errors.ts';
import { readManifest, type StoredRun } from '../../../engine/evidence/run-folder.ts';
import type { Cell, Section, Sheet } from '../../../results/reports/sheet.ts';
import { loadMaskedSuite } from '../../../services/terminal/masked-suite.ts';
import { type OutputOptions, present, warn } from '../../../services/terminal/output.ts';
import { runFoldersUnder } from '../../../services/terminal/run-folders.ts';
import { findTarget, type TargetOptions } from '../../../services/terminal/target-options.ts';

interface CoverageOptions extends TargetOptions, OutputOptions {
  runs?: string;
  crawl?: string;
}

export async function coverage(options: CoverageOptions): Promise<void> {
  const { target } = await findTarget([], options);
  const { masked } = await loadMaskedSuite([], target);
  const referenced = referencedCoverage(masked, target.idNamespaces);
  const map = options.crawl === undefined ? undefined : await readMap(mapFileOf(options.crawl));
  if (map && options.runs === undefined) warn('--crawl needs --runs, to compare the map with.');
  const observed =
    options.runs === undefined
      ? undefined
      : await runCoverage(
          masked,
          target.idNamespaces,
          runsOf(target.name, options.runs),
          map?.screens,
        );
  if (observed?.runs === 0)
    throw new UserError(`No run under ${options.runs} is of the target ${target.name}.`);
  const found = { target: target.name, referenced, ...observed };
  await present('coverage', found, sheetOf(target.name, referenced, observed), options);
}

async function* runsOf(target: string, folder: string): AsyncGenerator<StoredRun> {
  for (const directory of await runFoldersUnder(folder)) {
    const manifest = await readManifest(directory).catch((error: unknown) =>
      warn(`The run in ${displayPath(directory)} is left out: ${messageOf(error)}`),
    );
    if (manifest?.target === target) yield { directory, manifest };
  }
}

function sheetOf(target: string, referenced: NamespaceCoverage, observed?: RunCoverage): Sheet {
  const ratios = {
    'Namespaces referenced': referenced.ratio,
    'Namespaces rendered': observed?.rendered.ratio,
    'Endpoints asserted': observed?.endpoints.ratio,
    'Screens visited': observed?.screens?.ratio,
  };
  const figures = Object.entries(ratios).flatMap(([name, ratio]): [string, Cell][] =>
    ratio === undefined ? [] : [[name, ratio === null ? 'n/a' : { ratio }]],
  );
  return {
    title: `Coverage of ${target}`,
    figures: { ...Object.fromEntries(figures), ...(observed && { Runs: observed.runs }) },
    note:
      referenced.ratio === null
        ? "List the app's namespaces in the config's app.idNamespaces to see which are missed."
        : undefined,
    sections: [
      ...namespaceSections('referenced', referenced),
      ...(observed ? namespaceSections('rendered', observed.rendered) : []),
      ...(observed ? endpointSections(observed.endpoints) : []),
      {
        title: 'Crawled, and never visited',
        columns: ['Screen', 'Address'],
        rows: observed?.screens?.unvisited.map(({ name, url }) => [name, url ?? '']) ?? [],
      },
    ],
  };
}

function namespaceSections(
  how: string,
  { namespaces, offNamespace }: NamespaceCoverage,
): Section[] {
  return [
    {
      title: `Ids ${how}`,
      columns: ['Namespace', 'Count', 'Ids'],
      rows: namespaces.map(({ namespace, ids }) => [
        namespace,
        ids.length,
        ids.length > 0 ? ids.join(', ') : { text: `never ${how}`, tone: 'warn' },
      ]),
    },
    { title: `Ids ${how} outside the namespaces`, note: offNamespace.join(', ') || undefined },
  ];
}

function endpointSections({ ratio, asserted, unasserted, neverSeen }: EndpointCoverage): Section[] {
  return [
    {
      title: 'Endpoints observed',
      note: ratio === null ? 'These runs kept no request.' : undefined,
      columns: ['Endpoint', 'Asserted'],
      rows: [
        ...unasserted.map((name): Cell[] => [name, { text: 'no', tone: 'warn' }]),
        ...asserted.map((name): Cell[] => [name, { text: 'yes', tone: 'good' }]),
      ],
    },
    {
      title: 'Asserted, and never observed',
      columns: ['Matcher'],
      rows: neverSeen.map((one) => [one]),
    },
  ];
}

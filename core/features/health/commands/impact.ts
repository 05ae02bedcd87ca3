import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { gitChanges } from '../impact/git-changes.ts';
import { type Impact, impactOf } from '../impact/impact.ts';
import { type ChangedFile, readDiff } from '../impact/read-diff.ts';
import { fileError } from '../../../base/files.ts';
import type { Sheet } from '../../../results/reports/sheet.ts';
import { loadMaskedSuite } from '../../../services/terminal/masked-suite.ts';
import { type OutputOptions, present } from '../../../services/terminal/output.ts';
import { findTarget, type TargetOptions } from '../../../services/terminal/target-options.ts';

interface ImpactOptions extends TargetOptions, OutputOptions {
  range?: string;
  repo?: string;
  diff?: string;
}

export async function impact(options: ImpactOptions): Promise<void> {
  const { range = 'HEAD', repo = '.', diff } = options;
  const { target } = await findTarget([], options);
  const { masked } = await loadMaskedSuite([], target);
  const changes = diff === undefined ? await gitChanges(repo, range) : await savedChanges(diff);
  const found = impactOf(masked, changes);
  await present('impact', found, sheetOf(found, changes), options);
}

async function savedChanges(file: string): Promise<ChangedFile[]> {
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch(
    (error: unknown) => {
      throw fileError('read', file, error);
    },
  );
  // A diff quotes each file in that file's own encoding, so a stray byte is no error.
  return readDiff(new TextDecoder().decode(bytes), file === '-' ? 'The input' : file);
}

function sheetOf({ affected, unattributable, complete }: Impact, changes: ChangedFile[]): Sheet {
  return {
    title: 'Impact',
    figures: {
      'Changed files': new Set(changes.map(({ file }) => file)).size,
      'Affected steps': affected.length,
      Complete: complete ? { text: 'yes', tone: 'good' } : { text: 'no', tone: 'warn' },
    },
    sections: [
      {
        title: 'Affected steps',
        columns: ['Scenario', 'Where', 'Step', 'Because of'],
        rows: affected.map(({ step, reasons }) => [
          step.scenario,
          `${step.file}:${step.line}`,
          step.label,
          reasons.map(({ kind, value }) => `${kind} ${value}`).join(', '),
        ]),
      },
      {
        title: 'Unattributable changes',
        note: complete ? undefined : 'These could break any scenario, so run the whole suite.',
        columns: ['File'],
        rows: unattributable.map((file) => [file]),
      },
    ],
  };
}

import { rm } from 'node:fs/promises';
import { test } from '../e2e/fixtures/index.ts';
import { expectVerifiedAndRepeatable } from './flows.ts';
import { startJupyter } from './jupyter.ts';
import { FLOWS, recordIn } from './jupyter-flows.ts';

for (const flow of FLOWS)
  test(`JupyterLab: ${flow.name}`, async ({ studio, folder }) => {
    await using lab = await startJupyter(folder);
    await expectVerifiedAndRepeatable(studio, await recordIn(studio, lab, flow), {
      reset: lab.reset,
      plant: () => rm(lab.files, { recursive: true }),
      outcome: () => flow.outcome(lab),
      expected: () => flow.expected,
    });
  });

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { runAndAnswer } from '../fixtures/terminal.ts';
import { startJupyter } from './jupyter.ts';
import { FLOWS, recordIn } from './jupyter-flows.ts';

/** The button has other words, and saves a checkpoint as well, so only a person can vouch for it. */
const RENAME = 'It said "Rename", and now says "Rename and Save"';
/** On a busy machine, JupyterLab takes this long to start. */
const PATIENCE = ['--timeout', '15'];

for (const flow of FLOWS)
  test(`From JupyterLab 4.0 to 4.6: ${flow.name}`, async ({ studio, folder }) => {
    await using old = await startJupyter(join(folder, 'old'), '4.0');
    const project = await recordIn(studio, old, flow);
    await expect.poll(() => flow.outcome(old)).toEqual(flow.expected);
    await studio.button('Stop recording').click();
    await studio.button('Skip').click();
    const file = await studio.save('Flow');
    await studio.close();
    const expectToPass = async (lab) => {
      await lab.reset();
      const { code, output } = await runCli(['run', file, ...PATIENCE], { cwd: project });
      expect(code, output).toBe(0);
      await expect.poll(() => flow.outcome(lab)).toEqual(flow.expected);
    };
    await expectToPass(old);

    await using next = await startJupyter(join(folder, 'next'), '4.6');
    const config = join(project, 'reins.config.yaml');
    await writeFile(config, (await readFile(config, 'utf8')).replace(old.url, next.url));
    const { code, output, questions } = await runAndAnswer(
      ['repair', '--write', file, ...PATIENCE],
      project,
      (question) => (question.includes(RENAME) ? 'y' : ''),
    );
    console.log(output);
    expect(questions.filter((question) => !question.includes(RENAME))).toEqual([]);
    expect(code).toBe(0);
    await expect.poll(() => flow.outcome(next)).toEqual(flow.expected);
    await expectToPass(next);
  });

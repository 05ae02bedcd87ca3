import { expect, runCli } from '../e2e/fixtures/index.ts';
import { underPlaywright } from '../features/convert/under-playwright.ts';

/** Gives what runs the unedited export under Playwright Test, and gives its error or null. */
export async function exportToPlaywright(project, file, env) {
  const { stdout } = await runCli(['codegen', file], { cwd: project, env });
  return async () => {
    const results = await underPlaywright(stdout, { cwd: project, env, checksTypes: false });
    expect(results).toHaveLength(1);
    return results[0].error;
  };
}

// What the adapters of outside tools share.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { DomUtils, parseDocument } from 'htmlparser2';
import type { PluginContext, Tool, ToolResult } from '../../../../../resources/library/plugin.d.ts';
import { isInstalled } from '../../../../base/programs.ts';
import { GuardedProcess, type Program } from '../../../../base/guarded-process.ts';
import { UserError } from '../../../../base/errors.ts';
import { Progress } from '../../../../language/steps/waiting/progress.ts';

const LOG_LIMIT = 1_000_000;
const DAY_S = 86_400;

export const TEXT = { type: 'string' };

/** The schema of an object that has no other keys. */
export function objectOf(properties: object, rules: object = {}): Tool['schema'] {
  return { type: 'object', additionalProperties: false, properties, ...rules };
}

/** A case that stands for the program itself, with how it ended. */
export function caseOf(child: GuardedProcess, name: string, ok = false): ToolResult['checks'][0] {
  return { name, ok, message: `It ${child.ended}.${child.lastWords}` };
}

/** The folder of an npm package: the project's, or else one beside Reins. */
export function packageFolder(name: string, root: string): string {
  try {
    const paths = [root, import.meta.dirname];
    return path.dirname(createRequire(import.meta.url).resolve(`${name}/package.json`, { paths }));
  } catch {
    throw new UserError(
      `${name} is not installed in the project.`,
      `npm install --save-dev ${name}`,
    );
  }
}

export function requireProgram(command: string, flag: string, remedy: string): void {
  if (!isInstalled(command, flag))
    throw new UserError(`${command} is not installed, or not on the PATH.`, remedy);
}

/** It runs in the context's folder, and at the latest ends with the scenario. */
export function start(program: Program, { dir, defer, signal }: PluginContext): GuardedProcess {
  signal.throwIfAborted();
  const child = new GuardedProcess(
    { cwd: dir, ...program, env: { ...process.env, ...program.env }, stopSignal: 'SIGKILL' },
    LOG_LIMIT,
  );
  defer(() => child.stop());
  return child;
}

/** Waits for its end, and keeps what it printed under that name. */
export async function finish(
  child: GuardedProcess,
  log: string,
  { dir, signal }: PluginContext,
): Promise<void> {
  await new Progress(DAY_S, signal).call(() => child.ending).finally(() => child.stop());
  await writeFile(path.join(dir, log), child.output);
}

/** The cases of the JUnit files in a folder. A tool that fails has failed, even if they all passed. */
export async function junitChecks(
  folder: string,
  name: string,
  child: GuardedProcess,
  /** The part of a failure in which this tool says what is wrong. */
  telling: 'message' | 'text' = 'message',
): Promise<ToolResult['checks']> {
  const checks = [];
  for (const file of (await readdir(folder).catch(() => [])).filter((one) =>
    one.endsWith('.xml'),
  )) {
    const report = parseDocument(await readFile(path.join(folder, file), 'utf8'), {
      xmlMode: true,
    });
    for (const testcase of DomUtils.getElementsByTagName('testcase', report)) {
      const [fault] = DomUtils.getElementsByTagName(
        (tag) => tag === 'failure' || tag === 'error',
        testcase,
      );
      if (DomUtils.getElementsByTagName('skipped', testcase).length > 0) continue;
      const [, shownName] = /^display-name: (.*)/m.exec(DomUtils.textContent(testcase)) ?? [];
      const said = fault && { message: fault.attribs.message, text: DomUtils.textContent(fault) };
      const message = said && (said[telling] || (said.message ?? said.text)).trim();
      checks.push({ name: (shownName ?? testcase.attribs.name ?? '').trim(), ok: !fault, message });
    }
  }
  const isUnexplained = child.ended !== 'exited with code 0' && checks.every(({ ok }) => ok);
  return isUnexplained ? [...checks, caseOf(child, name)] : checks;
}

/** The contract and the address that a tool is to test, both within the host policy. */
export async function subjectOf(
  args: { openapi?: string; url?: string },
  context: PluginContext,
): Promise<{ openapi: string; url: string }> {
  const { openapi = context.api.openapi, url = context.api.url } = args;
  if (!openapi || !url)
    throw new UserError(`The tool needs api.${openapi ? 'url' : 'openapi'} in the config.`);
  const isRemote = /^https?:/i.test(openapi);
  for (const address of isRemote ? [url, openapi] : [url]) await context.vet(address);
  return { openapi: isRemote ? openapi : path.resolve(context.root, openapi), url };
}

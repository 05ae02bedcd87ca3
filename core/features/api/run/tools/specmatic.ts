import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { PluginContext, Tool, ToolResult } from '../../../../../resources/library/plugin.d.ts';
import { freePorts } from '../../../../base/free-ports.ts';
import type { GuardedProcess } from '../../../../base/guarded-process.ts';
import {
  finish,
  junitChecks,
  packageFolder,
  requireProgram,
  start,
  subjectOf,
  caseOf,
  objectOf,
  TEXT,
} from './programs.ts';

const LOG = 'specmatic.log';
const POLL_MS = 100;

interface Args {
  mode?: 'test' | 'mock';
  openapi?: string;
  url?: string;
  filter?: string;
  env?: Record<string, string>;
}

function launch(words: string[], { env }: Args, context: PluginContext): GuardedProcess {
  const jar = path.join(packageFolder('specmatic', context.root), 'specmatic.jar');
  return start(
    {
      command: 'java',
      args: ['-jar', jar, ...words],
      env: { ...env, SPECMATIC_DISABLE_TELEMETRY: 'true' },
    },
    context,
  );
}

async function serveMock(openapi: string, args: Args, context: PluginContext): Promise<ToolResult> {
  const [port] = await freePorts(1);
  const child = launch(['mock', '--host=127.0.0.1', `--port=${port}`, openapi], args, context);
  const url = `http://127.0.0.1:${port}`;
  while (!child.ended && !(await context.fetch(`${url}/actuator/health`).catch(() => undefined)))
    await delay(POLL_MS, undefined, { signal: context.signal });
  context.vars.set('mockUrl', url);
  return { checks: [caseOf(child, 'The mock is served', !child.ended)] };
}

export const specmatic: Tool<Args> = {
  schema: objectOf({
    mode: { enum: ['test', 'mock'] },
    openapi: TEXT,
    url: TEXT,
    filter: TEXT,
    env: { type: 'object', additionalProperties: TEXT },
  }),
  probe(root) {
    packageFolder('specmatic', root);
    requireProgram('java', '-version', 'install Java 17 or later');
  },
  example: ({ openapi, url }) => ({ openapi, url }),
  async run(args, context) {
    const { openapi, url } = await subjectOf(args, context);
    if (args.mode === 'mock') return serveMock(openapi, args, context);
    const reports = path.join(context.dir, 'junit');
    const filter = args.filter === undefined ? [] : [`--filter=${args.filter}`];
    const child = launch(
      ['test', `--testBaseURL=${url}`, `--junitReportDir=${reports}`, ...filter, openapi],
      args,
      context,
    );
    await finish(child, LOG, context);
    return { checks: await junitChecks(reports, 'specmatic', child), artifacts: [LOG] };
  },
};

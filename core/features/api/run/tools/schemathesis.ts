import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Tool } from '../../../../../resources/library/plugin.d.ts';
import {
  finish,
  junitChecks,
  requireProgram,
  start,
  subjectOf,
  objectOf,
  TEXT,
} from './programs.ts';

const LOG = 'schemathesis.log';
const REPORTS = 'reports';

export const schemathesis: Tool<{ openapi?: string; url?: string; maxExamples?: number }> = {
  schema: objectOf({ openapi: TEXT, url: TEXT, maxExamples: { type: 'integer', minimum: 1 } }),
  probe: () => requireProgram('schemathesis', '--version', 'pipx install schemathesis'),
  example: ({ openapi, url }) => ({ openapi, url }),
  async run(given, context) {
    const { openapi, url } = await subjectOf(given, context);
    const reports = path.join(context.dir, REPORTS);
    const args = [
      ...['run', openapi, '--url', url, '--generation-deterministic'],
      ...['--report', 'junit,ndjson,har', '--report-dir', reports],
      ...(given.maxExamples ? ['--max-examples', String(given.maxExamples)] : []),
      ...Object.entries(context.api.headers).flatMap(([name, value]) => [
        '--header',
        `${name}: ${value}`,
      ]),
    ];
    const child = start({ command: 'schemathesis', args }, context);
    await finish(child, LOG, context);
    const files = await readdir(reports).catch(() => []);
    return {
      checks: await junitChecks(reports, 'schemathesis', child, 'text'),
      artifacts: [LOG, ...files.map((name) => path.join(REPORTS, name))],
    };
  },
};

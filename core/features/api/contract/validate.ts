// Whether a target's contracts keep their own specifications.
import type { Target } from '../../../project/target.ts';
import { explainError } from '../../../base/errors.ts';
import type { Problem } from '../../../language/scenario/problem.ts';
import { channelsOf } from './asyncapi.ts';
import { placeName, readDocument } from './document.ts';
import { openApiOf } from './openapi.ts';

const FAULTS_LISTED = 20;

async function openApiFaults(target: Target): Promise<string[]> {
  const [document, { validate }] = await Promise.all([
    readDocument(target.api.openapi ?? '', target, 'bundle'),
    import('@readme/openapi-parser'),
    openApiOf(target),
  ]);
  const result = await validate(document as never, { resolve: { external: false } });
  return result.valid ? [] : result.errors.map(({ message }) => message.trim());
}

async function asyncApiFaults(target: Target): Promise<string[]> {
  const [document, { Parser }] = await Promise.all([
    readDocument(target.api.asyncapi ?? '', target, 'bundle'),
    import('@asyncapi/parser'),
    channelsOf(target),
  ]);
  const findings = await new Parser().validate(JSON.stringify(document));
  return findings
    .filter(({ severity }) => Number(severity) === 0)
    .map(({ path, message }) => `${path.join('.')}: ${message}`);
}

export async function contractProblems(target: Target): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [place, faultsOf] of [
    [target.api.openapi, openApiFaults],
    [target.api.asyncapi, asyncApiFaults],
  ] as const) {
    if (place === undefined) continue;
    const faults = await faultsOf(target).catch((error: unknown) => [
      explainError(error).replace('\n', ' '),
    ]);
    for (const message of faults.slice(0, FAULTS_LISTED))
      problems.push({ file: placeName(place), line: 1, column: 1, severity: 'error', message });
  }
  return problems;
}

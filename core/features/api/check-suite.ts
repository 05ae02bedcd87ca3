// The faults of steps on the API that show before anything is sent.
import { existsSync } from 'node:fs';
import { addressOf } from './settings.ts';
import { HostPolicy } from '../../project/host-policy.ts';
import { projectFile } from '../../project/suite.ts';
import type { Target } from '../../project/target.ts';
import { entriesToReplay } from './contract/har.ts';
import { validRequest } from './contract/mutations.ts';
import { vet } from '../../engine/session/send-request.ts';
import { openApiOf } from './contract/openapi.ts';
import { explainError, UserError } from '../../base/errors.ts';
import type { Problem } from '../../language/scenario/problem.ts';
import { allSteps, type Scenario } from '../../language/scenario/scenario.ts';
import { select } from './run/checks.ts';
import { actorHeaders, placeParams, requireApiUrl } from './run/requests.ts';
import { filesIn, type Request } from './steps/fields.ts';
import { addOnsOf, assertionsOf } from '../../language/steps/screenless.ts';
import type { Step } from '../../language/steps/step.ts';
import { tokensOf } from '../../language/steps/schema/tokens.ts';

const isLiteral = (value: unknown): boolean => tokensOf(value).length === 0;

async function checkRequest(
  { op, url, as, params = {} }: Request,
  policy: HostPolicy,
  target: Target,
  fillsIn: boolean,
): Promise<void> {
  if (isLiteral(as)) actorHeaders(target, as);
  if (op !== undefined && isLiteral(op)) {
    const operation = (await openApiOf(target)).named(op);
    // A `negative` makes up the parameters that it is not given.
    placeParams(operation, fillsIn ? validRequest(operation, { params }).params : params);
  }
  const host =
    url === undefined ? requireApiUrl(target) : url.replace(/(?<=^https?:\/\/[^/]*)\/.*/is, '');
  const address = isLiteral(host) && addressOf(host, target);
  if (address) await vet(address, policy);
}

async function checkStep(step: Step, file: string, target: Target, probes: boolean): Promise<void> {
  const { http, negative, replay, publish, tool, from } = step;
  const policy = new HostPolicy(target, http && from === undefined ? 'person' : 'program');
  const sender = http ?? negative;
  for (const request of [sender, sender?.undo])
    if (request) await checkRequest(request, policy, target, request === negative);

  for (const name of filesIn(http ?? {}).filter(isLiteral))
    if (!existsSync(projectFile(target.root, file, name)))
      throw new UserError(
        `There is no file ${name} to send.`,
        "a path from the scenario's own folder",
      );

  const messages = assertionsOf(step).flatMap(({ message }) => message ?? []);
  if ((publish ?? messages[0]) && !target.api.broker)
    throw new UserError('The target has no broker.', 'api.broker in the config');
  if (http?.contract === true || assertionsOf(step).some((one) => one.contract ?? one.drift))
    await openApiOf(target);
  const paths = [
    ...[sender, ...messages].flatMap((one) => Object.values(one?.save ?? {})),
    ...[http, ...messages].flatMap((one) => one?.check ?? []).flatMap(({ at }) => at ?? []),
    ...[replay?.ignore ?? [], replay?.carry ?? []].flat(),
  ];
  for (const path of paths.filter(isLiteral)) select(null, path);
  if (replay && isLiteral(replay))
    await entriesToReplay(projectFile(target.root, file, replay.har), replay);
  if (tool && probes && isLiteral(tool.name))
    await (await import('./run/tool.ts')).requireTool(tool.name, target);
}

/** With `probes`, a tool that is not installed is a fault too. */
export async function apiProblems(
  scenarios: Scenario[],
  target: Target,
  probes: boolean,
): Promise<Problem[]> {
  const [problems, seen] = [[] as Problem[], new Set<string>()];
  for (const scenario of scenarios)
    for (const { value, at } of allSteps(scenario)) {
      const key = JSON.stringify([value, at]);
      if (!addOnsOf(value).includes('api') || seen.has(key)) continue;
      seen.add(key);
      await checkStep(value, scenario.at.file, target, probes).catch((error: unknown) =>
        problems.push({
          ...at,
          severity: 'error',
          message: explainError(error).replace('\nTry', ' Try'),
        }),
      );
    }
  return problems;
}

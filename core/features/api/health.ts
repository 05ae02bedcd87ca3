import { apiUrlOf } from './settings.ts';
import { loadSuite } from '../../project/suite.ts';
import { send } from '../../engine/session/send-request.ts';
import { PluginHost } from '../../services/plugins/plugin-context.ts';
import { contractProblems } from './contract/validate.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import { formatProblem } from '../../language/scenario/problem.ts';
import { allSteps } from '../../language/scenario/scenario.ts';
import { connectBroker } from './run/messages.ts';
import type { Sender } from './run/requests.ts';
import { requireTool } from './run/tool.ts';
import type { DoctorCheck } from '../../services/feature.ts';

/** For `doctor`. Those that need the app's server to be up stand apart. */
export async function apiChecks(
  sender: Sender,
  signal: AbortSignal,
): Promise<{ atRest: DoctorCheck[]; live: DoctorCheck[] }> {
  const { target } = sender;
  const { openapi, asyncapi, broker } = target.api;
  const url = target.api.url === undefined ? undefined : apiUrlOf(target);
  const suite = await loadSuite([target.scenariosDirectory], target).catch(() => undefined);
  const tools = new Set(
    suite?.scenarios.flatMap(allSteps).flatMap(({ value }) => value.tool?.name ?? []),
  );
  const contracts: DoctorCheck = async () => {
    const problems = await contractProblems(target);
    if (problems.length > 0)
      throw new UserError(problems.map(formatProblem).join('\n'), 'mend the contract');
    return `The ${openapi && asyncapi ? 'contracts are' : 'contract is'} valid`;
  };
  const reachable: DoctorCheck = async () => {
    await send(
      { method: 'HEAD', url: new URL(url ?? ''), headers: {} },
      { ...sender, author: 'person' },
      signal,
      false,
    ).catch((error: unknown) => {
      throw new UserError(messageOf(error), 'start it, or check api.url in the config');
    });
    return `The API answers at ${url}`;
  };
  const connectable: DoctorCheck = async () => {
    const host = new PluginHost(target);
    await connectBroker(sender, host, signal).finally(() => host.close());
    return 'The broker takes a connection';
  };
  return {
    atRest: [
      ...((openapi ?? asyncapi) ? [contracts] : []),
      ...[...tools].map(
        (name): DoctorCheck =>
          async () => (await requireTool(name, target), `${name} is installed`),
      ),
    ],
    live: [...(url ? [reachable] : []), ...(broker ? [connectable] : [])],
  };
}

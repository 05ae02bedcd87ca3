import { implement, type Router } from '@orpc/server';
import { apiTests } from './calls.ts';
import type { ApiParts } from './handlers.ts';

/** Its validators would slow the start. */
const handlers = (): Promise<typeof import('./handlers.ts')> => import('./handlers.ts');

export function apiRouter(parts: ApiParts): Router<typeof apiTests, Record<never, never>> {
  // A contract that does not load says so on the API page, and not at each request.
  parts.live.onExchange = (session, exchange) => {
    if (session.target.api.openapi)
      handlers()
        .then(({ checkExchange }) => checkExchange(parts, session, exchange))
        .catch(() => undefined);
  };
  const os = implement(apiTests);
  return os.router({
    useRequest: os.useRequest.handler(async ({ input }) =>
      (await handlers()).useRequest(parts, input, input.as),
    ),
    operations: os.operations.handler(async () => (await handlers()).operationRows(parts)),
    planAll: os.planAll.handler(async () => (await handlers()).planAll(parts)),
  });
}

import type { Feature } from '../../services/feature.ts';
import { addApiCommands } from './commands/list.ts';

const SCHEMA_KINDS = ['intent', 'fragment', 'run', 'discover', 'plan', 'conformance'] as const;

export const api: Feature = {
  addCommands: addApiCommands,
  load: () => import('./add.ts'),
  async lint(scenarios, target, isWhole) {
    // Named files are checked quickly, as an editor asks for that on each save.
    const hasContracts = isWhole && Boolean(target.api.openapi ?? target.api.asyncapi);
    const { addOnsUsedBy } = await import('../../engine/session/add-ons.ts');
    return hasContracts || addOnsUsedBy(scenarios).includes('api') || target.plugins.length > 0
      ? (await import('./lint.ts')).lintApi(scenarios, target, hasContracts)
      : [];
  },
  doctor: async (means, signal) => (await import('./health.ts')).apiChecks(means, signal),
  pending: {
    runIds: async (root) =>
      (await (await import('./run/pending.ts')).listPending(root)).map(({ runId }) => runId),
    finish: async (root, options) =>
      (await import('./commands/clean-pending.ts')).cleanPending(root, options),
  },
  schemas: Object.fromEntries(
    SCHEMA_KINDS.map((kind) => [
      kind,
      async () => (await import('./results.ts')).resultJsonSchema(kind),
    ]),
  ),
};

// The features of this product. Those with a pane also stand in `studio/calls.ts` and `studio/router.ts`.
import { addAgentCommands } from '../features/agent/commands/list.ts';
import { addModelCommands, advise } from '../features/ai/commands/list.ts';
import { api } from '../features/api/feature.ts';
import { addConvertCommands } from '../features/convert/commands/list.ts';
import { addSuiteCommands } from '../features/health/commands/list.ts';
import { addLabCommands } from '../features/lab/commands/list.ts';
import type { Feature } from '../services/feature.ts';

export const FEATURES: Feature[] = [
  { addCommands: addModelCommands },
  { addCommands: addAgentCommands },
  api,
  { addCommands: addConvertCommands },
  { addCommands: (program) => addLabCommands(program, advise) },
  { addCommands: addSuiteCommands },
];

export async function loadFeatures(): Promise<void> {
  for (const feature of FEATURES) await feature.load?.();
}

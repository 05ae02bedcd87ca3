import { displayPath } from '../config/files.ts';
import type { Target } from '../config/target.ts';
import { UserError } from '../element/errors.ts';
import type { Masked } from '../evidence/masked.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { loadSecrets } from './replay-bench.ts';
import { requireSuite } from './target-options.ts';

/** The scenarios of these files, else the target's: as they run, and as they may be quoted. */
export async function loadMaskedSuite(
  files: string[],
  target: Target,
): Promise<{ scenarios: Scenario[]; masked: Masked<Scenario[]> }> {
  const sources = files.length > 0 ? files : [target.scenariosDirectory];
  const { scenarios } = await requireSuite(sources, target);
  if (scenarios.length === 0)
    throw new UserError(`There is no scenario in ${sources.map(displayPath).join(', ')}.`);
  const { masker } = await loadSecrets(target, scenarios);
  return { scenarios, masked: masker.data(scenarios) };
}

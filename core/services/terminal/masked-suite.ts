import { displayPath } from '../../base/files.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import type { Masked } from '../../engine/evidence/masking/masked.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import { loadSecrets } from '../runtime/runtime.ts';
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

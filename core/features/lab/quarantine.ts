import { UserError } from '../../base/errors.ts';
import { counted } from '../../base/wording.ts';
import { loadScenarios, scenariosPath } from '../../language/scenario/load.ts';
import { isNameOf, rowIn } from '../../language/scenario/names.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import { setValue } from '../../language/scenario/editing/set-value.ts';
import { YamlSource } from '../../language/scenario/yaml-source.ts';

/** A run's name for a scenario may end with its row. */
export function findWritten(
  text: string,
  name: string,
): { scenario: Scenario; position: number } | undefined {
  const { scenarios } = loadScenarios(text, 'flow');
  const position = scenarios.findIndex((one) => isNameOf(name, one.name));
  const scenario = scenarios[position];
  return scenario && { scenario, position };
}

/** The figures are of one row, while a quarantine holds for all. */
export function quarantineReason({
  scenario,
  failed,
  runs,
}: {
  scenario: string;
  failed: number;
  runs: number;
}): string {
  const row = rowIn(scenario);
  return `${row ? `Row ${row} failed` : 'Failed'} ${failed} of ${counted(runs, 'run')}`;
}

/** The file's text with the scenario in quarantine, or with no reason, out of it. A written reason stays. */
export function withQuarantine(text: string, name: string, reason: string | undefined): string {
  const written = findWritten(text, name);
  if (!written) throw new UserError(`Its file no longer has the scenario "${name}".`);
  const under = [...scenariosPath(new YamlSource(text, 'flow').value), written.position];
  const quarantine = reason && { reason: written.scenario.quarantine?.reason ?? reason };
  return setValue(text, ['quarantine'], quarantine, { under, above: 'steps' });
}

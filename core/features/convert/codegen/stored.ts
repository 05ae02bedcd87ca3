// Goldens and schemas are read now, and written into the code.
import path from 'node:path';
import { confined, displayPath, readUserFileSync } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import type { Assertion } from '../../../language/steps/assertion.ts';
import { goldenEntries } from '../../../language/steps/assertions/stored.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { type Place, plain, refuse } from './language.ts';

function storedJson(kind: 'schemas' | 'goldens', name: string, { target, file }: Place): unknown {
  const directory = target.directories[kind] ?? path.join(path.dirname(file), kind);
  const found = confined(
    directory,
    path.resolve(directory, plain(name) ?? refuse("A token in a file's name")),
    `the ${kind}`,
  );
  const json = parseJson(readUserFileSync(found));
  if (json === undefined) throw new UserError(`${displayPath(found)} is not JSON.`);
  return json;
}

export function assertionsOfGolden(name: string, place: Place): Assertion[] {
  return asLiteral(goldenEntries(storedJson('goldens', name, place), name)).flatMap(
    ({ identifier: id, label, value, traits }) => [
      traits.includes('notEnabled') ? { disabled: { id } } : { exists: { id } },
      ...(traits.includes('selected') ? [{ selected: { id } }] : []),
      ...(label === null ? [] : [{ label: { sel: { id }, equals: label } }]),
      ...(value === null || traits.includes('secureTextField')
        ? []
        : [{ value: { sel: { id }, equals: value } }]),
    ],
  );
}

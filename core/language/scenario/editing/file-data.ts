import type { Path } from '../../steps/schema/fields.ts';
import type { LoadedFile } from '../load.ts';
import { type Component, scenarioData } from '../scenario.ts';

/** Where a path of an edit leads, from the root of the file. */
export function pathInFile(loaded: LoadedFile, position: number, path: Path): Path {
  if (loaded.component || path[0] === 'components') return path;
  return [...(loaded.root ?? []), position, ...path];
}

/** The file as plain data of its own, in the file's shape. */
export function dataOf({ scenarios, components, component, root }: LoadedFile): unknown {
  const plain = ({ params, steps }: Component): object => ({
    params,
    steps: steps.map(({ value }) => value),
  });
  const list = scenarios.map(scenarioData);
  const named = [...(components ?? [])].map(([name, one]) => [name, plain(one)] as const);
  const isBare = root?.length === 0;
  return structuredClone(
    component
      ? plain(component)
      : isBare
        ? list
        : { components: Object.fromEntries(named), scenarios: list },
  );
}

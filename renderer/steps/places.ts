// Any step of the open file: the scenario's own, or one in a hook, a branch or a component.
import { isOwnSteps } from '../../core/language/scenario/editing/edit.ts';
import { type Place, stepsAt } from '../../core/language/scenario/editing/places.ts';
import type { LocatedStep } from '../../core/language/scenario/scenario.ts';
import type { Path } from '../../core/language/steps/schema/fields.ts';
import type { Step } from '../../core/language/steps/step.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { useStudio } from '../state/studio.ts';

export const OWN_STEPS: Path = ['steps'];

export function stepsIn(list: Path): LocatedStep[] {
  const state = useStudio.getState();
  return stepsAt(parsedFlow(state), state.flow?.scenario ?? 0, list);
}

export function stepIn(place: Place | null): Step | undefined {
  return place ? stepsIn(place.list)[place.index]?.value : undefined;
}

export function isSameList(a: Path | undefined, b: Path): boolean {
  return a?.length === b.length && a.every((part, at) => part === b[at]);
}

/** The params of the component that holds the list. */
export function paramsFor(list: Path): string[] {
  const { component, components } = parsedFlow(useStudio.getState());
  return (list[0] === 'components' ? components?.get(String(list[1])) : component)?.params ?? [];
}

/** What is at a path from the scenario, or holds it: `step 3`, `cleanup step 1`. */
export function nameOfPlace([section, ...rest]: Path): string {
  const [first = 0, second = 0] = rest.filter((part) => typeof part === 'number');
  if (isOwnSteps([section ?? ''])) return `step ${first + 1}`;
  if (section === 'expect') return `check ${first + 1}`;
  if (section === 'interrupts') return `interrupt ${first + 1}`;
  if (section === 'components') return `step ${first + 1} of ${rest[0]}`;
  return `${section} step ${(section === 'cleanup' ? second : first) + 1}`;
}

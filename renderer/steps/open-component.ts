import { openFlow } from '../flow/actions.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { notify } from '../state/notices.ts';
import { useStudio } from '../state/studio.ts';
import { selectPlace } from './actions.ts';

function resolved(folder: string[], reference: string): string {
  const parts = [...folder];
  for (const part of reference.split(/[/\\]/)) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** Shows the component that a `use` step or a sign-in names. */
export function openComponent(name: string): void {
  const state = useStudio.getState();
  const { components, component } = parsedFlow(state);
  if (components?.has(name)) return selectPlace({ list: ['components', name, 'steps'], index: 0 });
  const folder = state.flow?.file.split('/').slice(0, -1) ?? [];
  // Inside a component, a path starts at the folder of whichever scenario uses it.
  const starts = component
    ? [...folder.keys(), folder.length].reverse().map((depth) => folder.slice(0, depth))
    : [folder];
  const file = starts
    .map((start) => resolved(start, name))
    .find((one) => state.project?.components.includes(one));
  if (file) return openFlow(file);
  notify('error', { message: `The project's folder of scenarios has no component ${name}.` });
}

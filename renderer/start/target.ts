import type { StudioState, TargetForm } from '../../core/studio/contract/state.ts';

export function targetInUse({ project }: StudioState): TargetForm | undefined {
  return project?.targets.find(({ name }) => name === project.target);
}

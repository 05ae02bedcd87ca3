import type { StudioState, TargetForm } from '../../core/services/studio/calls/state.ts';

export function targetInUse({ project }: StudioState): TargetForm | undefined {
  return project?.targets.find(({ name }) => name === project.target);
}

/** Undefined unless the target in use is an app on a device. */
export function devicePlatform(state: StudioState): 'android' | 'ios' | undefined {
  const platform = targetInUse(state)?.platform;
  return platform === 'android' || platform === 'ios' ? platform : undefined;
}

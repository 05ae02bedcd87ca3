// What the Studio hands to the runner.
import type { Backend } from '../../engine/driver.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import type { Bindings } from '../../engine/session/bindings.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import { openingValues, type Target } from '../../project/target.ts';
import type { LiveApp } from './live-app.ts';
import type { Secrets } from './secrets.ts';
import type { Store } from './store.ts';
import type { Workspace } from './workspace.ts';

export interface StudioParts {
  store: Store;
  workspace: Workspace;
  secrets: Secrets;
  live: LiveApp;
}

/** Undefined where the user has declined to give a secret. */
export function bindingsFor(
  scenarios: Scenario[],
  { workspace, secrets }: StudioParts,
): Promise<Bindings | undefined> {
  const target = workspace.requireProject().requireTarget();
  return secrets.bindingsFor([scenarios, openingValues(target), target.mailbox]);
}

export function meansFor(
  { workspace, secrets, live }: StudioParts,
  backend: Backend,
  bindings: Bindings,
  signal: AbortSignal,
): Runtime {
  const project = workspace.requireProject();
  return {
    target: project.requireTarget(),
    backend,
    bindings,
    masker: secrets.masker,
    signal,
    sessions: live.sessions,
    manualSignIn: (name) => secrets.signIn(name),
    startSibling: async (other: Target) =>
      live.startSibling(other, await secrets.environmentOf(project), signal),
  };
}

import type { LiveApp } from './live-app.ts';
import type { OpenProject } from './open-project.ts';
import type { Playback } from './playback.ts';
import type { Secrets } from './secrets.ts';
import type { Store } from './store.ts';

interface Parts {
  store: Store;
  live: LiveApp;
  playback: Playback;
  secrets: Secrets;
}

/** Replaces the app's server once its settings have changed. A run or a recording ends first. */
export async function restartStaleServer(
  { store, live, playback, secrets }: Parts,
  project: OpenProject,
): Promise<void> {
  const { target, view } = project;
  if (!target || view.fault || !(await live.hasStaleServer(target))) return;
  if (playback.isBusy || store.state.recording) return;
  const wasOpen = live.session !== undefined;
  await playback.exclusively(async (signal) => {
    // What passed, or where a run stands, was so on the old server.
    store.set({ playback: null });
    try {
      await playback.cleanUp(signal);
      await live.prepare(target, await secrets.environmentOf(project), signal);
      await live.closeSession();
    } catch (error) {
      await (signal.aborted ? live.closeSession() : live.fail(error));
      throw error;
    }
  });
  store.inform(
    `The app's server was ${target.server ? 'restarted' : 'stopped'}, as its settings changed.`,
  );
  if (wasOpen) await playback.launch(project);
}

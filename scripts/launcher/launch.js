/**
 * Returns only on a Node that Reins supports. On an older one, it runs the same command again on
 * Node 24 and ends as that does.
 * @returns {Promise<void>}
 */
export async function ensureSupportedNode() {
  if (process.env.REINS_RELAUNCHED) return endWithLauncher();
  if (isSupported(process.versions.node)) return;
  const { relaunch } = await import('./relaunch.js');
  await relaunch();
}

/** @param {string} version */
export function isSupported(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major > 22 || (major === 22 && minor >= 12);
}

function endWithLauncher() {
  // Programs started from here have no channel to the launcher.
  delete process.env.REINS_RELAUNCHED;
  const stop = () => void process.kill(process.pid, 'SIGTERM');
  if (!process.connected) return stop();
  // A killed launcher can forward nothing, but its channel closes.
  process.once('disconnect', stop);
  process.channel?.unref();
}

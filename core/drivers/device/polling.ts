import { setTimeout as delay } from 'node:timers/promises';

const POLL_MS = 50;

/** Whether the condition came to hold in time. It may throw to give up sooner. */
export async function comesTrue(
  seconds: number,
  holds: () => boolean | Promise<boolean>,
): Promise<boolean> {
  const deadline = performance.now() + seconds * 1000;
  while (!(await holds())) {
    if (performance.now() > deadline) return false;
    await delay(POLL_MS);
  }
  return true;
}

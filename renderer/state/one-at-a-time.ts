/** Runs the task on request, never overlapping. Requests made meanwhile become one more run. */
export function oneAtATime(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let wanted = false;
  async function drain(): Promise<void> {
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = undefined;
    }
  }
  return () => {
    wanted = true;
    return (running ??= drain());
  };
}

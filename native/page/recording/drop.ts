// Whether the page took the files that were let go over it.
let last: 'dragover' | 'drop' | undefined;

for (const type of ['dragover', 'drop'] as const)
  addEventListener(type, () => (last = type), { capture: true, passive: true });

/** A browser sends no drop where nothing has accepted the drag. What lands in an iframe is not seen here. */
export function wasDropRefused(): boolean {
  const isRefused = last === 'dragover';
  last = undefined;
  return isRefused;
}

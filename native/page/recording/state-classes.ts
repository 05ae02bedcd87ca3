// The classes that come and go, and so cannot name an element. A replay looks before its pointer is there.
import { lineageOf } from '../dom.ts';

/** What is added this soon after a move is there for the pointer. */
const HOVER_MS = 200;

const known = new Set<string>();
let movedAt = -Infinity;
let observer: MutationObserver | undefined;

function note(records: MutationRecord[]): void {
  const isHover = performance.now() - movedAt < HOVER_MS;
  // A script may add a node first, and then give it the classes that name it.
  const added = new Set(records.flatMap(({ addedNodes }) => [...addedNodes]));
  for (const { type, target, oldValue } of records) {
    if (type !== 'attributes' || lineageOf(target as Element).some((node) => added.has(node)))
      continue;
    const [before, now] = [new Set(oldValue?.split(/\s+/)), new Set((target as Element).classList)];
    for (const name of isHover ? before.symmetricDifference(now) : before.difference(now))
      known.add(name);
  }
}

/** Only a page that a person points at is watched. */
export function watchClasses(): void {
  if (observer) return;
  observer = new MutationObserver(note);
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ['class'],
    attributeOldValue: true,
  });
  for (const type of ['pointerout', 'pointerover', 'pointermove'])
    addEventListener(type, () => (movedAt = performance.now()), {
      capture: true,
      passive: true,
    });
}

export function isStateClass(name: string): boolean {
  return known.has(name);
}

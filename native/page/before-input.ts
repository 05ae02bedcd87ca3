/** Calls it as each press or key arrives, before the page's elements hear of it. */
export function beforeInput(note: () => void): void {
  for (const type of ['pointerdown', 'keydown', 'beforeinput'])
    addEventListener(type, note, { capture: true, passive: true });
}

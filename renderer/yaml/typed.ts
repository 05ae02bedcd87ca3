// Text that was typed in the editor and that the back end has not yet told back. While there is
// any, it is the newer text, and no echo may replace it.
import { create } from 'zustand';
import { api } from '../host/host.ts';
import { notifyError } from '../state/notices.ts';
import { oneAtATime } from '../state/one-at-a-time.ts';
import { useStudio } from '../state/studio.ts';

/** Keys within this time are one edit to undo. */
const PAUSE_MS = 300;

export const useTyped = create<{ text: string | null; sentAs: number | null }>(() => ({
  text: null,
  sentAs: null,
}));

let timer: number | undefined;

export function noteTyped(text: string): void {
  useTyped.setState({ text, sentAs: null });
  clearTimeout(timer);
  timer = window.setTimeout(() => void sendTyped().catch(notifyError), PAUSE_MS);
}

export const sendTyped = oneAtATime(async () => {
  const { text, sentAs } = useTyped.getState();
  if (text === null || sentAs !== null) return;
  const { revision } = await api.editing.setText({ text });
  if (useTyped.getState().text === text) useTyped.setState({ sentAs: revision });
  forgetOnceEchoed();
});

export function forgetTyped(): void {
  useTyped.setState({ text: null, sentAs: null });
}

function forgetOnceEchoed(): void {
  const { sentAs } = useTyped.getState();
  if (sentAs !== null && (useStudio.getState().flow?.revision ?? Infinity) >= sentAs) forgetTyped();
}

useStudio.subscribe(forgetOnceEchoed);
window.addEventListener('beforeunload', () => void sendTyped());

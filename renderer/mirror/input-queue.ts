// The user's input on its way to the app: in order, one batch at a time.
import { create } from 'zustand';
import type { MirrorInput } from '../../core/features/record/studio/calls.ts';
import type { OpenPicker } from '../../core/features/record/studio/inspection.ts';
import type { Point } from '../../core/language/element/element.ts';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { devicePlatform } from '../start/target.ts';
import { faultOf } from '../state/notices.ts';
import { oneAtATime } from '../state/one-at-a-time.ts';
import { useStudio } from '../state/studio.ts';

interface Response {
  cursor: string;
  picker: OpenPicker | null;
  fault: Fault | null;
  /** Input other than moves is still on its way. */
  isPending: boolean;
}

/** How the app answered. */
export const useResponse = create<Response>(() => ({
  cursor: 'default',
  picker: null,
  fault: null,
  isPending: false,
}));

/** Moves beyond this many would make the app trail the hand. */
const LONGEST_BACKLOG = 30;

const waiting: MirrorInput[] = [];

/** Resolves when all input so far has reached the app. */
export const inputSent = oneAtATime(async () => {
  if (waiting.length === 0) return;
  try {
    const { cursor, picker } = await api.mirror.input({ events: waiting.splice(0) });
    useResponse.setState({ ...(cursor && { cursor }), ...(picker && { picker }) });
  } catch (error) {
    useResponse.setState({ fault: faultOf(error) });
  }
  if (waiting.every(isMove)) useResponse.setState({ isPending: false });
});

const isMove = (input?: MirrorInput): boolean =>
  input?.kind === 'pointer' && input.phase === 'move';

export function send(input: MirrorInput): void {
  const last = waiting.at(-1);
  if (input.kind === 'wheel' && last?.kind === 'wheel') {
    last.by = { x: last.by.x + input.by.x, y: last.by.y + input.by.y };
    return;
  }
  // The way of a drag may be a drawing, and a device replays a press by its times.
  const isStroke =
    input.kind === 'pointer' &&
    input.button &&
    (waiting.length < LONGEST_BACKLOG || devicePlatform(useStudio.getState()));
  if (isMove(input) && isMove(last) && !isStroke) waiting.pop();
  if (!isMove(input)) useResponse.setState({ fault: null, isPending: true });
  waiting.push(input);
  void inputSent();
}

export function drop(point: Point, files: File[]): void {
  useResponse.setState({ fault: null, isPending: true });
  inputSent()
    .then(() => api.mirror.drop({ point, files }))
    .catch((error: unknown) => useResponse.setState({ fault: faultOf(error) }))
    .finally(() => useResponse.setState({ isPending: false }));
}

import { ORPCError } from '@orpc/client';
import { create } from 'zustand';
import { messageOf, UserError } from '../../core/base/errors.ts';
import type { Fault } from '../../core/services/studio/calls/state.ts';

export interface Notice {
  id: number;
  tone: 'info' | 'error';
  fault: Fault;
  shownAt: number;
  /** The user has done something else since. */
  isStale: boolean;
  /** Until it is dismissed or stale. */
  stays: boolean;
}

const NOTICES_SHOWN = 3;
let lastId = 0;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

/** It takes the place of its twin, and of the errors that are stale. */
export function notify(tone: Notice['tone'], fault: Fault, stays = tone === 'error'): void {
  useNotices.setState(({ notices }) => {
    const others = notices.filter((one) => !one.isStale && one.fault.message !== fault.message);
    const notice = { id: ++lastId, tone, fault, shownAt: performance.now(), isStale: false, stays };
    return { notices: [...others, notice].slice(-NOTICES_SHOWN) };
  });
}

/** The user has moved on, so the errors so far stay only for as long as it takes to read them. */
export function outdateErrors(): void {
  useNotices.setState(({ notices }) => ({
    notices: notices.map((one) => ({ ...one, isStale: one.stays })),
  }));
}

export function dismiss(id: number): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((one) => one.id !== id) }));
}

export function faultOf(error: unknown): Fault {
  if (error instanceof UserError) return { message: error.message, remedy: error.remedy };
  const data = error instanceof ORPCError ? (error.data as Partial<Fault> | undefined) : undefined;
  return { message: messageOf(error), remedy: data?.remedy };
}

export function notifyError(error: unknown): void {
  notify('error', faultOf(error));
}

import { ORPCError } from '@orpc/client';
import { create } from 'zustand';
import { messageOf, UserError } from '../../core/base/errors.ts';
import type { Fault } from '../../core/services/studio/calls/state.ts';

export interface Notice {
  id: number;
  tone: 'info' | 'error';
  fault: Fault;
}

const NOTICES_SHOWN = 3;
let lastId = 0;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function notify(tone: Notice['tone'], fault: Fault): void {
  useNotices.setState(({ notices }) => {
    const others = notices.filter((notice) => notice.fault.message !== fault.message);
    return { notices: [...others, { id: ++lastId, tone, fault }].slice(-NOTICES_SHOWN) };
  });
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

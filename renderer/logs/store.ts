import { create } from 'zustand';
import type { LogEntry, RequestName } from '../../core/services/studio/calls/state.ts';

const ENTRIES_KEPT = 1000;

export type ConsoleEntry = Extract<LogEntry, { kind: 'console' }> & { id: number };
export type RequestEntry = Extract<LogEntry, { kind: 'request' }> & { id: number };

export const useLogs = create<{ messages: ConsoleEntry[]; requests: RequestEntry[] }>(() => ({
  messages: [],
  requests: [],
}));

let lastId = 0;

export function addLogEntry(entry: LogEntry): void {
  const id = ++lastId;
  useLogs.setState(({ messages, requests }) =>
    entry.kind === 'console'
      ? { messages: [...messages, { ...entry, id }].slice(-ENTRIES_KEPT) }
      : { requests: [...requests, { ...entry, id }].slice(-ENTRIES_KEPT) },
  );
}

export function flagRequest({ method, url, durationMs }: RequestName, breaches: string[]): void {
  useLogs.setState(({ requests }) => ({
    requests: requests.map((one) =>
      one.method === method && one.url === url && one.durationMs === durationMs
        ? { ...one, breaches }
        : one,
    ),
  }));
}

export function clearLog(): void {
  useLogs.setState({ messages: [], requests: [] });
}

// All that differs between the Electron window, a browser tab and a team server's page.
import { createORPCClient } from '@orpc/client';
import { RPCLink as FetchLink } from '@orpc/client/fetch';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import type { ContractRouterClient } from '@orpc/contract';
import { UserError } from '../../core/base/errors.ts';
import type { studioCalls } from '../../core/hosts/studio/calls.ts';
import { ORG_HEADER, type pageCalls, PROJECT_HEADER } from '../../core/hosts/team/page-calls.ts';
import type { Fault } from '../../core/services/studio/calls/state.ts';

const isElectron = location.protocol === 'file:';
export const isTeam = !isElectron && location.pathname.startsWith('/team/');
/** Empty for the user's first. */
export const chosenOrg = new URLSearchParams(location.search).get('org') ?? '';
/** The address has it once the pages have opened. */
export const chosenProject = (): string =>
  new URLSearchParams(location.search).get('project') ?? '';

export const isMac = navigator.userAgent.includes('Macintosh');
export const hasFolderDialog = isElectron;

/** The socket takes messages of up to 100 MiB. */
const MOST_UPLOADED = 90e6;

function portLink(): PortLink<object> {
  const { port1, port2 } = new MessageChannel();
  window.postMessage('reins:connect', '*', [port2]);
  port1.start();
  return new PortLink({ port: port1 });
}

function socketLink(): SocketLink<object> {
  const givenToken = (): string => new URLSearchParams(location.hash.slice(1)).get('token') ?? '';
  const token = givenToken();
  const address = `ws://${location.host}/rpc?token=${encodeURIComponent(token)}`;
  // A pasted address that differs only in its token does not load the page again.
  window.addEventListener('hashchange', () => givenToken() === token || location.reload());
  return new SocketLink({ websocket: new WebSocket(address) });
}

function fetchFromServer(request: Request, init: RequestInit): Promise<Response> {
  return fetch(request, init).catch(() => {
    throw new UserError(`${location.host} does not answer.`, 'check your network, then reload');
  });
}

const link = isTeam
  ? new FetchLink({
      url: `${location.origin}/rpc`,
      headers: () => ({ [ORG_HEADER]: chosenOrg, [PROJECT_HEADER]: chosenProject() }),
      fetch: fetchFromServer,
    })
  : isElectron
    ? portLink()
    : socketLink();

/** A team server answers only its calls on runs and flakes. */
export const api: ContractRouterClient<typeof studioCalls> = createORPCClient(link);
export const team: ContractRouterClient<typeof pageCalls> = createORPCClient(link);

export async function openTeamServer(address: string): Promise<void> {
  const { url } = await api.team.open({ address });
  if (!isElectron) window.open(url, '_blank', 'noopener');
}

export function connectionFault(wasConnected: boolean): Fault {
  const message = wasConnected
    ? 'The connection to Reins was lost. Unsaved steps are kept as a draft.'
    : 'Reins refused the connection.';
  const remedy = isElectron
    ? 'reload the window, or start Reins again'
    : 'open the whole address that `reins open --web` prints';
  return { message, remedy };
}

/** A browser opens a window on this one before the page hears of it. */
export function isReservedShortcut(accelerator: string): boolean {
  return !isElectron && accelerator === 'CmdOrCtrl+N';
}

export function pathOf(file: File): string | undefined {
  return (window as { pathOfFile?: (file: File) => string }).pathOfFile?.(file) || undefined;
}

/** What a drop holds: in Electron a path, and in a browser, which hides paths, the files themselves. */
export async function droppedRun(
  item: DataTransferItem,
): Promise<Parameters<typeof api.runs.import>[0]> {
  // Both can only be read during the event.
  const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
  const path = file && pathOf(file);
  if (path) return { path };
  const files = entry ? await filesUnder(entry) : [];
  if (files.length === 0) throw new Error(`${file?.name ?? 'That'} holds no files.`);
  if (files.reduce((sum, { content }) => sum + content.size, 0) > MOST_UPLOADED)
    throw new Error(
      'In a browser, a dropped run may have 90 MB. Use "Import a run" with its path.',
    );
  return { files };
}

async function filesUnder(entry: FileSystemEntry): Promise<{ path: string; content: File }[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), content }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files = [];
  // A folder is read in batches, of which the last is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

// All that differs between the Electron window and a browser tab.
import { createORPCClient } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import type { ContractRouterClient } from '@orpc/contract';
import type { contract } from '../../core/studio/contract/contract.ts';
import type { Fault } from '../../core/studio/contract/state.ts';

const isElectron = location.protocol === 'file:';
export const isMac = navigator.userAgent.includes('Macintosh');
export const hasFolderDialog = isElectron;

function portLink(): PortLink<object> {
  const { port1, port2 } = new MessageChannel();
  window.postMessage('reins:connect', '*', [port2]);
  port1.start();
  return new PortLink({ port: port1 });
}

function socketLink(): SocketLink<object> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token') ?? '';
  const address = `ws://${location.host}/rpc?token=${encodeURIComponent(token)}`;
  // A pasted address that differs only in its token does not load the page again.
  window.addEventListener('hashchange', () => location.reload());
  return new SocketLink({ websocket: new WebSocket(address) });
}

export const api: ContractRouterClient<typeof contract> = createORPCClient(
  isElectron ? portLink() : socketLink(),
);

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

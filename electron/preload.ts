import { ipcRenderer } from 'electron';

// The page gets no API of its own: it hands over one port, and speaks the contract through it.
window.addEventListener('message', (event) => {
  if (event.source === window && event.data === 'reins:connect') {
    ipcRenderer.postMessage('reins:connect', null, [...event.ports]);
  }
});

import { contextBridge, ipcRenderer, webUtils } from 'electron';

// A dropped run may be gigabytes, so it is read from its path.
contextBridge.exposeInMainWorld('pathOfFile', (file: File) => webUtils.getPathForFile(file));

// For all else the page hands over one port, and makes the Studio's calls through it.
window.addEventListener('message', (event) => {
  if (event.source === window && event.data === 'reins:connect') {
    ipcRenderer.postMessage('reins:connect', null, [...event.ports]);
  }
});

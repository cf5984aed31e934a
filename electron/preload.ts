import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../worker/contract/common/app.ts';

const bridge: Bridge = {
  call: (name, params) => ipcRenderer.invoke('command', name, params),
  async accept(files) {
    // A File constructed by the renderer has no path, so only a real drop can grant access.
    const paths = files.map((file) => webUtils.getPathForFile(file)).filter(Boolean);
    await ipcRenderer.invoke('dropped', paths);
    return paths;
  },
  listen: (listener) => void ipcRenderer.on('notice', (_, notice) => listener(notice)),
};

contextBridge.exposeInMainWorld('metamer', bridge);

import { BrowserWindow, nativeTheme, screen } from 'electron';
import type { AppNotification } from '../worker/contract/common/app.ts';
import { resolvePackagePath } from '../worker/package.ts';
import { writeLog } from './log.ts';
import { getPreferences, updatePreferences } from './preferences.ts';
import { RENDERER_URL } from './security.ts';

/** A renderer that crashes again within this interval is not reloaded, to avoid a crash loop. */
const MIN_RELOAD_INTERVAL_MS = 3000;

export function createWindow(): BrowserWindow {
  const { width, height, maximized } = getPreferences().window;
  const workArea = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    width: Math.min(width, workArea.width),
    height: Math.min(height, workArea.height),
    minWidth: 1000,
    minHeight: 620,
    title: 'Metamer',
    icon: resolvePackagePath('resources/icons/icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#12171e' : '#f5f7f9',
    webPreferences: {
      preload: resolvePackagePath('dist/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => {
    const { width, height } = window.getNormalBounds();
    updatePreferences({ window: { width, height, maximized: window.isMaximized() } });
  });

  let lastCrashTime = 0;
  window.webContents.on('render-process-gone', (_, { reason }) => {
    writeLog(`The page stopped: ${reason}`);
    // Chromium is still destroying the renderer; a synchronous reload in this event would crash it.
    if (Date.now() - lastCrashTime > MIN_RELOAD_INTERVAL_MS)
      setImmediate(() => window.isDestroyed() || window.reload());
    lastCrashTime = Date.now();
  });
  void window.loadURL(RENDERER_URL);
  return window;
}

export function notifyRenderer(window: BrowserWindow, notice: AppNotification): void {
  if (!window.isDestroyed() && !window.webContents.isCrashed()) window.webContents.send('notice', notice);
}

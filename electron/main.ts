import { app, nativeTheme } from 'electron';
import { toFailure } from '../worker/contract/common/failure.ts';
import { VERSION } from '../worker/package.ts';
import { registerIpcHandlers } from './ipc.ts';
import { writeLog, logFailure } from './log.ts';
import { installMenu } from './menu.ts';
import { getPreferences } from './preferences.ts';
import { applySecurityPolicy, serveRenderer } from './security.ts';
import { createWindow } from './window.ts';
import { Workbench } from './workbench.ts';

function startApp(): void {
  writeLog(`Metamer ${VERSION} started`);
  nativeTheme.themeSource = getPreferences().settings.theme;
  serveRenderer();
  const window = createWindow();
  const workbench = new Workbench(window);
  registerIpcHandlers(workbench);
  installMenu(window);

  // Quitting also closes the window, so this handler alone confirms and stops running jobs.
  window.on('close', async (event) => {
    if (!workbench.session) return;
    event.preventDefault();
    try {
      await workbench.confirmStop();
    } catch {
      return;
    }
    await workbench.close();
    app.quit();
  });
  window.on('closed', () => app.quit());
  app.on('second-instance', () => {
    if (window.isMinimized()) window.restore();
    window.focus();
  });
}

if (app.requestSingleInstanceLock()) {
  process.on('uncaughtException', (error) => logFailure('The main process', toFailure(error)));
  // Windows shows notifications only from an app whose id is that of its installed shortcut.
  if (process.platform === 'win32') app.setAppUserModelId('org.metamer.app');
  applySecurityPolicy();
  void app.whenReady().then(startApp);
} else {
  app.quit();
}

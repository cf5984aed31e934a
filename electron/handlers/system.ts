import { clipboard, nativeTheme, shell } from 'electron';
import { logFailure, getLogPath } from '../log.ts';
import { updatePreferences } from '../preferences.ts';
import type { Workbench } from '../workbench.ts';
import type { Handlers } from './handlers.ts';

export const createSystemHandlers = (workbench: Workbench) =>
  ({
    state: () => workbench.getState(),
    saveSettings(settings) {
      updatePreferences({ settings });
      nativeTheme.themeSource = settings.theme;
      workbench.publishState();
    },
    reveal: ({ path }) => shell.showItemInFolder(path),
    copy: ({ text }) => clipboard.writeText(text),
    logError: ({ text }) => logFailure('The page', { kind: 'internal', message: text }),
    showLog: () => shell.showItemInFolder(getLogPath()),
  }) satisfies Partial<Handlers>;

import { writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { app, dialog } from 'electron';
import { formatTsv } from '../../worker/io/delimited.ts';
import { sanitizeFileName } from '../../worker/storage/file-names.ts';
import { NO_CLEANUP, writeFileAtomically } from '../../worker/storage/staging.ts';
import { getPreferences, updatePreferences } from '../preferences.ts';
import type { Workbench } from '../workbench.ts';
import type { Handlers } from './handlers.ts';
import { createFontCss } from '../../worker/export/font.ts';
import { encodeFigure } from '../figure-files.ts';

/** Overwrites `path` atomically. The save dialog has already confirmed the replacement. */
export function saveBytes(path: string, content: Uint8Array | string): Promise<void> {
  return writeFileAtomically(path, NO_CLEANUP, (temporaryPath) => writeFile(temporaryPath, content), {
    overwrite: true,
  });
}

const getLastDirectory = () => getPreferences().lastDirectory ?? app.getPath('documents');

/** Sanitizes and truncates the stem of `name`, preserving its extension. */
function getSuggestedPath(name: string): string {
  const extension = /^\.\w{1,10}$/.test(extname(name)) ? extname(name) : '';
  return join(
    getLastDirectory(),
    sanitizeFileName(name.slice(0, name.length - extension.length)) + extension,
  );
}

export const createFileHandlers = (workbench: Workbench) =>
  ({
    async chooseInput({ title, directory, many, filters }) {
      const { filePaths } = await dialog.showOpenDialog(workbench.window, {
        title,
        filters,
        defaultPath: getLastDirectory(),
        properties: [
          directory ? 'openDirectory' : 'openFile',
          ...(many ? (['multiSelections'] as const) : []),
        ],
      });
      if (filePaths.length === 0) return [];
      workbench.permissions.allowReading(filePaths);
      updatePreferences({ lastDirectory: dirname(filePaths[0]) });
      return filePaths;
    },
    async chooseOutput({ title, name, filters }) {
      const { filePath } = await dialog.showSaveDialog(workbench.window, {
        title,
        filters,
        defaultPath: getSuggestedPath(name),
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (!filePath) return undefined;
      workbench.permissions.allowWriting(filePath);
      updatePreferences({ lastDirectory: dirname(filePath) });
      return filePath;
    },
    createFontCss: ({ text }) => createFontCss(text),
    saveFigure: async ({ path, ...figure }) => saveBytes(path, await encodeFigure(figure)),
    saveTable: ({ path, rows }) => saveBytes(path, formatTsv(rows)),
  }) satisfies Partial<Handlers>;

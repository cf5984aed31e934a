import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import * as z from 'zod';
import { COMMANDS, type CommandName, type Reply } from '../worker/contract/common/app.ts';
import { toFailure } from '../worker/contract/common/failure.ts';
import { parseParams } from '../worker/contract/jobs/job.ts';
import { findPathParameters } from '../worker/contract/common/paths.ts';
import { createFileHandlers } from './handlers/files.ts';
import type { Handlers } from './handlers/handlers.ts';
import { createItemHandlers } from './handlers/items.ts';
import { createJobHandlers } from './handlers/jobs.ts';
import { createProjectHandlers } from './handlers/projects.ts';
import { createSystemHandlers } from './handlers/system.ts';
import { logFailure } from './log.ts';
import { RENDERER_URL } from './security.ts';
import type { Workbench } from './workbench.ts';
import { createLibraryHandlers } from './handlers/library.ts';

/** Validates the sender, the arguments and the paths of every IPC call before dispatching it. */
export function registerIpcHandlers(workbench: Workbench): void {
  const handlers: Handlers = {
    ...createSystemHandlers(workbench),
    ...createProjectHandlers(workbench),
    ...createItemHandlers(workbench),
    ...createJobHandlers(workbench),
    ...createFileHandlers(workbench),
    ...createLibraryHandlers(workbench),
  };

  const assertTrustedSender = ({ senderFrame }: IpcMainInvokeEvent) => {
    const isTrusted =
      senderFrame === workbench.window.webContents.mainFrame && senderFrame.url.startsWith(RENDERER_URL);
    if (!isTrusted) throw new Error('IPC call rejected: the sender is not Metamer’s main frame.');
  };

  ipcMain.handle('command', async (event, name: CommandName, params: unknown): Promise<Reply> => {
    assertTrustedSender(event);
    try {
      if (!Object.hasOwn(COMMANDS, name)) throw new Error(`Unknown IPC command "${name}".`);
      const schema = COMMANDS[name].params;
      const parsed = parseParams(schema, params);
      workbench.permissions.assertAllowed(findPathParameters(schema, parsed));
      return { answer: await handlers[name](parsed as never) };
    } catch (error) {
      const failure = toFailure(error);
      logFailure(name, failure);
      return { failure };
    }
  });

  ipcMain.handle('dropped', (event, paths: unknown) => {
    assertTrustedSender(event);
    workbench.permissions.allowReading(z.array(z.string()).parse(paths));
  });
}

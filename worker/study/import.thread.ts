import type { CleanupRegistry } from '../runtime/context.ts';
import { serveApi } from '../runtime/threads.ts';
import { createImportTasks } from './import-tasks.ts';

const parent = serveApi<CleanupRegistry>(
  createImportTasks({ registerCleanup: (path): unknown => parent.registerCleanup.asEvent(path) }),
);

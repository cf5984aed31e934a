import { serveApi } from '../runtime/threads.ts';
import { createSampleTasks, type SampleTaskListener } from './sample-tasks.ts';

const parent = serveApi<SampleTaskListener>(
  createSampleTasks({
    onSampleProgress: (...progress): unknown => parent.onSampleProgress.asEvent(...progress),
  }),
);

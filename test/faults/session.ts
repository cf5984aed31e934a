/**
 * The child process that kill.test.ts terminates: it opens a project as the app does, and runs its jobs to
 * completion.
 */
import { join } from 'node:path';
import { Project } from '../../worker/project/project.ts';
import { JobQueue } from '../../worker/project/queue.ts';

const [directory, json] = process.argv.slice(2);
const { reference, samples } = JSON.parse(json);
const project = new Project(directory);
const queue = new JobQueue(project, {
  getResources: () => ({}),
  onChange: ({ kind, state }) => process.send({ kind, state }),
  onProgress() {},
  onEvent: (_, event) => process.send({ event }),
});
await project.removeStaleFiles();
process.send({ opened: project.listJobs() });

async function runToCompletion(kind, params, item?) {
  const state = project.getJob(kind)?.record.state;
  if (!state)
    await queue.run({ id: kind, kind, params, title: kind, outputItem: item && { kind: item, name: kind } });
  else if (state !== 'done') await queue.restart(kind);
  return project.getJob(kind).record.directory;
}

const classifier = await runToCompletion('build', { reference: [reference], method: 'cometa' }, 'classifier');
const run = await runToCompletion('classify', { with: classifier, samples }, 'run');
await runToCompletion(
  'validate',
  { reference: [reference], k: [5, 6], model: ['nc-mean'], folds: 2, readCount: 3000 },
  'experiment',
);
await runToCompletion('export', {
  results: [run],
  format: 'reads',
  out: join(directory, 'reads.tsv'),
  overwrite: true,
});
project.close();
process.disconnect();

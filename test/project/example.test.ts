import { expect, test } from 'vitest';
import { populateExample } from '../../worker/project/example.ts';
import { Project } from '../../worker/project/project.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';
import { createQueue } from './support.ts';

test('an example that is interrupted at each step resumes to completion without duplicate items', async () => {
  const project = await Project.create(createTemporaryDirectory(), 'Example');
  for (const step of ['example', 'build', 'classify']) {
    const jobs = createQueue(
      project,
      ({ kind, state }) => kind === step && state === 'running' && jobs.close(),
    );
    await expect(populateExample(project, jobs)).rejects.toThrow(/Cancelled|aborted/);
    expect(project.listJobs()[0]).toMatchObject({ kind: step, state: 'interrupted' });
  }
  await populateExample(project, createQueue(project));
  const items = project.listItems();
  project.close();
  const counts = Object.entries(Object.groupBy(items, ({ kind }) => kind)).map(
    ([kind, entries]) => `${entries.length} ${kind}`,
  );
  expect(counts).toEqual(['1 experiment', '1 reference', '9 sample', '1 classifier', '1 run']);
  expect(items.at(-1).uses).toHaveLength(10);
});

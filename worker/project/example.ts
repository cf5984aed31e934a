import type * as z from 'zod';
import { buildJob } from '../contract/jobs/build.ts';
import { classifyJob } from '../contract/jobs/classify.ts';
import { exampleJob, type PreviewedExample } from '../contract/jobs/example.ts';
import type { Job } from '../contract/jobs/job.ts';
import { newReferenceSchema, newSampleSchema, type OutputItemSpec } from '../contract/data/project.ts';
import { addReference, addSamples } from './inputs.ts';
import type { Project } from './project.ts';
import type { JobQueue } from './queue.ts';

/** The ids are fixed, so that a restarted job is recognized as a step of the example. */
const EXAMPLE_JOB_IDS = { files: 'example-files', classifier: 'example-classifier', run: 'example-run' };

/** Returns whether another step of the example follows the job `id`. */
export const hasNextExampleStep = (id: string) =>
  id === EXAMPLE_JOB_IDS.files || id === EXAMPLE_JOB_IDS.classifier;

function addInputs(project: Project, { reference, previews }: PreviewedExample): void {
  const params = { reference: [reference] };
  const name = 'Example 16S';
  project.runTransaction(() => {
    addReference(project, newReferenceSchema.parse({ name, params, summary: previews.reference }));
    addSamples(
      project,
      previews.samples.map((summary) => newSampleSchema.parse({ ...summary, summary })),
    );
    project.saveDocument('metadata', previews.metadata);
    project.saveDocument('study', { groupBy: previews.metadata.columns[0] });
  });
}

/**
 * Runs the steps that a user would, starting from the first unfinished one. Each job is recorded as soon as
 * the previous one ends, so an interrupted example always has a job to restart.
 */
export async function populateExample(project: Project, jobs: JobQueue): Promise<void> {
  const findItem = (id: string) => project.listItems().find((item) => item.id === id);
  const listItemIds = (kind: string) =>
    project.listItems().flatMap((item) => (item.kind === kind ? item.id : []));

  async function runStep<Schema extends z.ZodObject>(
    id: string,
    { kind }: Job<Schema>,
    params: Omit<z.input<Schema>, 'out'>,
    title: string,
    outputItem: OutputItemSpec,
  ): Promise<void> {
    if (!findItem(id))
      await (project.getJob(id) ? jobs.restart(id) : jobs.run({ id, kind, params, title, outputItem }));
  }

  if (findItem(EXAMPLE_JOB_IDS.run)) return;
  await runStep(EXAMPLE_JOB_IDS.files, exampleJob, {}, 'Simulate the example’s reads', {
    kind: 'experiment',
    name: 'Example files',
    uses: [],
  });
  const example = project.getReport(EXAMPLE_JOB_IDS.files).outcome as PreviewedExample;
  if (listItemIds('reference').length === 0 && listItemIds('sample').length === 0)
    addInputs(project, example);
  await runStep(
    EXAMPLE_JOB_IDS.classifier,
    buildJob,
    { reference: [example.reference] },
    'Build the example’s classifier',
    {
      kind: 'classifier',
      name: 'Example 16S, PC-mer',
      uses: listItemIds('reference').slice(-1),
    },
  );
  await runStep(
    EXAMPLE_JOB_IDS.run,
    classifyJob,
    { with: findItem(EXAMPLE_JOB_IDS.classifier)!.directory!, samples: example.samples },
    'Classify the simulated samples',
    { kind: 'run', name: 'Simulated samples', uses: [EXAMPLE_JOB_IDS.classifier, ...listItemIds('sample')] },
  );
}

import type { PreviewedExample } from '../../contract/jobs/example.ts';
import type { SamplePreview } from '../../contract/jobs/inspect.ts';
import { writeExample } from '../example/example.ts';
import { previewReference } from '../../inspection/reference-preview.ts';
import { previewSamples } from '../../inspection/sample-preview.ts';
import { readMetadata } from '../../study/metadata.ts';
import { createSubtaskContext, type JobContext } from '../../runtime/context.ts';

export default async function runExampleJob(
  params: { out: string; seed: number },
  context: JobContext<SamplePreview>,
): Promise<PreviewedExample> {
  const example = await writeExample(params, createSubtaskContext(context, 0, 0.8));
  const sampleNames = example.samples.map(({ name }) => name);
  const { columns, rows } = await readMetadata(example.metadata, sampleNames);
  const previews = {
    reference: await previewReference(
      { reference: [example.reference], taxonomy: [] },
      createSubtaskContext(context, 0.8, 0.9),
    ),
    samples: await previewSamples(example.samples, Infinity, createSubtaskContext(context, 0.9, 1)),
    metadata: { columns, rows },
  };
  return { ...example, previews };
}

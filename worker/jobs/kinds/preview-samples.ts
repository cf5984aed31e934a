import type { Sample } from '../../contract/data/files.ts';
import type { SamplePreview } from '../../contract/jobs/inspect.ts';
import { previewSamples } from '../../inspection/sample-preview.ts';
import type { JobContext } from '../../runtime/context.ts';

export default function runPreviewSamplesJob(
  { samples, first = Infinity }: { samples: Sample[]; first?: number },
  context: JobContext<SamplePreview>,
): Promise<SamplePreview[]> {
  return previewSamples(samples, first, context);
}

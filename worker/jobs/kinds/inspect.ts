import type { InspectParams, Preview, SamplePreview } from '../../contract/jobs/inspect.ts';
import { detectReference } from '../../inspection/detect-reference.ts';
import { previewReference } from '../../inspection/reference-preview.ts';
import { previewSamples } from '../../inspection/sample-preview.ts';
import type { JobContext } from '../../runtime/context.ts';
import runFindSamplesJob from './find-samples.ts';

export default async function runInspectJob(
  params: InspectParams,
  context: JobContext<SamplePreview>,
): Promise<Preview> {
  const reference = await detectReference(params);
  if (reference) return { as: 'reference', ...(await previewReference(reference, context)) };
  const { samples, warnings, ...exclusions } = await runFindSamplesJob(params, context);
  for (const warning of warnings) context.warn(warning);
  return {
    as: 'reads',
    samples: await previewSamples(samples, params.first ?? Infinity, context),
    ...exclusions,
  };
}

import type { Discovery } from '../../contract/data/discovery.ts';
import type { InspectParams } from '../../contract/jobs/inspect.ts';
import { readSampleSheet } from '../../io/sample-sheet.ts';
import { findSamples } from '../../io/samples.ts';
import type { Reporter } from '../../runtime/context.ts';

export default function runFindSamplesJob(
  { files, sampleSheet }: Pick<InspectParams, 'files' | 'sampleSheet'>,
  context: Reporter,
): Promise<Discovery> {
  context.progress(0, 'Finding samples');
  return sampleSheet ? readSampleSheet(sampleSheet, files) : findSamples(files);
}

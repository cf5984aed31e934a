/** The sample-level stage for shotgun reads: species verdicts, and the revisions of the calls that follow from them. */
import { estimateErrorRate } from '../abundance/error-rate.ts';
import { inferProfile } from '../abundance/profile.ts';
import { reviseBlock } from '../abundance/revisions.ts';
import { applyRevisions } from '../classifier/call-revisions.ts';
import { selectCalls } from '../classifier/calls.ts';
import type { ConfidenceHistogramBuilder } from '../classifier/histogram-builder.ts';
import type { SpeciesEvidence } from '../classifier/species-evidence.ts';
import { createRevisionsFile } from '../classifier/stored-result.ts';
import type { Sample } from '../contract/data/files.ts';
import type { Profile } from '../contract/data/profile.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import { releaseArrays } from '../runtime/memory.ts';

/** Rejected ranks have confidence 0, so any positive threshold applies the verdicts. */
const MIN_THRESHOLD = 0.01;

/** Writes revisions.bin into `directory` and updates `histogram`. Returns the result's default threshold too. */
export async function inferSpecies(
  sample: Sample,
  evidence: SpeciesEvidence,
  {
    directory,
    taxonomy,
    histogram,
  }: { directory: string; taxonomy: Taxonomy; histogram: ConfidenceHistogramBuilder },
): Promise<{ profile: Profile; threshold: number }> {
  const { profile, outcomes } = inferProfile(taxonomy, evidence, await estimateErrorRate(sample, evidence.k));
  const file = createRevisionsFile(directory);
  try {
    for (const block of evidence.readClassBlocks()) {
      const { calls, sizes } = block;
      const revisions = reviseBlock(taxonomy, outcomes, block);
      const { records } = revisions;
      const counts = Float64Array.from(records, (record) => sizes?.[record] ?? 1);
      // A negative count removes a call from the histogram.
      histogram.addCalls(
        selectCalls(calls, records, taxonomy.height),
        counts.map((count) => -count),
      );
      applyRevisions(calls, revisions);
      histogram.addCalls(selectCalls(calls, records, taxonomy.height), counts);
      file.append(revisions);
      releaseArrays(calls.unrevisedTaxa);
    }
    file.finish();
  } finally {
    file.close();
  }
  return { profile, threshold: Math.max(MIN_THRESHOLD, evidence.matchCutoff ?? 0) };
}

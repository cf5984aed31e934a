/** ASVs or OTUs with a table of their counts: the sequences are classified once, and counted for each sample. */
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint, Sample } from '../contract/data/files.ts';
import { pluralize } from '../contract/common/format.ts';
import { getRecordId, getSequenceText, removeSizeAnnotation, type Batch } from '../io/batch.ts';
import { readSample } from '../io/reads.ts';
import type { JobContext } from '../runtime/context.ts';
import type { Calls } from '../classifier/calls.ts';
import type { Classifier } from '../classifier/method.ts';

/** One sample of a count table. */
export interface CountedSample extends Sample {
  counts?: { table: FileFingerprint; byRecord: Uint32Array };
}

/** Maps each record's id and its sequence to its index. DADA2 identifies a variant by its sequence. */
async function indexRecords(
  sample: Sample,
): Promise<{ recordIndices: Map<string, number>; recordCount: number }> {
  const recordIndices = new Map<string, number>();
  let recordCount = 0;
  for await (const batch of readSample(sample)) {
    for (let record = 0; record < batch.count; record++, recordCount++) {
      const id = getRecordId(batch, record);
      if (recordIndices.has(removeSizeAnnotation(id))) {
        const location = { file: sample.lanes[0][0], record: recordCount + 1, id };
        throw new InputError('duplicate sequence id: the count table’s row for it is ambiguous.', location);
      }
      recordIndices
        .set(getSequenceText(batch, record), recordCount)
        .set(removeSizeAnnotation(id), recordCount);
    }
  }
  return { recordIndices, recordCount };
}

export async function readCountTableSamples(
  file: string,
  variants: Sample[],
  context: JobContext,
): Promise<CountedSample[]> {
  if (variants.length > 1)
    throw new InputError(`--counts requires one sequence file, but ${variants.length} were given.`, { file });
  const { recordIndices, recordCount } = await indexRecords(variants[0]);
  let table!: FileFingerprint;
  const findRecord = (id: string) => recordIndices.get(removeSizeAnnotation(id));
  const { readCountMatrix } = await import('../io/count-matrix.ts');
  const { featureIds, samples } = await readCountMatrix(file, (id) => findRecord(id) !== undefined, {
    onFile: (fingerprint) => (table = fingerprint),
    warn: (message) => context.warn(message),
  });
  const countedRecords = new Set<number>();
  const records = featureIds.map((id) => {
    const record = findRecord(id);
    const location = { file, id: id.slice(0, 40) };
    if (record === undefined) throw new InputError('no sequence has this id.', location);
    if (countedRecords.has(record))
      throw new InputError('duplicate row: this sequence already has counts.', location);
    countedRecords.add(record);
    return record;
  });
  if (countedRecords.size < recordCount)
    context.warn(
      `The count table lacks ${pluralize(recordCount - countedRecords.size, 'sequence')}, counted as 0.`,
    );
  if (samples.length === 0) throw new InputError('the count table has no samples.', { file });
  const usedNames = new Set(['']);
  return samples.map(({ name, counts }) => {
    if (usedNames.has(name))
      throw new InputError(`a sample has an empty or duplicate name ("${name}").`, { file });
    usedNames.add(name);
    const byRecord = new Uint32Array(recordCount);
    records.forEach((record, row) => (byRecord[record] = counts[row]));
    return { name, lanes: variants[0].lanes, counts: { table, byRecord } };
  });
}

/**
 * Wraps `classifier` for samples that share one sequence file: the first sample's calls are cached and
 * replayed.
 */
export function memoizeClassifier(classifier: Classifier): Classifier {
  let cachedCalls: [Batch, Calls][] | undefined;
  return {
    confidenceMetric: classifier.confidenceMetric,
    close: () => classifier.close(),
    async classify(run) {
      if (!cachedCalls) {
        const accepted: [Batch, Calls][] = [];
        await classifier.classify({
          ...run,
          acceptCalls: (...batchAndCalls) => void accepted.push(batchAndCalls),
        });
        cachedCalls = accepted;
      }
      // Each sample stores the file's checksum, which is computed only by reading the file.
      await Array.fromAsync(run.readBatches(), () => {});
      for (const [batch, calls] of cachedCalls) run.acceptCalls(batch, calls);
      // The method's documents describe the whole file, not one sample, so they are omitted.
      return {};
    },
  };
}

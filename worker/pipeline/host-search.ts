/** Finds the reads that match a host classifier. */
import { writeFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { estimateErrorRate } from '../abundance/error-rate.ts';
import { MAX_SHORT_READ_LENGTH } from '../abundance/identity.ts';
import type { FinishedBatch } from '../classifier/batch-stages.ts';
import type { Classifier, StoredClassifier } from '../classifier/method.ts';
import { mapSamples } from '../classifier/rounds.ts';
import { SampleReader } from '../classifier/sample-reader.ts';
import { FIRST_BIN_RATE } from '../classifier/read-classes.ts';
import { readClassifier } from '../classifier/stored-classifier.ts';
import { toFailure, type Failure } from '../contract/common/failure.ts';
import { sum } from '../contract/common/numbers.ts';
import type { Sample } from '../contract/data/files.ts';
import { classifySettings } from '../contract/jobs/classify.ts';
import { getTotalBytes } from '../io/inputs.ts';
import { loadMethod } from '../methods/registry.ts';
import { createSubtaskContext, type JobContext } from '../runtime/context.ts';
import { ensureCapacity } from '../runtime/growable.ts';

export interface HostSearch {
  sample: Sample;
  /** Gets one bit for each record, lowest first: 1 for a host read. */
  maskFile: string;
}

/** A host genome has one k-mer of about 1 in 200 unrelated read pairs by chance, but rarely a longer match. */
const MIN_EXTRA_BASES = 6;
/** For long reads without qualities. */
const ASSUMED_LONG_READ_ERROR_RATE = 0.12;
const LOAD_PROGRESS_FRACTION = 0.1;

/** The fraction of the bases of a host read that lie in an error-free run of at least `k`. */
const getExpectedMatchRate = (errorRate: number, k: number) =>
  (1 - errorRate) ** k * (1 + (k - 1) * errorRate);

async function searchSample(
  classifier: Classifier,
  { info: { k }, taxonomy }: StoredClassifier,
  { sample, maskFile }: HostSearch,
  onProgress: (fraction: number) => void,
): Promise<void> {
  const errorRate = await estimateErrorRate(sample, k);
  const shortMatchRate = FIRST_BIN_RATE * getExpectedMatchRate(errorRate ?? 0, k);
  const longMatchRate = FIRST_BIN_RATE * getExpectedMatchRate(errorRate ?? ASSUMED_LONG_READ_ERROR_RATE, k);
  const reader = new SampleReader(sample, { allowEmpty: true }, onProgress);
  let mask = new Uint8Array(1024);
  let recordCount = 0;
  const acceptBatch = ({ batch, calls }: Pick<FinishedBatch, 'batch' | 'calls'>) => {
    const { count, mates, starts } = batch;
    mask = ensureCapacity(mask, Math.ceil((recordCount + count) / 8));
    for (let record = 0; record < count; record++, recordCount++) {
      const length = starts[(record + 1) * mates] - starts[record * mates];
      const minMatchRate = length > MAX_SHORT_READ_LENGTH ? longMatchRate : shortMatchRate;
      const minScore = Math.max(Math.min(k + MIN_EXTRA_BASES, length), minMatchRate * length, 1);
      if (calls.scores![record * taxonomy.height] >= minScore)
        mask[recordCount >>> 3] |= 1 << (recordCount & 7);
    }
  };
  await using temporary = await mkdtempDisposable(join(dirname(maskFile), 'hits-'));
  await classifier.classify({
    temporaryDirectory: temporary.path,
    warn() {},
    readBatches: (...pass) => reader.readBatches(...pass),
    acceptCalls: (batch, calls) => acceptBatch({ batch, calls }),
    deferred: { readBatches: (...pass) => reader.readDeferredBatches(...pass), acceptBatch },
  });
  writeFileSync(maskFile, mask.subarray(0, Math.ceil(recordCount / 8)));
}

/** Writes the mask file of each search. Returns each one's failure, if any: a bad sample does not stop the others. */
export async function searchHostReads(
  hostDirectory: string,
  searches: HostSearch[],
  context: JobContext,
): Promise<(Failure | undefined)[]> {
  if (searches.length === 0) return [];
  const stored = readClassifier(hostDirectory);
  // Only the score at the top rank matters. A read that ties there, as between chromosomes, needs one too.
  const settings = classifySettings.parse({ with: hostDirectory, out: '.', verdicts: false, ties: 'random' });
  const method = await loadMethod(stored.info.method);
  const classifier = await method.open(
    stored,
    settings,
    createSubtaskContext(context, 0, LOAD_PROGRESS_FRACTION),
  );
  const sampleBytes = await Array.fromAsync(
    searches,
    async ({ sample }) => 1 + (await getTotalBytes(sample.lanes.flat())),
  );
  const totalBytes = sum(sampleBytes);
  const completedBytes = sampleBytes.map(() => 0);
  const { progress } = createSubtaskContext(context, LOAD_PROGRESS_FRACTION, 1);
  try {
    return await mapSamples(classifier, sampleBytes, (index) =>
      searchSample(classifier, stored, searches[index], (fraction) => {
        completedBytes[index] = fraction * sampleBytes[index];
        progress(sum(completedBytes) / totalBytes, 'Finding host reads');
      }).then(() => undefined, toFailure),
    );
  } finally {
    await classifier.close();
  }
}

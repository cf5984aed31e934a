import { ReadStatistics } from '../io/read-statistics.ts';
import { InputError, toFailure } from '../contract/common/failure.ts';
import type { DiscoveredSample } from '../contract/data/discovery.ts';
import type { Sample } from '../contract/data/files.ts';
import { divideOrZero } from '../contract/common/format.ts';
import type { SampleStatistics, SamplePreview } from '../contract/jobs/inspect.ts';
import { sum } from '../contract/common/numbers.ts';
import { getTotalBytes } from '../io/inputs.ts';
import { readSample, readSequences } from '../io/reads.ts';
import type { JobContext } from '../runtime/context.ts';
import { describeFile } from './describe-file.ts';

/**
 * Extrapolates from the first batch of one file. Mates are read ahead unevenly, so total bytes consumed would
 * be biased.
 */
async function estimateSequenceCount({ lanes }: Sample): Promise<number> {
  const firstFiles = lanes.map(([file]) => file);
  for (const file of firstFiles) {
    let bytes = 0;
    for await (const { count } of readSequences(file, {
      allowEmpty: true,
      onBytes: (byteCount) => (bytes += byteCount),
    })) {
      return (lanes[0].length * count * (await getTotalBytes(firstFiles))) / bytes;
    }
  }
  return 0;
}

async function summarizeSample(
  sample: Sample,
  maxRecordCount: number,
  onBytes: (bytes: number) => void,
): Promise<SampleStatistics> {
  const statistics = new ReadStatistics();
  let [reads, bytesRead, completedFileCount] = [0, 0, 0];
  const fileCount = sample.lanes.flat().length;
  const options = {
    onBytes: (bytes: number) => onBytes((bytesRead += bytes)),
    onFile: () => void completedFileCount++,
  };
  for await (const batch of readSample(sample, options)) {
    statistics.addBatch(batch);
    reads += batch.sizes ? sum(batch.sizes) : batch.count;
    if (batch.first + batch.count >= maxRecordCount && completedFileCount < fileCount) break;
  }
  const { records, paired, lengths, meanQuality = 0 } = statistics.finish();
  const { sequences, bases, shortest, longest } = lengths;
  const whole = completedFileCount === fileCount;
  const scale = whole ? 1 : Math.max(1, (await estimateSequenceCount(sample)) / sequences);
  const scaleCount = (count: number) => Math.round(count * scale);
  const { format } = await describeFile(sample.lanes[0][0]);
  return {
    format,
    layout: !paired ? 'single' : sample.lanes[0].length === 2 ? 'paired' : 'interleaved',
    reads: scaleCount(reads),
    records: scaleCount(records),
    bases: scaleCount(bases),
    lengths: { shortest, mean: divideOrZero(bases, sequences), longest },
    meanQuality: format.startsWith('FASTQ') || meanQuality ? meanQuality : undefined,
    whole,
  };
}

export async function previewSamples(
  samples: DiscoveredSample[],
  maxRecordCount: number,
  context: JobContext<SamplePreview>,
): Promise<SamplePreview[]> {
  const totalBytes = await getTotalBytes(samples.flatMap(({ lanes }) => lanes.flat()));
  const previews: SamplePreview[] = [];
  let completedBytes = 0;
  for (const { ambiguity, ...sample } of samples) {
    const onBytes = (bytes: number) =>
      context.progress(divideOrZero(completedBytes + bytes, totalBytes), `Reading ${sample.name}`);
    const summary = ambiguity
      ? { failure: toFailure(new InputError(ambiguity)) }
      : await summarizeSample(sample, maxRecordCount, onBytes).catch((error: unknown) => ({
          failure: toFailure(error),
        }));
    const preview = { ...sample, bytes: await getTotalBytes(sample.lanes.flat()), ...summary };
    context.emit(preview);
    previews.push(preview);
    completedBytes += preview.bytes;
  }
  return previews;
}

import { getHeader, removeSizeAnnotation, type Batch } from '../../io/batch.ts';
import { createFileNameAllocator } from '../../storage/file-names.ts';
import { requireClassifiedInfo } from '../../study/sample-calls.ts';
import { streamSourceReads } from '../../study/source-reads.ts';
import { ByteWriter, NEWLINE } from '../../io/byte-writer.ts';
import type { DirectoryFormat } from '../format.ts';
import { groupReads, EXCLUDED, type ReadGroups } from '../read-groups.ts';

const [FASTA, FASTQ, SPACE] = Buffer.from('>@ ');
const SEPARATOR = Buffer.from('+\n');

function writeSequence(writer: ByteWriter, batch: Batch, sequence: number, copyCount?: number): void {
  const { qualities } = batch;
  const { headers, headerStarts } = batch.full!;
  writer.writeByte(qualities ? FASTQ : FASTA);
  if (copyCount) {
    writer.writeBytes(
      Buffer.from(removeSizeAnnotation(getHeader(batch, sequence)).replace(/^\S*/, `$&;size=${copyCount}`)),
    );
  } else {
    let end = headerStarts[sequence + 1];
    while (end > headerStarts[sequence] && headers[end - 1] <= SPACE) end--;
    writer.writeBytes(headers, headerStarts[sequence], end);
  }
  const [sequenceStart, sequenceEnd] = [batch.starts[sequence], batch.starts[sequence + 1]];
  writer.writeByte(NEWLINE).writeBytes(batch.bases, sequenceStart, sequenceEnd).writeByte(NEWLINE);
  if (qualities)
    writer.writeBytes(SEPARATOR).writeBytes(qualities, sequenceStart, sequenceEnd).writeByte(NEWLINE);
}

/** Serializes mate `mate` of the batch's records into one writer per group. */
function partitionBatch(
  batch: Batch,
  mate: number,
  { groups, tied, copies }: ReadGroups,
): Map<number, ByteWriter> {
  const writers = new Map<number, ByteWriter>();
  const addRecord = (group: number, record: number) => {
    if (!writers.has(group)) writers.set(group, new ByteWriter());
    writeSequence(writers.get(group)!, batch, record * batch.mates + mate, copies?.[batch.first + record]);
  };
  for (let record = 0; record < batch.count; record++) {
    // A file that has grown has records without a group. Its checksum is verified, and fails, at end of file.
    const group = groups[batch.first + record] ?? EXCLUDED;
    if (group === EXCLUDED) continue;
    addRecord(group, record);
    for (const otherGroup of tied.get(batch.first + record) ?? []) addRecord(otherGroup, record);
  }
  return writers;
}

export default (async function* writeSequences(study, settings, context) {
  const getFileName = createFileNameAllocator();
  const totalRecords = study.samples.reduce((sum, sample) => sum + requireClassifiedInfo(sample).records, 0);
  let [completedRecords, isEmpty] = [0, true];
  for (const sample of study.samples) {
    const groups = groupReads(study, sample, settings);
    const fileStems: string[] = [];
    if (groups.groups.every((group) => group === EXCLUDED)) continue;
    isEmpty = false;
    for await (const batch of streamSourceReads(sample, settings.moved, { full: true })) {
      context.progress(
        (completedRecords += batch.count) / totalRecords,
        `Saving the reads of ${sample.name}`,
      );
      const extension = batch.qualities ? 'fastq' : 'fasta';
      for (let mate = 0; mate < batch.mates; mate++) {
        for (const [group, writer] of partitionBatch(batch, mate, groups)) {
          fileStems[group] ??= getFileName(`${sample.name}.${groups.names[group]}`.replaceAll(' ', '_'));
          yield [
            `${fileStems[group]}${batch.mates > 1 ? `_R${mate + 1}` : ''}.${extension}`,
            writer.takeBytes(),
          ];
        }
      }
    }
  }
  if (isEmpty) context.warn('No read matches the selection, so the output directory is empty.');
} satisfies DirectoryFormat);

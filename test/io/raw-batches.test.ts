import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { getRecordId, getSequenceText } from '../../worker/io/batch.ts';
import { parseRawBatch, readRawBatches } from '../../worker/io/raw-batches.ts';
import { readBatches } from '../../worker/io/reads.ts';
import { Random } from '../../worker/runtime/random.ts';
import { createTemporaryDirectory, generateDna } from '../support/helpers.ts';

const random = new Random(11);
const GENOME = generateDna(random, 2000);
const READS = Array.from({ length: 7000 }, () =>
  GENOME.slice(random.nextInt(1000)).slice(0, random.nextInt(400)),
);

// Quality lines start with "@" and "+" too, which must not be taken for a header or a separator.
const formatFastq = (suffix = '', reads = READS) =>
  reads.map((dna, i) => `@r${i}${suffix} x\n${dna}\n+\n${'@+I'[i % 3].repeat(dna.length)}\n`);
const FASTQ = formatFastq();
const FASTA = READS.map((dna, i) => `>r${i};size=${i}\n${dna.replace(/.{60}/g, '$&\n')}\n`);
const MATES = formatFastq(
  '/2',
  READS.map((dna) => dna.slice(100)),
);

/** Returns the records, their totals and the number of unparsed batches; or the error message. */
async function readAll(readLane, files) {
  const result = { records: [], qualitySum: 0, byteCount: 0 };
  const options = {
    qualities: true,
    onBytes: (count) => (result.byteCount += count),
  };
  let rawCount = 0;
  try {
    for await (const input of readLane(files, options)) {
      const batch = input.ranges ? (rawCount++, await parseRawBatch(input)) : input;
      result.qualitySum += batch.qualitySum;
      for (let sequence = 0; sequence < batch.count * batch.mates; sequence++) {
        const record = Math.floor(sequence / batch.mates);
        const [id, size] = [getRecordId(batch, record), batch.sizes?.[record] ?? 1];
        const quality = batch.qualities?.[batch.starts[sequence]];
        const bases = getSequenceText(batch, sequence);
        result.records.push(`${batch.first + record} ${id} ${size} ${bases} ${bases && quality}`);
      }
    }
  } catch (error) {
    return { error: error.message, rawCount };
  }
  return { text: result.records.join('\n'), totals: [result.byteCount, result.qualitySum], rawCount };
}

test.each([
  ['FASTQ', [FASTQ], true],
  ['gzipped FASTQ', [gzipSync(FASTQ.join(''), { level: 1 })], true],
  ['CRLF line ends', [FASTQ.map((record) => record.replaceAll('\n', '\r\n'))], true],
  ['no final line feed', [FASTQ.join('').trimEnd()], true],
  ['wrapped FASTA with sizes', [FASTA], true],
  ['mates of unequal length', [formatFastq('/1'), MATES], true],
  ['mates with equal ids and sizes', [FASTA, FASTA], true],
  ['mates in FASTQ and FASTA', [FASTQ, FASTA.map((record) => record.replace(/;size=\d+/, ''))], true],
  ['enough FASTQ for larger ranges', [FASTQ.join('').repeat(8)], true],
  ['gaps in FASTQ', [FASTQ.with(4000, '@gaps\nAC--GT\n+\nIIA!II\n')], true],
  ['a late blank line', [FASTQ.with(5000, `\n${FASTQ[5000]}`)], true],
  ['a late indented header', [FASTA.with(6000, ` ${FASTA[6000]}`)], true],
  ['late carriage returns', [FASTA.with(6000, FASTA[6000].replaceAll('\n', '\r'))], true],
  ['a record longer than a range', [FASTA.with(10, `>long\n${GENOME.repeat(600)}\n`)], true],
  ['interleaved mates', [formatFastq('/1').flatMap((record, i) => [record, MATES[i]])], false],
  ['an invalid base', [FASTQ.with(6001, '@bad\nAC!T\n+\nIIII\n')], true],
  ['a truncated record', [[...FASTQ, '@last\nACGT\n+\nII']], true],
  ['a missing mate', [formatFastq('/1'), MATES.slice(0, -1)], true],
  ['mates out of order', [formatFastq('/1'), MATES.toSpliced(4000, 1)], true],
])('raw batches give the records or the error of the general reader: %s', async (_, contents, isSplit) => {
  const entries = contents.map((content, i) => [
    `${i}.txt`,
    Array.isArray(content) ? content.join('') : content,
  ]);
  const directory = createTemporaryDirectory(Object.fromEntries(entries));
  const files = entries.map(([name]) => join(directory, name));
  const actual = await readAll(readRawBatches, files);
  const expected = await readAll(readBatches, files);
  expect(actual.rawCount > 0).toBe(isSplit);
  expect([actual.error, actual.totals]).toEqual([expected.error, expected.totals]);
  expect(actual.text === expected.text).toBe(true);
});

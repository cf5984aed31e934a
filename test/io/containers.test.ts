/** Reads inside BAM files and archives, and pairs that were written as one read. */
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { crc32, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { pack } from 'tar-stream';
import { describe, expect, test } from 'vitest';
import type { FileFingerprint } from '../../worker/contract/data/files.ts';
import { listArchive } from '../../worker/io/archive.ts';
import { getRecordId, getSequenceText } from '../../worker/io/batch.ts';
import { isFileUnchanged } from '../../worker/io/inputs.ts';
import { readSequences } from '../../worker/io/reads.ts';
import { locateFiles } from '../../worker/pipeline/locate.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna, reverseComplement } from '../support/dna.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { createBam, createBamContent, createNanoporeFastq } from '../support/read-files.ts';
import { readRecords, writeTemporaryFiles } from './support.ts';

const readContent = (content: string | Uint8Array) =>
  readRecords({ files: writeTemporaryFiles({ 'a.dat': content }), as: 'reads' });

describe('BAM', () => {
  test('yields the bases and qualities of records that span blocks and chunks', async () => {
    const random = new Random(1);
    const records = Array.from({ length: 60 }, (_, index) => {
      const bases = generateDna(random, index === 30 ? 400_001 : random.nextInt(9000));
      return { name: `r${index}`, bases, scores: Array.from(bases, () => random.nextInt(94)) };
    });
    const [file] = writeTemporaryFiles({ 'a.bam': createBam(records) });
    const actual = (await Array.fromAsync(readSequences(file, { qualities: true }))).flatMap((batch) =>
      Array.from({ length: batch.count }, (_, index) => [
        getRecordId(batch, index),
        crc32(getSequenceText(batch, index)),
        crc32(batch.qualities!.subarray(batch.starts[index], batch.starts[index + 1])),
      ]),
    );
    expect(actual).toEqual(
      records.map(({ name, bases, scores }) => [
        name,
        crc32(bases),
        crc32(Uint8Array.from(scores, (score) => score + 33)),
      ]),
    );
  });

  test('restores the sequenced strand, joins mates and skips secondary records', async () => {
    const bam = createBam([
      { name: 'a', bases: 'AACGR', flags: 0x41 },
      { name: 'a', bases: 'TTTTT', flags: 0x141 },
      { name: 'a', bases: 'AACGR', flags: 0x91 },
    ]);
    expect(await readContent(bam)).toEqual([{ id: 'a', sequence: 'AACGR', mate: 'YCGTT' }]);
  });

  test('may lack qualities', async () => {
    expect(await readContent(createBam([{ name: 'a', bases: 'AC', scores: [255, 255] }]))).toEqual([
      { id: 'a', sequence: 'AC' },
    ]);
  });

  const record = { name: 'a', bases: 'ACGT' };
  test.each([
    [createBam([record]).subarray(0, -28), /no end-of-file block/],
    [gzipSync(createBamContent([record, record]).subarray(0, -3)), /record 2.*truncated/],
    [gzipSync(Buffer.concat([createBamContent([record]), Buffer.alloc(40)])), /record 2.*corrupt/],
    [createBam([{ ...record, flags: 0x41 }], '@HD\tVN:1.6\tSO:coordinate\n'), /samtools collate/],
  ])('rejects invalid file %#', (content, message) => expect(readContent(content)).rejects.toThrow(message));
});

const MEMBERS = {
  'x/a.fq': createNanoporeFastq(1, 6000),
  'b.fq': createNanoporeFastq(2),
  '__MACOSX/._b.fq': '',
};
const ZIP = Buffer.from(
  zipSync(Object.fromEntries(Object.entries(MEMBERS).map(([name, text]) => [name, Buffer.from(text)])), {
    level: 1,
  }),
);
const tarStream = pack();
for (const [name, text] of Object.entries(MEMBERS)) tarStream.entry({ name: `./${name}` }, text);
tarStream.finalize();
const TAR = await buffer(Readable.from(tarStream));

describe.each([
  ['a.zip', ZIP],
  ['a.tar', TAR],
  ['a.tar.gz', gzipSync(TAR, { level: 1 })],
])('%s', (name, content) => {
  test('members are read in any order, with the fingerprints of their extracted files', async () => {
    const [archive] = writeTemporaryFiles({ [name]: content });
    expect((await listArchive(archive)).map(({ path }) => path)).toEqual([
      join(archive, 'x/a.fq'),
      join(archive, 'b.fq'),
    ]);
    for (const member of ['b.fq', 'x/a.fq', 'b.fq'] as const) {
      const path = join(archive, member);
      let fingerprint!: FileFingerprint;
      await Array.fromAsync(readSequences(path, { onFile: (value) => (fingerprint = value) }));
      expect([fingerprint.bytes, parseInt(fingerprint.crc32, 16)]).toEqual([
        MEMBERS[member].length,
        crc32(MEMBERS[member]),
      ]);
      expect(await isFileUnchanged(path, fingerprint)).toBe(true);
    }
  });

  test('is rejected if truncated', async () => {
    await expect(listArchive(writeTemporaryFiles({ [name]: content.subarray(0, 9000) })[0])).rejects.toThrow(
      /truncated or corrupt/,
    );
  });
});

test('a zip member with a wrong checksum is rejected', async () => {
  const zip = Buffer.from(zipSync({ 'a.fq': Buffer.from('@a\nAC\n+\nII\n') }, { level: 0 }));
  zip.write('G', zip.indexOf('AC\n'));
  await expect(readContent(zip)).rejects.toThrow(/a\.fq.*CRC-32 mismatch/);
});

test('the members of a moved archive are located', async () => {
  const [archive] = writeTemporaryFiles({ 'a.zip': ZIP });
  const directory = createTemporaryDirectory();
  renameSync(archive, join(directory, 'a.zip'));
  const from = join(archive, 'x/a.fq');
  const { moves } = await locateFiles({ lost: [from], directory, runs: [], moved: {} }, createTestContext());
  expect(moves).toEqual([{ from, to: join(directory, 'a.zip/x/a.fq') }]);
});

describe('SRA pairs that fastq-dump did not split', () => {
  const random = new Random(2);
  const pairs = Array.from({ length: 40 }, (_, index) => {
    const fragment = generateDna(random, 253);
    return {
      id: `SRR0000001.${index + 1}`,
      sequence: fragment.slice(0, 150),
      mate: reverseComplement(fragment).slice(0, 150),
    };
  });
  const formatReads = (reads: typeof pairs) =>
    reads
      .map(
        ({ id, sequence, mate }) =>
          `@${id} 1 length=300\n${sequence}${mate}\n+${id}\n${'I'.repeat(sequence.length + mate.length)}\n`,
      )
      .join('');

  test('are split', async () => expect(await readContent(formatReads(pairs))).toEqual(pairs));

  test('are rejected if their lengths vary', async () => {
    const content = formatReads(pairs.with(35, { ...pairs[35], mate: 'ACGT' }));
    await expect(readContent(content)).rejects.toThrow(/two mates end to end.*--split-files/);
  });
});

test('qualities may wrap under unwrapped bases, with @ at the start of a line', async () => {
  const sequence = 'ACGT'.repeat(6);
  const content = `@a\n${sequence}\n+\nIIIIIIIIII\n@IIIIIIIII\n+III\n@b\nAC\n+\nII\n`;
  expect(await readContent(content)).toEqual([
    { id: 'a', sequence },
    { id: 'b', sequence: 'AC' },
  ]);
});

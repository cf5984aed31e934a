import { appendFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { crc32, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import type { FileFingerprint } from '../../worker/contract/data/files.ts';
import { getHeader, getRecordId, getSequence } from '../../worker/io/batch.ts';
import { readWholeText } from '../../worker/io/lines.ts';
import { readBatches, readSample } from '../../worker/io/reads.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna } from '../support/helpers.ts';
import { runPreview, readRecords, writeTemporaryFiles } from './support.ts';

const readContent = (content: string | Uint8Array) =>
  readRecords({ files: writeTemporaryFiles({ 'a.fq': content }), as: 'reads' });
const createFastq = (...ids: string[]) => ids.map((id) => `@${id}\nACGT\n+\nIIII\n`).join('');
const decodeBytes = (bytes: Uint8Array) => Buffer.from(bytes).toString();
const encodeUtf16 = (content: string) => Buffer.from(`\ufeff${content}`, 'utf16le');

const FASTA = '>a first\nACGTAC\n>b\nTTGA\n';
const FASTQ = '@a first\nACGTAC\n+\n@>+III\n@b\nTTGA\n+\n+III\n';

describe('format variants yield the same reads', () => {
  test.each<[string, string | Uint8Array]>([
    ['CRLF', FASTQ.replaceAll('\n', '\r\n')],
    ['lone CR', FASTA.replaceAll('\n', '\r')],
    ['blank lines everywhere', `\n${FASTQ.replaceAll('\n', '\n \n')}`],
    ['no last line end', FASTQ.trimEnd()],
    ['byte order mark', `\ufeff${FASTA}`],
    ['UTF-16', encodeUtf16(FASTQ)],
    ['big-endian UTF-16', encodeUtf16(FASTA).swap16()],
    ['RNA in lower case, with gaps and blanks', '> a\n..ac-gu ac \n>b\nuu\nGA--'],
    ['gaps in FASTQ', '@a\nAC-GT.AC\n+\nIIIIIIII\n@b\nTTGA\n+\nIIII\n'],
    ['wrapped FASTQ', '@a\nACG\nTAC\n+a\n@II\n+II\n@b\nTTGA\n+b\nIIII\n'],
    ['a header that is not UTF-8', Buffer.from(FASTA.replace('first', '4 \xb0C > x'), 'latin1')],
    ['gzip', gzipSync(FASTQ)],
    [
      'gzip in members',
      Buffer.concat([FASTQ.slice(0, 12), '', FASTQ.slice(12)].map((part) => gzipSync(part))),
    ],
  ])('%s', async (_, content) => {
    expect(await readContent(content)).toEqual([
      { id: 'a', sequence: 'ACGTAC' },
      { id: 'b', sequence: 'TTGA' },
    ]);
  });

  test('preserves ambiguity codes, empty reads and duplicate ids', async () => {
    const records = await readContent('>a\nryKMswBDHVnX\n>a\n>b');
    expect(records.map(({ id, sequence }) => id + sequence)).toEqual(['aRYKMSWBDHVNN', 'a', 'b']);
  });

  test('parses size annotations of dereplicated reads', async () => {
    const records = await readContent('>a;size=12;\nAC\n>b\nAC\n>c x;size=3\nAC\n');
    expect(records.map(({ size }) => size)).toEqual([12, 1, 3]);
  });
});

describe('corrupt input is rejected with its file name and cause', () => {
  const gzip = gzipSync(FASTQ);
  const tar = Buffer.alloc(1024).fill('ustar\0', 257, 263);
  test.each<[string | Uint8Array, RegExp]>([
    ['', /no sequences/],
    ['<html>', /neither FASTA nor FASTQ.*web page/],
    [FASTQ.slice(0, -3), /record 2 \(b\).*ends in the middle/],
    ['@a\nACGT\n+\nIII\n@b\nAC\n+\nII\n', /record 1 \(a\).*different lengths/],
    ['@a\nACGTACGTAC\n+\nIII\n@b\nAC\n+\nII\n', /record 1 \(a\).*different lengths/],
    ['@a\nACGT\n+\nIIIII\n', /record 1.*different lengths/],
    ['@a\nACGT\n@b\nACGT\n', /record 1.*no "\+" line/],
    [`${FASTQ}>c\nAC\n`, /record 3.*must start with "@"/],
    ['>a\nACGT>b\nAC\n', /record 1.*">".*joined/],
    ['>a\nACGT\n>b\nMKLVEEFLQP*\n', /record 2.*protein/],
    ['>a\nAC\n>b\0\0\0\nAC\n', /record 2.*zero byte/],
    ['>a;size=many\nAC\n', /record 1.*whole number/],
    [gzip.subarray(0, -5), /ends early/],
    [Buffer.from(gzip).fill(1, gzip.length - 8, gzip.length - 4), /checksum/],
    [Buffer.concat([gzip, Buffer.from(FASTQ)]), /corrupt/],
    [Buffer.concat([gzip, Buffer.alloc(9), gzip]), /corrupt/],
    [gzipSync(gzip), /twice/],
    [gzipSync(tar), /tar archive/],
    ['BZh91AY', /bzip2.*Decompress it/],
    [Buffer.from('fd377a585a00', 'hex'), /xz.*Decompress it/],
    [Buffer.from('28b52ffd00', 'hex'), /zstd.*Decompress it/],
    [gzipSync('BAM\x01'), /BAM file ends in the middle/],
  ])('%#', async (content, expectedMessage) => {
    await expect(readContent(content)).rejects.toThrow(new RegExp(`a\\.fq.*${expectedMessage.source}`));
  });
});

describe('pairs', () => {
  const readPair = (first: string, second: string) =>
    readRecords({ files: writeTemporaryFiles({ 's_R1.fq': first, 's_R2.fq': second }) });
  const describeRecords = async (content: string) =>
    (await readContent(content)).map(({ id, mate }) => (mate ? `${id}+` : id)).join(' ');

  test('removes only the mate suffix from ids', async () => {
    const records = await readPair(
      createFastq('a/1', 'b.1', 'c.1', 'd 1:N'),
      createFastq('a/2', 'b.2', 'c.1', 'd 2:N'),
    );
    expect(records.map(({ id }) => id)).toEqual(['a', 'b', 'c.1', 'd']);
  });

  test('rejects mate files that differ in record count or order', async () => {
    await expect(readPair(createFastq('a'), createFastq('a', 'b'))).rejects.toThrow(
      /R2.fq, record 2.*different numbers/,
    );
    await expect(readPair(createFastq('a'), '')).rejects.toThrow(/record 1.*different numbers/);
    await expect(readPair(createFastq('a', 'b1'), createFastq('a', 'b2'))).rejects.toThrow(
      /record 2.*different name/,
    );
  });

  test('joins interleaved mates, and not similar unpaired ids', async () => {
    expect(await describeRecords(createFastq('a/1', 'a/2'))).toBe('a+');
    expect(await describeRecords(createFastq('a 1:N', 'a 2:N', 'b 1:N', 'b 2:N'))).toBe('a+ b+');
    expect(await describeRecords(createFastq('r.1', 'r.2', 'r.3', 'r.4'))).toBe('r.1 r.2 r.3 r.4');
    expect(await describeRecords(createFastq('a', 'a', 'a', 'a'))).toBe('a a a a');
    expect(await describeRecords('>a.1\nA\n>a.2\nA\n>b.1\nA\n>b.2\nA\n')).toBe('a.1 a.2 b.1 b.2');
    await expect(readContent(createFastq('a/1', 'a/2', 'b/1'))).rejects.toThrow(/record 3.*no mate/);
  });
});

describe('files of many batches', () => {
  const random = new Random(7);
  const genome = generateDna(random, 50_000).repeat(64);
  const scores = Array.from({ length: 50_000 }, () => String.fromCharCode(33 + random.nextInt(94)))
    .join('')
    .repeat(64);
  const records = Array.from({ length: 12_000 }, (_, index) => {
    const [start, length] = [random.nextInt(1000), index === 5001 ? 3_000_000 : random.nextInt(400)];
    return {
      header: `r${index >> 1} ${'x'.repeat(1 + random.nextInt(40))}`,
      bases: genome.slice(start, start + length),
      quality: scores.slice(start, start + length),
    };
  });
  const formatFastq = (subset: typeof records) =>
    subset.map(({ header, bases, quality }) => `@${header}\n${bases}\n+\n${quality}\n`).join('');
  const formatMateFile = (mate: number) => formatFastq(records.filter((_, index) => index % 2 === mate));

  test.each<[string, () => Record<string, string | Uint8Array>]>([
    [
      'two files',
      () => ({
        one: formatMateFile(0),
        two: gzipSync(formatMateFile(1).replaceAll('\n', '\r\n'), { level: 1 }),
      }),
    ],
    ['one interleaved file', () => ({ both: formatFastq(records) })],
  ])('%s, with a read of 3 Mbp', async (_, createContents) => {
    const content = createContents();
    const files = writeTemporaryFiles(content);
    const fingerprints: FileFingerprint[] = [];
    let [bytes, sequenceCount, qualitySum] = [0, 0, 0];
    const options = {
      full: true,
      onBytes: (count: number) => (bytes += count),
      onFile: (file: FileFingerprint) => fingerprints.push(file),
    };
    for await (const batch of readBatches(files, options)) {
      expect(2 * batch.first).toBe(sequenceCount);
      qualitySum += batch.qualitySum;
      for (let index = 0; index < 2 * batch.count; index++) {
        const { header, bases, quality } = records[sequenceCount++];
        const actual = [
          getRecordId(batch, index >> 1),
          getHeader(batch, index),
          decodeBytes(getSequence(batch, index)),
          decodeBytes(getSequence({ ...batch, bases: batch.qualities! }, index)),
        ];
        if (actual.join() !== [header.split(' ')[0], header, bases, quality].join())
          expect.fail(`read ${sequenceCount} differs`);
      }
    }
    expect(sequenceCount).toBe(records.length);
    expect(qualitySum).toBe(
      Buffer.from(records.map(({ quality }) => quality).join('')).reduce((sum, byte) => sum + byte - 33, 0),
    );
    expect(bytes).toBe(files.reduce((sum, file) => sum + statSync(file).size, 0));
    expect(fingerprints.map((file) => parseInt(file.crc32, 16)).sort()).toEqual(
      Object.values(content)
        .map((stored) => crc32(stored))
        .sort(),
    );
  });

  test('a partial preview estimates the number of pairs', async () => {
    const reads = Array.from({ length: 40_000 }, (_, index) => ({
      header: `r${index + 1e5}`,
      bases: genome.slice(index, index + 150),
      quality: 'I'.repeat(150),
    }));
    const content = gzipSync(formatFastq(reads), { level: 1 });
    const preview = await runPreview({
      files: writeTemporaryFiles({ 'a_R1.fq': content, 'a_R2.fq': content }),
      first: 5000,
    });
    expect(preview).toMatchObject({ samples: [{ whole: false, reads: expect.closeTo(reads.length, -3.6) }] });
  });

  test('decompresses gzip larger than several zlib buffers, and reports late truncation', async () => {
    const lines = Array.from({ length: 12 }, (_, index) => genome.slice(index, index + 50_000)).join('\n');
    const text = lines.repeat(Math.ceil(1e7 / lines.length));
    const content = gzipSync(text, { level: 1 });
    const [completeFile, truncatedFile] = writeTemporaryFiles({
      whole: content,
      truncatedFile: content.subarray(0, -1000),
    });
    expect(crc32(await readWholeText(completeFile, 'table', {}))).toBe(crc32(text));
    await expect(readWholeText(truncatedFile, 'table', {})).rejects.toThrow(/truncatedFile.*ends early/);
  });

  test('a chunk may end after any byte of a record', async () => {
    const edgeCaseRecords = '@ b c\r\nAC-r\r\ngU\r\n+b\r\n@III\r\n+I\r\n@d\n\n+\n\n';
    for (let splitOffset = 0; splitOffset <= edgeCaseRecords.length; splitOffset++) {
      const records = await readContent(
        `${createFastq('a').padEnd(2 ** 18 - splitOffset, '\n')}${edgeCaseRecords}`,
      );
      expect(records.map(({ id, sequence }) => id + sequence)).toEqual(['aACGT', 'bACRGT', 'd']);
    }
  });

  test('record indices continue across lanes, and a lane may be empty', async () => {
    const lanes = writeTemporaryFiles({ a: createFastq('a', 'b'), b: '', c: createFastq('c') }).map(
      (file) => [file],
    );
    expect((await Array.fromAsync(readSample({ lanes }))).map(({ first, count }) => [first, count])).toEqual([
      [0, 2],
      [2, 1],
    ]);
  });

  test.each<[string, (file: string) => void]>([
    ['vanishes', (file) => rmSync(file)],
    ['grows', (file) => appendFileSync(file, createFastq('z'))],
    ['is emptied', (file) => writeFileSync(file, '')],
  ])('a file that %s while it is read is an error', async (_, modifyFile) => {
    const [file] = writeTemporaryFiles({ a: formatMateFile(1) });
    const batches = readBatches([file]);
    await batches.next();
    modifyFile(file);
    await expect(Array.fromAsync(batches)).rejects.toThrow(/changed, moved or removed/);
  });
});

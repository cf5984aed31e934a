/** Self-contained counterparts of the conformance cases that no other test generates. */
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createBgzfBlock } from '../support/read-files.ts';
import { readRecords, writeTemporaryFiles } from './support.ts';

const FASTQ = '@a\nACGT\n+\nIIII\n@b\nTTGA\n+\nIIII\n';

test.each<[string, string | Uint8Array]>([
  ['joined-bgzf.fq.gz', Buffer.concat([FASTQ.slice(0, 15), '', FASTQ.slice(15), ''].map(createBgzfBlock))],
  ['uncompressed.fastq.gz', FASTQ],
  ['compressed.fastq', gzipSync(FASTQ)],
  ['fasta-content.fastq', '>a\nACGT\n>b\nTTGA\n'],
  ['rna.fastq', FASTQ.replaceAll('T', 'U')],
  ['tab-in-header.fasta', '>a\tx y\nAC\nGT\n>b x\nTT\nGA\n'],
])('content determines the format of %s', async (name, content) => {
  expect(await readRecords({ files: writeTemporaryFiles({ [name]: content }) })).toEqual([
    { id: 'a', sequence: 'ACGT' },
    { id: 'b', sequence: 'TTGA' },
  ]);
});

test('rejects a truncated second gzip member', async () => {
  const content = Buffer.concat([gzipSync(FASTQ), gzipSync(FASTQ).subarray(0, -12)]);
  await expect(readRecords({ files: writeTemporaryFiles({ 'a.fq.gz': content }) })).rejects.toThrow(
    /gzip data ends early/,
  );
});

const NAMES = ['[G] group #2', 'G/H', 'Clade X(2-13)', 'G ×h', "Candidatus 'G'"];
const FASTA = NAMES.map((_, index) => `>s${index}\nACGT\n`).join('');
const RANK_TABLE = `ID\tFamily\tGenus\r\n${NAMES.map((name, index) => `s${index}\tF\t${name}\r\n`).join('')}`;

test.each<[string, Record<string, string | Uint8Array>]>([
  ['headers', { 'a.fa': NAMES.map((name, index) => `>s${index};tax=f:F,g:${name};\nACGT\n`).join('') }],
  ['a UTF-16 table', { 'a.fa': FASTA, table: Buffer.from(`\ufeff${RANK_TABLE}`, 'utf16le') }],
  [
    'quoted lineages',
    {
      'a.fa': FASTA,
      table: `id;Taxon\n${NAMES.map((name, index) => `s${index};"f__F; g__${name} "\n`).join('')}`,
    },
  ],
])('preserves punctuation in taxon names from %s', async (_, files) => {
  const records = await readRecords({ files: writeTemporaryFiles(files), as: 'reference' });
  expect(records.map(({ lineage }) => lineage)).toEqual(
    NAMES.map((name) => [
      ['family', 'F'],
      ['genus', name],
    ]),
  );
});

test('a Greengenes2 binomial is not prefixed with its genus again', async () => {
  const files = writeTemporaryFiles({
    'a.fa': '>x\nACGT\n',
    table: 'x\td__Bacteria; g__G_A_12; s__G_A_12 e\n',
  });
  const [{ lineage }] = await readRecords({ files, as: 'reference' });
  expect(lineage?.at(-1)).toEqual(['species', 'G_A_12 e']);
});

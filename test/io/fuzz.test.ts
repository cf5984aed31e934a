/** Corrupt input must yield an InputError or the correct result. FUZZ_ROUNDS=100 runs more iterations. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import * as z from 'zod';
import { InputError } from '../../worker/contract/common/failure.ts';
import { getRecordId, getSequence } from '../../worker/io/batch.ts';
import { readSequences } from '../../worker/io/reads.ts';
import { readTable } from '../../worker/io/table.ts';
import { Random } from '../../worker/runtime/random.ts';
import { readArrays, writeArrays } from '../../worker/storage/array-file.ts';
import { readDocuments, writeDocuments } from '../../worker/storage/documents.ts';
import { openReference } from '../../worker/taxonomy/open-reference.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { writeTemporaryFiles } from './support.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);
const SYNTAX_BYTES = Buffer.from('\n\n\r\t >@+-.;,|"_:*=AU1\0');
const REJECTED = 'refused';

function mutateBytes(random: Random, original: Buffer): Buffer {
  // Prefer non-zero bytes: most of a database page is unused zeros.
  let offset = random.nextInt(original.length);
  for (let attempt = 0; attempt < 50 && !original[offset]; attempt++)
    offset = random.nextInt(original.length);
  const byte = Buffer.of(
    random.nextInt(2) ? SYNTAX_BYTES[random.nextInt(SYNTAX_BYTES.length)] : random.nextInt(256),
  );
  const [before, after, span] = [
    original.subarray(0, offset),
    original.subarray(offset),
    1 + random.nextInt(30),
  ];
  const edits = [
    [before, byte, after.subarray(1)],
    [before, byte, after.subarray(1)],
    [before, byte, after],
    [before, after.subarray(span)],
    [before, after.subarray(0, span), after],
    [before],
  ];
  const mutated = Buffer.concat(edits[random.nextInt(edits.length)]);
  return mutated.length && random.nextInt(4) === 0 ? mutateBytes(random, mutated) : mutated;
}

/**
 * Calls `check` with the result of `read` for each mutated copy of `file`. Any error other than InputError
 * fails the test.
 */
async function fuzzFile<Result>(
  file: string,
  iterationCount: number,
  read: () => Result | Promise<Result>,
  check: (result: Result | typeof REJECTED, mutated: Buffer) => void,
) {
  const original = readFileSync(file);
  const random = new Random(original.length);
  let rejectionCount = 0;
  for (let iteration = 0; iteration < iterationCount * ROUNDS; iteration++) {
    const mutated = mutateBytes(random, original);
    writeFileSync(file, mutated);
    const result = await (async () => read())().catch((error): typeof REJECTED => {
      if (!(error instanceof InputError)) throw error;
      rejectionCount++;
      return REJECTED;
    });
    check(result, mutated);
  }
  writeFileSync(file, original);
  expect(rejectionCount).toBeGreaterThan(0);
}

/** A checksummed format must be read unchanged or rejected. */
async function fuzzChecksummedFile(file: string, iterationCount: number, read: () => unknown) {
  const original = await read();
  await fuzzFile(
    file,
    iterationCount,
    read,
    (result) => result === REJECTED || expect(result).toEqual(original),
  );
}

async function parseWithScanner(file: string) {
  return (await Array.fromAsync(readSequences(file))).flatMap((batch) =>
    Array.from({ length: batch.count }, (_, record) => [
      getRecordId(batch, record),
      Buffer.from(getSequence(batch, record)).toString(),
    ]),
  );
}

/** Line-by-line oracle for the grammar in docs/inputs.md. */
function parseWithOracle(file: Buffer) {
  const lines = file
    .toString('latin1')
    .split(/[\r\n]/)
    .map((line) => line.replace(/^[ \t]+/, ''))
    .filter(Boolean);
  const marker = lines[0]?.[0];
  if (file.includes(0) || (marker !== '>' && marker !== '@')) return REJECTED;
  const readLine = () => lines.shift()!.replace(/[ \t]/g, '');
  const records = [];
  while (lines.length) {
    const header = lines.shift()!;
    const rows = [];
    while (lines.length && lines[0][0] !== (marker === '>' ? '>' : '+')) rows.push(readLine());
    const bases = rows.join('');
    if (header[0] !== marker || /[^ACGTUNXRYKMSWBDHV.-]/i.test(bases)) return REJECTED;
    if (marker === '@') {
      if (!lines.shift()) return REJECTED;
      const qualityLines = [];
      while (lines.length && qualityLines.join('').length < bases.length) qualityLines.push(readLine());
      const quality = qualityLines.join('');
      const [width, ...widths] = qualityLines.map((line) => line.length);
      const isRegular = width >= 10 && widths.pop()! <= width && widths.every((other) => other === width);
      if (rows.length === 1 && qualityLines.length > 1 && !isRegular) return REJECTED;
      if (quality.length !== bases.length || /[^!-~]/.test(quality)) return REJECTED;
    }
    const id = /^.[ \t]*([!-\xff]*)/.exec(header)![1];
    records.push([
      Buffer.from(id, 'latin1').toString(),
      bases.toUpperCase().replace(/[.-]/g, '').replaceAll('U', 'T').replaceAll('X', 'N'),
    ]);
  }
  return records;
}

const BASES = 'ACGTTGCAacguNNRYACGTACGTTGCATGCAAC';
const FASTA = `>first-of-three-records x\n${BASES}\n${BASES}\n>b\n>c\r\nAC-GT\r\n`;
const FASTQ = `@a x\n${BASES}\n+\n${'@I+#'.repeat(9).slice(2)}\n@b\n\n+\n\n@c\nACG\nT-A\n+c\n@II\n+II\n@d\nAC\n+\nII\n@e\nACGTACGTACGTAC\n+\nIIIIIIIIIII\n@II\n`;

test.each([FASTA, FASTQ])('the scanner agrees with the oracle parser (%#)', async (content) => {
  const [file] = writeTemporaryFiles({ content });
  await fuzzFile(
    file,
    1500,
    () => parseWithScanner(file),
    (result, mutated) =>
      expect(result, JSON.stringify(mutated.toString('latin1'))).toEqual(parseWithOracle(mutated)),
  );
});

test('corrupt gzip is rejected or read unchanged', async () => {
  const [file] = writeTemporaryFiles({ content: gzipSync(FASTQ) });
  await fuzzChecksummedFile(file, 200, () => parseWithScanner(file));
});

test('corrupt tables are rejected or rectangular', async () => {
  const workbook = await writeExcelFile([
    ['id', 'day'],
    ['a', 1],
  ]).toBuffer();
  const [text, zip] = writeTemporaryFiles({ text: 'Title\nid,day,note\na,1,"x, ""y"""\nb,2,\n', workbook });
  for (const [file, iterationCount] of [
    [text, 300],
    [zip, 60],
  ] as const) {
    await fuzzFile(
      file,
      iterationCount,
      () => readTable(file),
      (table) => {
        if (table !== REJECTED) for (const row of table.rows) expect(row).toHaveLength(table.columns.length);
      },
    );
  }
});

const HEADERS = [
  'a;tax=d:Archaea,g:G;',
  'b x\tLineage=Root;rootrank;Archaea;domain',
  'G|c|SH1|reps|k__Fungi;g__G;s__e',
  'D.1.4 Archaea;P;x y',
  'e\tRoot;Archaea;P',
  'f|18S_rRNA|||Eukaryota|S|D|C|O|F|G|S',
];
const DUMP = {
  nodes: '1\t|\t1\t|\tno rank\t|\n2\t|\t1\t|\tdomain\t|\n3\t|\t2\t|\tgenus\t|\n',
  names: '2\t|\tArchaea\t|\t\t|\tscientific name\t|\n3\t|\tG\t|\t\t|\tscientific name\t|\n',
  merged: '4\t|\t3\t|\n',
};

test.each<Record<string, string>>([
  {
    sequences: HEADERS.map((header) => `>${header}\nAC\n`).join(''),
    ranks: '0*Root*-1*0*rootrank\n1*Archaea*0*1*domain\n',
  },
  { sequences: '>a\nAC\n>b\nAC\n', table: 'Feature ID\tTaxon\na\td__Archaea; g__G\nb\td__Archaea; g__\n' },
  { sequences: '>a\nAC\n>b\nAC\n', table: 'Title\nid;family;genus\na;"F";G\nb;F;NA\n' },
  { sequences: '>a.1\nAC\n>kraken:taxid|4|b\nAC\n', map: 'a\t3\n', ...DUMP },
])('a reference that opens has every sequence, each with a taxon (%#)', async (files) => {
  const paths = writeTemporaryFiles(files);
  const openTestReference = () =>
    openReference({ reference: [paths[0]], taxonomy: paths.slice(1) }, createTestContext());
  await openTestReference();
  for (const file of paths) {
    await fuzzFile(file, 100, openTestReference, (reference) => {
      if (reference === REJECTED) return;
      expect(reference.ids).toHaveLength(parseWithOracle(readFileSync(paths[0])).length);
      expect(reference.taxa).not.toContain(0);
    });
  }
});

test('corrupt array files are rejected or read unchanged', async () => {
  const file = join(createTemporaryDirectory(), 'arrays.bin');
  writeArrays(file, {
    taxa: Int32Array.of(1, -2, 3),
    none: new Uint8Array(0),
    weights: Float64Array.of(0.1, 2),
  });
  await fuzzChecksummedFile(file, 1000, () => readArrays(file));
});

test('corrupt classifier and result databases are rejected or read unchanged', async () => {
  const directory = createTemporaryDirectory();
  writeDocuments(
    directory,
    'result',
    { info: { reads: 12 }, evidence: [1, 2] },
    buildTree([
      [
        ['family', 'F'],
        ['genus', 'G'],
      ],
    ]).taxonomy,
  );
  await fuzzChecksummedFile(join(directory, 'result.sqlite'), 600, () =>
    readDocuments(directory, 'result', ({ readRequired, readOptional, readTaxonomy }) => [
      readRequired('info', z.unknown()),
      readOptional('evidence', z.unknown()),
      readTaxonomy(),
    ]),
  );
});

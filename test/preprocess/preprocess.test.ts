import { describe, expect, test } from 'vitest';
import { describePrimers } from '../../worker/contract/data/preprocessing.ts';
import { summarizeReadQc } from '../../worker/contract/data/read-qc.ts';
import { getSequenceText, packSequences } from '../../worker/io/batch.ts';
import { readGeneFilter, writeGeneFilter } from '../../worker/preprocess/gene-filter.ts';
import { createBasicPlan, planPreprocessing } from '../../worker/preprocess/plan.ts';
import { preprocessReads, RecordFlag } from '../../worker/preprocess/preprocessor.ts';
import { KNOWN_PRIMERS } from '../../worker/preprocess/primer-table.ts';
import { copyReads } from '../../worker/preprocess/probe.ts';
import { createReadQc } from '../../worker/preprocess/read-qc.ts';
import { Random } from '../../worker/runtime/random.ts';
import { IUPAC_BASES } from '../../worker/sequence/primers.ts';
import { createInMemoryReference } from '../../worker/taxonomy/reference.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { generateDna, mutate, reverseComplement } from '../support/dna.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

const random = new Random(1);
const ADAPTER = 'AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC';
const [FORWARD, REVERSE] = ['GTGCCAGCAGCCGCGGTAA', 'GGACTACCAGGGTATCTAAT'];
const createInserts = (length: number, count = 40) =>
  Array.from({ length: count }, () => `C${generateDna(random, length - 2)}C`);
const resolveBases = (primer: string) =>
  primer.replace(/./g, (letter) => IUPAC_BASES[letter][random.nextInt(IUPAC_BASES[letter].length)]);

function createReads(
  records: string[][],
  qualities = records.map((mates) => mates.map((dna) => '?'.repeat(dna.length))),
) {
  const pack = (texts) => packSequences(texts.flat().map((text) => Buffer.from(text)));
  return {
    ...pack(records),
    qualities: pack(qualities).bases,
    count: records.length,
    mates: records[0].length,
  };
}

function preprocess(reads, options = {}) {
  const plan = planPreprocessing(reads, options);
  const output = preprocessReads(plan, copyReads(reads), options.geneFilter);
  const listTexts = (bases) =>
    Array.from({ length: reads.count * reads.mates }, (_, i) =>
      getSequenceText({ ...output, bases }, i),
    ).filter(Boolean);
  return { plan, sequences: listTexts(output.bases), qualities: listTexts(output.qualities) };
}

const sequenceMolecule = (molecule: string, length: number) =>
  [molecule, reverseComplement(molecule)].map((strand) =>
    (strand + ADAPTER).padEnd(length, 'G').slice(0, length),
  );
const addPrimers = (insert: string, maxTagLength = 20) =>
  generateDna(random, random.nextInt(maxTagLength)) +
  FORWARD +
  insert +
  reverseComplement(REVERSE) +
  generateDna(random, random.nextInt(maxTagLength));

describe('primers are cut with whatever lies outside them', () => {
  test.each([120, 253, 380])('from pairs in either orientation, with inserts of %i bases', (length) => {
    const inserts = createInserts(length);
    const pairs = inserts.map((insert, i) => {
      const mates = sequenceMolecule(addPrimers(insert), 250);
      return i % 3 ? mates : mates.reverse();
    });
    const { plan, sequences } = preprocess(createReads(pairs));
    expect(describePrimers(plan.primers)).toBe('515F/806R (16S)');
    expect(sequences).toEqual(inserts);
  });

  test('from long reads on either strand, with adapters of 100 bases and an indel in a primer', () => {
    const inserts = createInserts(1200);
    const reads = inserts.map((insert, i) => {
      const molecule = addPrimers(insert, 100).replace(
        FORWARD,
        i % 4 ? FORWARD : FORWARD.replace('AGCAG', 'AGAG'),
      );
      return [i % 2 ? molecule : reverseComplement(molecule)];
    });
    expect(preprocess(createReads(reads)).sequences).toEqual(inserts);
  });

  test('from single reads that end inside the other primer, or after it', () => {
    const inserts = [...createInserts(150), ...createInserts(220, 5)];
    const reads = inserts.map((insert) => [sequenceMolecule(addPrimers(insert, 1), 250)[0]]);
    expect(preprocess(createReads(reads)).sequences).toEqual(inserts);
  });

  test('when the user gives them, with a mismatch at the 3′ end', () => {
    const [primers, inserts] = [createInserts(22, 2), createInserts(200, 3)];
    const reads = inserts.map((insert) => [
      `TT${primers[0].slice(0, -1)}T${insert}${reverseComplement(primers[1])}`,
    ]);
    expect(preprocess(createReads(reads), { primers }).sequences).toEqual(inserts);
  });

  test.each(KNOWN_PRIMERS)(
    '$name is named, unless the gene precedes its site',
    ({ name, sequence, flank }) => {
      const detect = (prefix: string) => {
        const reads = createInserts(120, 20).map((insert) => [resolveBases(prefix + sequence) + insert]);
        return planPreprocessing(createReads(reads)).primers.map((primer) => primer.name);
      };
      // ITS86F is ITS7 and two more bases, so reads of the one cannot be told from the other.
      expect(detect('ACTGATCATC')).toEqual([name === 'ITS86F' ? 'ITS7' : name]);
      if (flank) expect(detect(flank)).not.toContain(name);
    },
  );
});

test('bases outside the gene are cut without a known primer, and a novel gene is left whole', async () => {
  const genes = createInserts(400, 10);
  const { taxonomy, taxa } = buildTree(genes.map((_, i) => [['genus', `G${i}`]]));
  const directory = createTemporaryDirectory();
  await writeGeneFilter(
    createInMemoryReference(
      taxonomy,
      taxa,
      genes.map((gene) => Buffer.from(gene)),
    ),
    undefined,
    directory,
  );
  const geneFilter = readGeneFilter(directory);
  const inserts = genes.flatMap((gene) => Array(4).fill(gene));
  const tagged = inserts.map((insert) => [generateDna(random, 20 + random.nextInt(3)) + insert + 'TTGACATG']);
  const { sequences } = preprocess(createReads(tagged), { geneFilter });
  sequences.forEach((sequence, i) => {
    expect(sequence).toContain(inserts[i]);
    expect(sequence.length).toBeLessThanOrEqual(inserts[i].length + 2);
  });
  const diverged = inserts.map((insert) => [mutate(random, insert, 0.03)]);
  expect(preprocess(createReads(diverged), { geneFilter }).sequences).toEqual(diverged.flat());
});

test('shotgun reads lose adapters and homopolymer tails, and a contig is kept whole', () => {
  const inserts = [...createInserts(90, 4), ...createInserts(200_000, 1), ...createInserts(90, 1)];
  const tails = [
    ADAPTER + 'G'.repeat(26),
    'G'.repeat(60),
    'A'.repeat(20) + ADAPTER,
    '',
    '',
    'CTGTCTCTTATACACATCT',
  ];
  const { plan, sequences } = preprocess(createReads(inserts.map((insert, i) => [insert + tails[i]])));
  expect(plan.primers).toEqual([]);
  expect(sequences).toEqual(inserts);
});

test('mates of any lengths are merged at the shift with the best score', () => {
  const random = new Random(2);
  const findMergedLength = (left: string, right: string) => {
    const overlaps = Array.from({ length: left.length + right.length }, (_, index) => {
      const shift = index - right.length;
      const [start, end] = [Math.max(0, shift), Math.min(left.length, shift + right.length)];
      let score = 0;
      for (let i = start; i < end; i++) score += left[i] === right[i - shift] ? 1 : -2;
      return { shift, score, length: end - start };
    });
    const { shift, score, length } = overlaps.reduce((best, next) => (next.score > best.score ? next : best));
    if (score < 14) return undefined;
    return length < 50 ? left.length + right.length - length : shift + right.length;
  };
  const pairs = Array.from({ length: 400 }, () => {
    const molecule = generateDna(random, 400);
    return [0, 1].map(() =>
      mutate(random, molecule.slice(random.nextInt(150)).slice(0, 10 + random.nextInt(200)), 0.03),
    );
  });
  const reads = createReads(pairs.map(([left, right]) => [left, reverseComplement(right)]));
  const { starts, flags } = preprocessReads(createBasicPlan(reads), reads);
  const untrimmed = [...pairs.keys()].filter((record) => !(flags[record] & ~RecordFlag.merged));
  const lengths = untrimmed.map((record) =>
    flags[record] ? starts[2 * record + 2] - starts[2 * record] : undefined,
  );
  expect(lengths).toEqual(untrimmed.map((record) => findMergedLength(...pairs[record])));
  expect(lengths.filter(Boolean).length).toBeGreaterThan(200);
});

test('merging equals a base-by-base oracle', () => {
  const generateQualities = (length) =>
    Array.from({ length }, () => String.fromCharCode(35 + 13 * random.nextInt(4)));
  const cases = Array.from({ length: 200 }, () => {
    const [insert] = createInserts(100 + random.nextInt(60), 1);
    const shift = insert.length - 100;
    const [left, right] = [insert.slice(0, 100), insert.slice(shift)].map((dna) => mutate(random, dna, 0.03));
    const [leftQualities, rightQualities] = [generateQualities(100), generateQualities(100)];
    const columns = Array.from(insert, (_, i) => {
      if (i < shift) return [left[i], leftQualities[i]];
      if (i >= 100) return [right[i - shift], rightQualities[i - shift]];
      const [a, b] = [leftQualities[i], rightQualities[i - shift]].map(
        (quality) => quality.charCodeAt(0) - 33,
      );
      if (left[i] === right[i - shift]) return [left[i], String.fromCharCode(33 + Math.min(60, a + b))];
      return [a === b ? 'N' : a > b ? left[i] : right[i - shift], String.fromCharCode(33 + Math.abs(a - b))];
    });
    return {
      mates: [left, reverseComplement(right)],
      qualities: [leftQualities.join(''), rightQualities.toReversed().join('')],
      expected: [0, 1].map((field) => columns.map((column) => column[field]).join('')),
    };
  });
  const { sequences, qualities } = preprocess(
    createReads(
      cases.map(({ mates }) => mates),
      cases.map((entry) => entry.qualities),
    ),
  );
  expect(sequences.map((sequence, i) => [sequence, qualities[i]])).toEqual(
    cases.map(({ expected }) => expected),
  );
});

test.each([
  ['hB', 64, 'I#'],
  ['II', 33, 'II'],
  ['~~', 33, '~~'],
  ['h#', 33, 'h#'],
])('qualities %s have the offset %i', (characters, phredOffset, expected) => {
  const { plan, qualities } = preprocess(createReads([createInserts(100, 1)], [[characters.repeat(50)]]));
  expect([plan.phredOffset, qualities[0]]).toEqual([phredOffset, expected.repeat(50)]);
});

test('read QC profiles quality by position, and flags the samples that stand out', () => {
  const reads = createReads(
    createInserts(100, 4).map((insert) => [insert]),
    [...'+5?I'].map((last) => ['I'.repeat(99) + last]),
  );
  const qc = createReadQc(reads, planPreprocessing(reads));
  const [{ lowerQuartiles, means, upperQuartiles }] = qc.qualities;
  expect([means[0], lowerQuartiles[99], means[99], upperQuartiles[99]]).toEqual([40, 10, 25, 30]);
  expect(qc.lengths).toEqual([[100, 4]]);
  const infos = [
    [5000, 35],
    [6000, 36],
    [40, 35],
    [5500, 22],
  ].map(([readCount, meanQuality], i) => ({ sample: `s${i}`, qc, reads: readCount, meanQuality }));
  expect(summarizeReadQc(infos).map(({ flags }) => flags.join())).toEqual([
    '',
    '',
    'few reads (40; median 5,500)',
    'low quality (Q22; median Q35)',
  ]);
});

import { expect, test } from 'vitest';
import { Aligner } from '../../worker/comparison/aligner.ts';
import { traceAlignment } from '../../worker/comparison/traceback.ts';
import { Random } from '../../worker/runtime/random.ts';
import { mutate, generateDna } from '../support/helpers.ts';
import { computeNaiveSmithWaterman } from './oracles.ts';

const DEFAULTS = { match: 5, mismatch: -4, gapOpen: 10, gapExtend: 1 };

/**
 * Generates relatives of one gene with features that defeat banded alignment: long gaps, fragments, repeats
 * and transpositions.
 */
function generateGeneFamily(random: Random, length: number, count: number) {
  const gene = generateDna(random, length);
  return Array.from({ length: count }, () => {
    let dna = mutate(random, gene, 0.3 * random.nextFloat() ** 2);
    for (let edits = random.nextInt(4); edits > 0; edits--) {
      const [offset, span] = [
        random.nextInt(dna.length + 1),
        random.nextInt(random.nextInt(2) ? 6 : 1 + (length >> 1)),
      ];
      const [head, tail] = [dna.slice(0, offset), dna.slice(offset)];
      dna = [
        head + tail.slice(span),
        head + generateDna(random, span) + tail,
        head + 'N'.repeat(span >> 2) + tail.slice(span >> 2),
        head + tail.slice(0, span) + tail,
        tail + head,
        tail,
      ][random.nextInt(6)];
    }
    return dna;
  });
}

function generateScoring(random: Random) {
  const scale = random.nextInt(3) ? 1 : 70;
  const gapExtend = scale * random.nextInt(4);
  return {
    match: scale * (1 + random.nextInt(6)),
    mismatch: -scale * random.nextInt(7),
    gapOpen: gapExtend + scale * random.nextInt(11),
    gapExtend,
  };
}

test('scores equal a plain dynamic program’s, at any scoring and in both lane widths', () => {
  let overflowCount = 0;
  for (let seed = 0; seed < 160; seed++) {
    const random = new Random(seed);
    const scoring = seed % 3 ? generateScoring(random) : DEFAULTS;
    const dna = generateGeneFamily(random, 1 + random.nextInt(seed % 2 ? 40 : 480), 1 + random.nextInt(12));
    const aligner = new Aligner(
      dna.map((text) => Buffer.from(text)),
      scoring,
    );
    const expected = dna.map((target) => computeNaiveSmithWaterman(dna[0], target, scoring));
    expect([...aligner.computeScores(0, [...dna.keys()])], `seed ${seed}`).toEqual(expected);
    // Aligned alone, a pair cannot benefit from the column windows of other lanes.
    expect(
      dna.map((_, target) => aligner.computeScores(0, [target])[0]),
      `seed ${seed}`,
    ).toEqual(expected);
    expect(aligner.computeSelfScore(0)).toBe(expected[0]);
    overflowCount += expected.filter((score) => score > 65535).length;
  }
  expect(overflowCount).toBeGreaterThan(5);
});

test.each([6553, 6554, 14_000])(
  'a sequence of %i bases scores in full against itself and a copy with a gap',
  (length) => {
    const gene = generateDna(new Random(length), length);
    const sequences = [gene, gene.slice(0, 3000) + gene.slice(3020), gene.slice(100, 400)];
    const aligner = new Aligner(
      sequences.map((text) => Buffer.from(text)),
      DEFAULTS,
    );
    expect([...aligner.computeScores(0, [0, 1, 2])]).toEqual([5 * length, 5 * (length - 20) - 29, 1500]);
    expect(aligner.computeScores(2, [0])[0]).toBe(1500);
  },
);

test('a traced alignment reproduces both sequences and sums to the optimal score', () => {
  for (let seed = 0; seed < 150; seed++) {
    const random = new Random(seed);
    const scoring = generateScoring(random);
    const dna = generateGeneFamily(random, 1 + random.nextInt(300), 2);
    const { score, starts, rows } = traceAlignment(Buffer.from(dna[0]), Buffer.from(dna[1]), scoring);
    let sum = 0;
    rows.forEach((row, side) => {
      expect(dna[side].startsWith(row.replaceAll('-', ''), starts[side])).toBe(true);
      for (const [gap] of row.matchAll(/-+/g)) sum -= scoring.gapOpen + (gap.length - 1) * scoring.gapExtend;
    });
    [...rows[0]].forEach((base, column) => {
      if (base !== '-' && rows[1][column] !== '-')
        sum += base === rows[1][column] && base !== 'N' ? scoring.match : scoring.mismatch;
    });
    expect([score, sum], `seed ${seed}`).toEqual(
      Array(2).fill(computeNaiveSmithWaterman(dna[0], dna[1], scoring)),
    );
  }
});

import { expect, test } from 'vitest';
import { CHIMERA, resolveChimeras } from '../../worker/denoise/chimeras.ts';
import type { Variant } from '../../worker/denoise/infer-variants.ts';
import { MATE_SPACER } from '../../worker/denoise/read-filter.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna } from '../support/dna.ts';

const [LENGTH, MATE_LENGTH, SAMPLE_COUNT] = [60, 20, 3];

/** Related sequences: substitutions, deletions and chimeras of earlier ones, some as unmerged mates. */
function generateVariants(random: Random, count: number): Variant[] {
  const sequences = [generateDna(random, LENGTH), generateDna(random, LENGTH)];
  const pickSequence = () => sequences[random.nextInt(sequences.length)];
  while (sequences.length < count) {
    const [first, position] = [pickSequence(), random.nextInt(LENGTH)];
    const ends = [
      generateDna(random, 1) + first.slice(position + 1),
      first.slice(position + 1),
      pickSequence().slice(position),
    ];
    sequences.push(first.slice(0, position) + ends[random.nextInt(ends.length)]);
  }
  const joinMates = (dna: string) => dna.slice(0, MATE_LENGTH) + MATE_SPACER + dna.slice(-MATE_LENGTH);
  return Array.from(new Set(sequences.map((dna) => (random.nextInt(4) ? dna : joinMates(dna)))), (dna) => {
    const scale = 2 ** random.nextInt(9);
    const counts = Array.from({ length: SAMPLE_COUNT }, () => scale * (1 + random.nextInt(3)));
    return {
      bases: new Uint8Array(Buffer.from(dna)),
      exactCount: counts.reduce((a, b) => a + b),
      sampleCounts: new Map(counts.entries()),
    };
  }).sort((a, b) => b.exactCount - a.exactCount);
}

function getPrefixLength(a: Uint8Array, b: Uint8Array): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Compares `variant` with every other. */
function resolveVariant(variant: Variant, index: number, variants: Variant[]): number {
  const { bases } = variant;
  const isJoined = (other: Variant) => other.bases.includes(MATE_SPACER.charCodeAt(0));
  const matches = variants.map((other) => ({
    other,
    coversSpacer: isJoined(variant) && !isJoined(other),
    prefix: getPrefixLength(bases, other.bases),
    suffix: getPrefixLength(bases.toReversed(), other.bases.toReversed()),
  }));
  const merged = matches.findIndex((m) => m.coversSpacer && m.prefix + m.suffix === 2 * MATE_LENGTH);
  if (merged >= 0) return merged;
  for (const match of matches.filter(({ coversSpacer }) => coversSpacer)) {
    if (match.prefix === MATE_LENGTH) match.prefix += MATE_SPACER.length;
    if (match.suffix === MATE_LENGTH) match.suffix += MATE_SPACER.length;
  }
  const getMaxLengths = (members: typeof matches) => [
    Math.max(0, ...members.map(({ prefix }) => prefix)),
    Math.max(0, ...members.map(({ suffix }) => suffix)),
  ];
  const abundant = matches.filter(
    ({ other, prefix, suffix }) =>
      other.exactCount >= 2 * variant.exactCount && prefix + suffix < bases.length,
  );
  const [maxPrefix, maxSuffix] = getMaxLengths(abundant);
  const parents = abundant.filter(
    (m) => Math.max(m.prefix + maxSuffix, m.suffix + maxPrefix) >= bases.length,
  );
  const ratio = parents.some(({ prefix, suffix }) => prefix + suffix === bases.length - 1) ? 8 : 2;
  let flaggedCount = 0;
  for (const [sample, count] of variant.sampleCounts) {
    const [prefix, suffix] = getMaxLengths(
      parents.filter(({ other }) => other.sampleCounts.get(sample)! >= ratio * count),
    );
    if (Math.min(prefix, suffix) >= 8 && prefix + suffix >= bases.length) flaggedCount += count;
  }
  return flaggedCount >= 0.75 * variant.exactCount ? CHIMERA : index;
}

test('the indexed chimera search agrees with a comparison of all pairs', () => {
  const random = new Random(1);
  const outcomes = new Set<string>();
  for (let round = 0; round < 40; round++) {
    const variants = generateVariants(random, 5 * round);
    const expected = variants.map(resolveVariant);
    expect([...resolveChimeras(variants)]).toEqual(expected);
    expected.forEach((target, index) =>
      outcomes.add(target === CHIMERA ? 'chimera' : target === index ? 'kept' : 'merged'),
    );
  }
  expect(outcomes).toEqual(new Set(['chimera', 'kept', 'merged']));
});

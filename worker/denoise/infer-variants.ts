/**
 * Tests the candidates from the most abundant down. One is a variant if it has far more reads than errors of
 * the variants before it would give, in the whole study or in one sample.
 */
import { getSequence } from '../io/batch.ts';
import type { Candidates } from './candidates.ts';
import { createRange } from './differences.ts';
import { estimateErrorRate, scoreExcess, type ErrorModel } from './error-model.ts';
import { VariantIndex } from './variant-index.ts';

/** -ln of the p value that a new variant needs. It allows for the million or so errors that are possible. */
const MIN_VARIANT_SCORE = 20;
/** The same for a known variant to be present in a sample. */
const MIN_PRESENCE_SCORE = 6;
/** A sequence further than this from every variant is not one's error. */
const MAX_ERROR_DISTANCE = 6;
/** Errors cluster in poor reads, so each after the first is this many times as likely as alone. */
const ERROR_CORRELATION = 4;
/** A variant with this many reads is counted even in the samples that have one copy, if most of its reads are such. */
const MIN_DISPERSED_COUNT = 10;
/** Index misassignment puts about this fraction of a variant's reads, at most, into other samples. */
const CROSS_TALK_RATE = 0.01;

/** Keeps logarithms finite for a sequence that has no variant near it. */
const MIN_EXPECTED_ERRORS = 1e-30;

export interface Variant {
  bases: Uint8Array;
  /** Reads with exactly this sequence, in the study. */
  exactCount: number;
  /** The same, by sample in which the variant is present. */
  sampleCounts: Map<number, number>;
}

/** A variant that could have given rise to the candidate, at `rate` reads for each of its own. */
interface Source {
  variant: Variant;
  rate: number;
}

/** The sequence was only tested because it occurred, so its first read is no evidence. */
const scoreAbundance = (count: number, expected: number) =>
  count > expected ? scoreExcess(count, expected) - Math.max(0, -Math.log(expected)) : 0;

function getSampleCounts({ sampleStarts, sampleCounts }: Candidates, candidate: number): Map<number, number> {
  const counts = new Map<number, number>();
  for (let i = sampleStarts[candidate]; i < sampleStarts[candidate + 1]; i += 2)
    counts.set(sampleCounts[i], (counts.get(sampleCounts[i]) ?? 0) + sampleCounts[i + 1]);
  return counts;
}

function getExpectedErrors(sources: Source[], sample?: number): number {
  let expected = MIN_EXPECTED_ERRORS;
  for (const { variant, rate } of sources)
    expected +=
      rate * (sample === undefined ? variant.exactCount : (variant.sampleCounts.get(sample) ?? 0.5));
  return expected;
}

/** Returns the samples in which errors and cross-talk do not explain the variant's reads. */
function selectPresentSamples(
  counts: Map<number, number>,
  total: number,
  sources: Source[],
  sampleCount: number,
) {
  const crossTalk = (CROSS_TALK_RATE * total) / sampleCount;
  const present = [...counts].filter(
    ([sample, count]) =>
      count >= Math.max(2, crossTalk) &&
      scoreExcess(count, getExpectedErrors(sources, sample)) >= MIN_PRESENCE_SCORE,
  );
  // A variant that is spread thinly over many samples is evident only in the study as a whole.
  const presentCount = present.reduce((sum, [, count]) => sum + count, 0);
  return presentCount < total / 2 && total >= MIN_DISPERSED_COUNT ? counts : new Map(present);
}

/** Returns the variants, including chimeras, by descending abundance. */
export function inferVariants(candidates: Candidates, model: ErrorModel, sampleCount: number): Variant[] {
  const { starts, counts, scores } = candidates;
  const index = new VariantIndex();
  const variants: Variant[] = [];
  const query = createRange(candidates.bases);
  for (const candidate of candidates.order) {
    query.start = starts[candidate];
    query.length = starts[candidate + 1] - query.start;
    const sources: Source[] = [];
    index.visitNearest(query, MAX_ERROR_DISTANCE, 1, (variant, distance) => {
      const rate = estimateErrorRate(model, index.aligner, distance, query, index.variants[variant], scores);
      sources.push({ variant: variants[variant], rate: rate * ERROR_CORRELATION ** (distance - 1) });
    });
    const sampleCounts = getSampleCounts(candidates, candidate);
    const isVariant =
      scoreAbundance(counts[candidate], getExpectedErrors(sources)) >= MIN_VARIANT_SCORE ||
      sampleCounts
        .entries()
        .some(
          ([sample, count]) =>
            count > 1 &&
            scoreAbundance(count, getExpectedErrors(sources, sample)) >=
              MIN_VARIANT_SCORE + Math.log(sampleCount),
        );
    if (!isVariant) continue;
    const presentCounts = selectPresentSamples(sampleCounts, counts[candidate], sources, sampleCount);
    if (presentCounts.size === 0) continue;
    const bases = getSequence(candidates, candidate).slice();
    index.addVariant(bases);
    variants.push({
      bases,
      exactCount: counts[candidate],
      sampleCounts: presentCounts,
    });
  }
  return variants;
}

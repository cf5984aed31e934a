/**
 * Error rates, learnt from the study itself. The rate of an error is the number of reads that have it and no
 * other, divided by the number of error-free reads of the same template.
 */
import { getSequence } from '../io/batch.ts';
import { BASE_CODES } from '../sequence/bases.ts';
import { createRange, Edit, type EditAligner, type SequenceRange } from './differences.ts';
import type { UniqueSequences } from './unique-sequences.ts';
import { VariantIndex } from './variant-index.ts';

/** Errors with at least this Phred score were mostly made before sequencing, by PCR. */
export const HIGH_SCORE = 30;
/** An insertion or deletion is classed by the length of its homopolymer, up to this. */
const MAX_RUN_LENGTH = 6;
/** Within this many bases of an end, it has a class of its own, because a primer may have been cut inexactly. */
const END_LENGTH = 2;
/** Classes: 16 substitutions with a high score, 16 with a low score, indels by run length, indels at an end. */
const [LOW_SCORE_CLASSES, INDEL_CLASSES] = [16, 32];
const END_CLASS = INDEL_CLASSES + MAX_RUN_LENGTH;
const CLASS_COUNT = END_CLASS + 1;

const TEMPLATES_PER_SAMPLE = 20;
/** A sequence with this fraction of a template's reads is taken for another variant, and not learnt from. */
const MAX_ERROR_RATIO = 0.04;
const MIN_VARIANT_COUNT = 4;
/** Each class starts from one error in this many opportunities. */
const PRIOR_OPPORTUNITIES = 20_000;
const MIN_END_RATE = 0.01;
/** Sites differ in their rates. The multiplier is the least that leaves this fraction of sites above it. */
const MAX_HOTSPOT_FRACTION = 0.001;
const MULTIPLIERS = [1, 1.5, 2, 3, 4];
/** The margin on that multiplier, and on the error probability that a Phred score states. */
const SAFETY_FACTOR = 2;

export const ERROR_PROBABILITIES = Float64Array.from({ length: 256 }, (_, score) =>
  Math.min(0.75, 10 ** (-score / 10)),
);

export interface ErrorModel {
  /** By class: the mean rate. */
  rates: Float64Array;
  /** Turns a mean rate into one that few sites exceed. */
  multiplier: number;
}

function getRunLength({ bases, start, length }: SequenceRange, offset: number): number {
  let [first, end] = [offset, offset + 1];
  while (first > 0 && bases[start + first - 1] === bases[start + offset]) first--;
  while (end < length && bases[start + end] === bases[start + offset]) end++;
  return Math.min(MAX_RUN_LENGTH, end - first);
}

/** Returns the Phred score of edit `edit`: for a deletion, the lower of its neighbours'. */
export function getEditScore(
  aligner: EditAligner,
  edit: number,
  query: SequenceRange,
  scores: Uint8Array,
): number {
  const offset = aligner.queryOffsets[edit];
  const score = scores[query.start + Math.min(offset, query.length - 1)];
  const isDeletion = aligner.kinds[edit] === Edit.deletion;
  return isDeletion && offset > 0 ? Math.min(score, scores[query.start + offset - 1]) : score;
}

function classifyEdit(
  aligner: EditAligner,
  edit: number,
  query: SequenceRange,
  target: SequenceRange,
  score: number,
): number {
  const kind = aligner.kinds[edit];
  const queryOffset = aligner.queryOffsets[edit];
  const targetOffset = aligner.targetOffsets[edit];
  if (kind === Edit.substitution) {
    const from = BASE_CODES[target.bases[target.start + targetOffset]] & 3;
    const to = BASE_CODES[query.bases[query.start + queryOffset]] & 3;
    return (score < HIGH_SCORE ? LOW_SCORE_CLASSES : 0) + 4 * from + to;
  }
  if (targetOffset <= END_LENGTH || targetOffset >= target.length - END_LENGTH) return END_CLASS;
  const runLength =
    kind === Edit.deletion ? getRunLength(target, targetOffset) : getRunLength(query, queryOffset) - 1;
  return INDEL_CLASSES + Math.max(1, runLength) - 1;
}

/** Returns the rate at which `target` is read as `query`, with the edits that `aligner` holds. */
export function estimateErrorRate(
  { rates, multiplier }: ErrorModel,
  aligner: EditAligner,
  distance: number,
  query: SequenceRange,
  target: SequenceRange,
  scores: Uint8Array,
): number {
  let rate = 1;
  for (let edit = 0; edit < distance; edit++) {
    const score = getEditScore(aligner, edit, query, scores);
    const learntRate = multiplier * rates[classifyEdit(aligner, edit, query, target, score)];
    rate *= Math.min(0.5, Math.max(learntRate, (SAFETY_FACTOR * ERROR_PROBABILITIES[score]) / 3));
  }
  return rate;
}

/** Returns the mean number of errors with a high score in a read of `length` bases. */
export function estimateHighScoreErrors({ rates }: ErrorModel, length: number): number {
  let rateSum = 0;
  for (let from = 0; from < 4; from++)
    for (let to = 0; to < 4; to++) if (to !== from) rateSum += rates[4 * from + to];
  return (length * rateSum) / 4;
}

/** Returns -ln of an upper bound on the Poisson probability of `count` or more; 0 unless it exceeds `mean`. */
export function scoreExcess(count: number, mean: number): number {
  return count > mean ? count * Math.log(count / mean) - count + mean : 0;
}

function addOpportunities(opportunities: Float64Array, template: SequenceRange, readCount: number): void {
  for (let offset = 0; offset < template.length; offset++) {
    const from = BASE_CODES[template.bases[offset]] & 3;
    for (let to = 0; to < 4; to++) {
      opportunities[4 * from + to] += readCount;
      opportunities[LOW_SCORE_CLASSES + 4 * from + to] += readCount;
    }
    if (template.bases[offset] !== template.bases[offset - 1])
      opportunities[INDEL_CLASSES + getRunLength(template, offset) - 1] += readCount;
  }
  opportunities[END_CLASS] += 2 * readCount;
}

/** Learns from the sequences one edit away from each sample's most abundant ones. */
export function learnErrorModel(samples: Iterable<UniqueSequences>): ErrorModel {
  const [errors, opportunities] = [new Float64Array(CLASS_COUNT), new Float64Array(CLASS_COUNT)];
  const repeatedErrors: { errorClass: number; count: number; templateCount: number }[] = [];
  let siteCount = 0;
  for (const uniques of samples) {
    const { counts, scores, starts } = uniques;
    const index = new VariantIndex();
    const query = createRange(uniques.bases);
    const selectQuery = (unique: number) => {
      query.start = starts[unique];
      query.length = starts[unique + 1] - starts[unique];
      return query;
    };
    const templates: number[] = [];
    const abundant = [...counts.keys()].filter((unique) => counts[unique] >= MIN_VARIANT_COUNT);
    for (const unique of abundant.sort((a, b) => counts[b] - counts[a]).slice(0, TEMPLATES_PER_SAMPLE)) {
      let isIsolated = true;
      index.visitNearest(selectQuery(unique), 2, 0, () => (isIsolated = false));
      if (!isIsolated) continue;
      const template = index.variants[index.addVariant(getSequence(uniques, unique))];
      templates.push(unique);
      addOpportunities(opportunities, template, counts[unique]);
      siteCount += 3 * template.length;
    }
    counts.forEach((count, unique) => {
      index.visitNearest(selectQuery(unique), 1, 0, (template, distance) => {
        const templateCount = counts[templates[template]];
        if (distance === 0 || count >= Math.max(MIN_VARIANT_COUNT, MAX_ERROR_RATIO * templateCount)) return;
        const score = getEditScore(index.aligner, 0, query, scores);
        if (score === 0) return;
        const errorClass = classifyEdit(index.aligner, 0, query, index.variants[template], score);
        errors[errorClass] += count;
        if (count > 1 && errorClass < LOW_SCORE_CLASSES)
          repeatedErrors.push({ errorClass, count, templateCount });
      });
    });
  }
  const rates = errors.map((count, i) => (count + 1) / (opportunities[i] + PRIOR_OPPORTUNITIES));
  // A sequence's mean score can be low although many of its reads have a high one.
  for (let i = 0; i < LOW_SCORE_CLASSES; i++) rates[LOW_SCORE_CLASSES + i] += rates[i];
  rates[END_CLASS] = Math.max(MIN_END_RATE, rates[END_CLASS]);
  const countHotspots = (multiplier: number) =>
    repeatedErrors.filter(
      ({ errorClass, count, templateCount }) =>
        scoreExcess(count, multiplier * rates[errorClass] * templateCount) > -Math.log(MAX_HOTSPOT_FRACTION),
    ).length;
  const multiplier = MULTIPLIERS.find((value) => countHotspots(value) <= MAX_HOTSPOT_FRACTION * siteCount);
  return { rates, multiplier: SAFETY_FACTOR * (multiplier ?? MULTIPLIERS.at(-1)!) };
}

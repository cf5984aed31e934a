import { divideOrZero } from '../contract/common/format.ts';
import { VARIANT_RANK } from '../contract/data/variants.ts';
import { hasVariants, resolveRankStudy } from './variants.ts';
import { sum } from '../contract/common/numbers.ts';
import { VERDICTS, type RunComparison, type StudySettings, type Verdict } from '../contract/data/study.ts';
import { truncateAtRank, formatLineage, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { readCalls, type CallBlock, type StoredResult } from '../classifier/stored-result.ts';
import { Reason } from '../contract/data/reason.ts';
import { alignRuns } from './align-runs.ts';
import { describeTaxa } from './row-headings.ts';
import { CallView } from './sample-calls.ts';
import { getSampleCounts, createStudy, type StudySample } from './study.ts';
import { buildExclusionMask } from './taxon-table.ts';

const MAX_CONFLICTS = 200;
/** Replaces the taxon of a read that the selection excludes. */
const EXCLUDED = -1;

type SamplePair = [StudySample, StudySample];

/**
 * Compares two runs on their common samples. `confidence` applies to `first` only; `second` keeps its stored
 * threshold, because the confidence scales of different methods are not comparable. Returns the reason if
 * the runs cannot be compared.
 */
export function compareRuns(
  first: StoredResult[],
  second: StoredResult[],
  settings: StudySettings & { rank: string },
): RunComparison | string {
  const { rank, confidence } = settings;
  const secondBySample = new Map(second.map((result) => [result.info.sample, result]));
  const commonResults = first.filter(({ info }) => secondBySample.has(info.sample));
  if (commonResults.length === 0) return 'The runs have no sample name in common.';
  const sampleNames = commonResults.map(({ info }) => info.sample);
  const bothRuns = createStudy([...commonResults, ...sampleNames.map((name) => secondBySample.get(name)!)]);
  if (rank === VARIANT_RANK && !hasVariants(bothRuns))
    return 'Only one of the runs has sequence variants. Choose another rank.';
  const study = resolveRankStudy(bothRuns, { rank });
  const { taxonomy } = study;
  const pairs = commonResults.map((_, i): SamplePair => [
    study.samples[i],
    study.samples[commonResults.length + i],
  ]);
  const thresholds = [confidence, undefined];

  const runs = thresholds.map((_, run) => pairs.map((pair) => pair[run]));
  const alignment = alignRuns(taxonomy, runs, rank);
  if (typeof alignment === 'string') return alignment;
  const { keys, representatives } = alignment;
  // A taxon that is excluded in either run's lineages is excluded in both.
  const mask = buildExclusionMask(study, settings);
  const excludedKeys = new Set(keys.filter((key, taxon) => key && mask[taxon]));
  const isExcluded = mask.map((excluded, taxon) => excluded || Number(excludedKeys.has(keys[taxon])));

  const uncut = truncateAtRank(taxonomy);
  const countsByRun = runs.map((samples, run) => {
    const pooledCounts = new Float64Array(uncut.length);
    for (const sample of samples) {
      const { direct, unclassified } = getSampleCounts(taxonomy, sample, uncut, thresholds[run], isExcluded);
      direct.forEach((count, taxon) => (pooledCounts[representatives[taxon]] += count));
      pooledCounts[ROOT] += unclassified;
    }
    return pooledCounts;
  });
  const [firstReadCount, secondReadCount] = countsByRun.map(sum);
  const getFractionDifference = (taxon: number) =>
    Math.abs(
      divideOrZero(countsByRun[0][taxon], firstReadCount) -
        divideOrZero(countsByRun[1][taxon], secondReadCount),
    );
  const taxa = [...uncut.keys()]
    .filter((taxon) => countsByRun[0][taxon] || countsByRun[1][taxon])
    .sort((a, b) => getFractionDifference(b) - getFractionDifference(a));

  const sameInputPairs = pairs.filter(hasSameInputFiles);
  const jointCounts = new Map<number, number>();
  const cut = representatives.map((representative, taxon) => (isExcluded[taxon] ? EXCLUDED : representative));
  for (const pair of sameInputPairs) {
    const calls = pair.map((sample, run) => readStudyCalls(sample, cut, thresholds[run]));
    accumulateJointCounts(calls[0], calls[1], cut.length, jointCounts);
  }
  const matchedNames = new Set(sampleNames);
  return {
    rank,
    samples: sampleNames,
    unmatched: [...first, ...second].map(({ info }) => info.sample).filter((name) => !matchedNames.has(name)),
    reads: [firstReadCount, secondReadCount],
    taxa: describeTaxa(taxonomy, taxa, rank).map((row, index) => ({
      ...row,
      reads: [countsByRun[0][taxa[index]], countsByRun[1][taxa[index]]],
    })),
    byRead: { samples: sameInputPairs.length, ...summarizeAgreement(taxonomy, keys, jointCounts) },
  };
}

function hasSameInputFiles(pair: SamplePair): boolean {
  const [first, second] = pair.map(
    ({ result: { info } }) =>
      info.lanes &&
      JSON.stringify([info.records, info.lanes.flat().map(({ bytes, crc32 }) => [bytes, crc32])]),
  );
  return first !== undefined && first === second;
}

type StudyCalls = Generator<{ taxa: Int32Array; sizes?: Uint32Array }>;

/** Yields a sample's calls as taxon indices of the study, truncated by `cut`. */
function* readStudyCalls(sample: StudySample, cut: Int32Array, confidence?: number): StudyCalls {
  const view = new CallView(sample, { confidence });
  for (const block of readCalls<CallBlock>(sample.result.directory, [
    'taxa',
    'confidence',
    'sizes',
    'reasons',
  ])) {
    const taxa = new Int32Array(block.taxa.length);
    for (let record = 0; record < taxa.length; record++)
      taxa[record] =
        block.reasons[record] === Reason.host
          ? EXCLUDED
          : cut[sample.studyTaxonIndices[view.getTaxon(block, record)]];
    yield { taxa, sizes: block.sizes };
  }
}

/**
 * Adds read counts to `jointCounts` at key `firstTaxon * taxonCount + secondTaxon`. Block boundaries may
 * differ between the two runs.
 */
function accumulateJointCounts(
  first: StudyCalls,
  second: StudyCalls,
  taxonCount: number,
  jointCounts: Map<number, number>,
): void {
  let otherTaxa: Int32Array = new Int32Array(0);
  let otherIndex = 0;
  try {
    for (const { taxa, sizes } of first) {
      for (let record = 0; record < taxa.length; record++) {
        while (otherIndex === otherTaxa.length) [otherTaxa, otherIndex] = [second.next().value.taxa, 0];
        const otherTaxon = otherTaxa[otherIndex++];
        if (taxa[record] === EXCLUDED || otherTaxon === EXCLUDED) continue;
        const key = taxa[record] * taxonCount + otherTaxon;
        jointCounts.set(key, (jointCounts.get(key) ?? 0) + (sizes ? sizes[record] : 1));
      }
    }
  } finally {
    second.return(undefined);
  }
}

function classifyAgreement(firstKey: string, secondKey: string): Verdict {
  if (firstKey === secondKey) return firstKey ? 'same' : 'neither';
  if (firstKey.startsWith(secondKey)) return 'first-deeper';
  return secondKey.startsWith(firstKey) ? 'second-deeper' : 'conflict';
}

function summarizeAgreement(
  taxonomy: Taxonomy,
  keys: string[],
  jointCounts: Map<number, number>,
): Omit<RunComparison['byRead'], 'samples'> {
  const taxonCount = taxonomy.parents.length;
  const verdicts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  const conflicts: RunComparison['byRead']['conflicts'] = [];
  for (const [key, reads] of [...jointCounts].sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
    const [first, second] = [Math.floor(key / taxonCount), key % taxonCount];
    const verdict = classifyAgreement(keys[first], keys[second]);
    verdicts[verdict] += reads;
    if (verdict !== 'conflict' || !reads || conflicts.length === MAX_CONFLICTS) continue;
    conflicts.push({ lineages: [formatLineage(taxonomy, first), formatLineage(taxonomy, second)], reads });
  }
  return { verdicts, conflicts };
}

import type { Calls } from '../../classifier/calls.ts';
import type {
  LengthBand,
  ConfusedTaxa,
  RankRecord,
  ReportCard,
  SuspectedMislabel,
} from '../../contract/data/report-card.ts';
import { PERCENT_BIN_COUNT } from '../../contract/data/result.ts';
import {
  getAncestorsAtRank,
  isInClade,
  findLowestCommonAncestor,
  getTaxonPath,
  ROOT,
  type Taxonomy,
} from '../../contract/data/taxonomy.ts';
import { createCalibrator, type Calibration, type Evidence } from './calibration.ts';
import {
  createLabelDepthFilter,
  findSingletonRanks,
  type SequenceLabels,
  type ReadOrigin,
} from './calibration-reads.ts';

const BANDS = [
  { title: 'under 125 bases', lengthLimit: 125 },
  { title: '125 to 199 bases', lengthLimit: 200 },
  { title: '200 to 349 bases', lengthLimit: 350 },
  { title: '350 to 999 bases', lengthLimit: 1000 },
  { title: '1,000 bases or more', lengthLimit: Infinity },
];
const MIN_BAND_READS = 200;

/**
 * Two taxa are reported as confused when at least `minFraction` and `minReadCount` of one's reads are
 * assigned to the other.
 */
const CONFUSION_LIMITS = { minFraction: 0.3, minReadCount: 3, minReadLength: 200 };
const MISLABEL_MIN_PERCENT = 90;
const MAX_LIST_LENGTH = 500;

/** A calibration read with its prediction and confidence. */
interface ScoredRead extends ReadOrigin {
  trueTaxon: number;
  prediction: number;
  /** The offset of its confidence at depth 1. */
  confidenceOffset: number;
  /** The read has distance 0 to the predicted taxon. */
  isExactMatch: boolean;
}

const getLineageNames = (taxonomy: Taxonomy, taxon: number) =>
  getTaxonPath(taxonomy, taxon).map((ancestor) => taxonomy.names[ancestor]);

function buildRankRecord(
  taxonomy: Taxonomy,
  rank: string,
  scoredReads: ScoredRead[],
  confidence: Calls['confidence'],
): RankRecord {
  const ancestors = getAncestorsAtRank(taxonomy, rank);
  const [classifiedCounts, correctCounts, classifiedNovelCounts] = [0, 1, 2].map(() =>
    new Array<number>(PERCENT_BIN_COUNT).fill(0),
  );
  let known = 0;
  for (const scoredRead of scoredReads) {
    const isKnown = ancestors[scoredRead.knownTaxon] !== ROOT;
    const prediction = ancestors[scoredRead.prediction];
    known += Number(isKnown);
    if (prediction === ROOT) continue;
    const percent = confidence[scoredRead.confidenceOffset + taxonomy.depths[prediction] - 1];
    classifiedCounts[percent]++;
    if (!isKnown) classifiedNovelCounts[percent]++;
    else if (prediction === ancestors[scoredRead.trueTaxon]) correctCounts[percent]++;
  }
  for (const counts of [classifiedCounts, correctCounts, classifiedNovelCounts])
    for (let percent = PERCENT_BIN_COUNT - 2; percent >= 0; percent--) counts[percent] += counts[percent + 1];
  return {
    rank,
    known,
    novel: scoredReads.length - known,
    classifiedCounts,
    correctCounts,
    classifiedNovelCounts,
  };
}

function buildLengthBands(
  labelled: SequenceLabels,
  scoredReads: ScoredRead[],
  confidence: Calls['confidence'],
): LengthBand[] {
  const { taxonomy } = labelled;
  const isLabelledAt = createLabelDepthFilter(labelled);
  // At a singleton rank, held-out reads alone would leave almost no read that can be correct.
  const singletonRanks = findSingletonRanks(labelled);
  const grouped = Map.groupBy(scoredReads, ({ readLength }) =>
    BANDS.find(({ lengthLimit }) => readLength < lengthLimit),
  );
  return BANDS.flatMap((band) => {
    const bandReads = grouped.get(band) ?? [];
    if (bandReads.length < Math.min(MIN_BAND_READS, scoredReads.length / BANDS.length)) return [];
    const ranks = taxonomy.rankOrder.map((rank, rankIndex) =>
      buildRankRecord(
        taxonomy,
        rank,
        bandReads.filter(
          ({ kind, source }) =>
            isLabelledAt(source, rankIndex) && (kind === 'held-out' || singletonRanks.includes(rank)),
        ),
        confidence,
      ),
    );
    return {
      title: band.title,
      reads: bandReads.length,
      ranks: ranks.filter(({ known, novel }) => known + novel),
    };
  });
}

/**
 * Reads of a held-out taxon are necessarily assigned to another taxon, so they count only when they match it
 * exactly.
 */
function findConfusedTaxa(taxonomy: Taxonomy, scoredReads: ScoredRead[]): ConfusedTaxa[] {
  const longReads = scoredReads.filter(({ readLength }) => readLength >= CONFUSION_LIMITS.minReadLength);
  const pairs: ConfusedTaxa[] = [];
  for (const [trueTaxon, taxonReads] of Map.groupBy(
    longReads.length ? longReads : scoredReads,
    ({ trueTaxon }) => trueTaxon,
  )) {
    const misclassified = taxonReads.filter(
      ({ prediction, knownTaxon, isExactMatch }) =>
        (knownTaxon === trueTaxon || isExactMatch) &&
        !isInClade(taxonomy, trueTaxon, prediction) &&
        !isInClade(taxonomy, prediction, trueTaxon),
    );
    for (const [prediction, { length: reads }] of Map.groupBy(
      misclassified,
      ({ prediction }) => prediction,
    )) {
      const fraction = reads / taxonReads.length;
      if (fraction < CONFUSION_LIMITS.minFraction || reads < CONFUSION_LIMITS.minReadCount) continue;
      const [lineage, takenFor] = [trueTaxon, prediction].map((taxon) => getLineageNames(taxonomy, taxon));
      pairs.push({ rank: taxonomy.ranks[trueTaxon], lineage, takenFor, fraction, reads });
    }
  }
  return pairs.sort((a, b) => b.reads * b.fraction - a.reads * a.fraction).slice(0, MAX_LIST_LENGTH);
}

/** A label is suspect only if its taxon has other sequences that the read could have matched. */
function findSuspectedMislabels(
  taxonomy: Taxonomy,
  ids: string[],
  checks: ScoredRead[],
  allConfidence: Calls['confidence'],
): SuspectedMislabel[] {
  const mislabels = checks.flatMap(({ source, trueTaxon, prediction, knownTaxon, confidenceOffset }) => {
    const confidence = allConfidence.subarray(confidenceOffset, confidenceOffset + taxonomy.height);
    const agreementDepth = taxonomy.depths[findLowestCommonAncestor(taxonomy, trueTaxon, prediction)];
    if (
      agreementDepth >= taxonomy.depths[knownTaxon] ||
      !(confidence[agreementDepth] >= MISLABEL_MIN_PERCENT)
    )
      return [];
    const placed = getLineageNames(taxonomy, prediction).filter(
      (_, depthIndex) => confidence[depthIndex] >= MISLABEL_MIN_PERCENT,
    );
    const rank = taxonomy.ranks[getTaxonPath(taxonomy, trueTaxon)[agreementDepth]];
    return {
      id: ids[source],
      rank,
      labelled: getLineageNames(taxonomy, trueTaxon),
      placed,
      confidence: confidence[agreementDepth] / 100,
    };
  });
  const getRankIndex = ({ rank }: SuspectedMislabel) => taxonomy.rankOrder.indexOf(rank);
  return mislabels
    .sort((a, b) => getRankIndex(a) - getRankIndex(b) || b.confidence - a.confidence)
    .slice(0, MAX_LIST_LENGTH);
}

export function buildReportCard(
  labelled: SequenceLabels,
  calibrationReads: ReadOrigin[],
  evidence: Evidence,
  calibration: Calibration,
  threshold: number,
): ReportCard {
  const { taxonomy, taxa, ids } = labelled;
  const { height, depths } = taxonomy;
  const confidence = new Uint8Array(calibrationReads.length * height);
  createCalibrator(calibration, taxonomy)(evidence, confidence);
  const scoredReads = calibrationReads.map(({ readLength, source, knownTaxon, kind }, record): ScoredRead => {
    const prediction = evidence.taxa[record];
    const end = record * height + depths[prediction];
    const isExactMatch = prediction !== ROOT && evidence.features[(end - 1) * evidence.width] === 0;
    return {
      readLength,
      source,
      knownTaxon,
      kind,
      trueTaxon: taxa[source],
      prediction,
      confidenceOffset: record * height,
      isExactMatch,
    };
  });
  const reads = scoredReads.filter(({ kind }) => kind !== 'check');
  const checks = scoredReads.filter(({ kind }) => kind === 'check');
  return {
    threshold,
    bands: buildLengthBands(labelled, reads, confidence),
    confusedTaxa: findConfusedTaxa(taxonomy, reads),
    suspectedMislabels: findSuspectedMislabels(taxonomy, ids, checks, confidence),
    checked: checks.length,
    sequences: taxa.length,
  };
}

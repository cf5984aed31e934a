/** The rows that the BIOM table and the QIIME 2 taxonomy share. */
import type { ExportSettings } from '../contract/jobs/export.ts';
import { InputError } from '../contract/common/failure.ts';
import { truncateAtRank, getTaxonPath, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { getRecordId } from '../io/batch.ts';
import { readCalls } from '../classifier/stored-result.ts';
import { readVariants } from '../classifier/stored-variants.ts';
import { VARIANT_RANK } from '../contract/data/variants.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';
import { CallView, requireClassifiedInfo } from '../study/sample-calls.ts';
import { getSampleCounts, type Study } from '../study/study.ts';
import { buildExclusionMask } from '../study/taxon-table.ts';
import { toSingleLine } from '../io/delimited.ts';
import { getRankLetter } from '../taxonomy/standard-ranks.ts';

/** The table is held in memory, and no tool that reads one expects raw reads as its rows. */
const MAX_SEQUENCES = 1_000_000;

/** Memory of one entry of `Feature.counts`, and of a feature without them. */
const [CELL_BYTES, FEATURE_BYTES] = [80, 300];

export interface Feature {
  id: string;
  /** Index in the study's taxonomy; the root if unassigned. */
  taxon: number;
  /** From 0 to 1. Defined only for sequence features. */
  confidence?: number;
  counts: [sample: number, reads: number][];
}

function addCount({ counts }: Feature, column: number, readCount: number): void {
  assertMemoryAvailable(CELL_BYTES + (counts.length ? 0 : FEATURE_BYTES), 'The table of counts');
  counts.push([column, readCount]);
}

export function buildFeatures(study: Study, settings: ExportSettings): Feature[] {
  const wantsVariants = settings.features
    ? settings.features === 'sequences'
    : !settings.rank || settings.rank === VARIANT_RANK;
  if (wantsVariants && study.samples.every(({ result }) => result.info.qc?.steps))
    return buildVariantFeatures(study, settings);
  const infos = study.samples.map(({ result }) => result.info);
  const sourceChecksums = new Set(infos.map(({ lanes }) => lanes?.[0][0].crc32));
  const isDereplicated =
    sourceChecksums.size === 1 && infos.some((info) => !info.imported && info.records !== info.reads);
  const featureKind =
    settings.features ?? (isDereplicated || settings.rank === VARIANT_RANK ? 'sequences' : 'taxa');
  const isExcluded = buildExclusionMask(study, settings);
  return featureKind === 'taxa'
    ? buildTaxonFeatures(study, settings, isExcluded)
    : buildSequenceFeatures(study, settings).filter(({ taxon }) => !isExcluded[taxon]);
}

function buildTaxonFeatures(
  { taxonomy, samples }: Study,
  { rank, confidence }: ExportSettings,
  isExcluded: Uint8Array,
): Feature[] {
  const ancestorAtRank = truncateAtRank(taxonomy, rank);
  const features = Array.from(taxonomy.taxids, (taxid, taxon): Feature => ({
    id: String(taxon === ROOT ? 0 : taxid),
    taxon,
    counts: [],
  }));
  samples.forEach((sample, column) => {
    const { direct, unclassified } = getSampleCounts(
      taxonomy,
      sample,
      ancestorAtRank,
      confidence,
      isExcluded,
    );
    direct[ROOT] = unclassified;
    direct.forEach((readCount, taxon) => readCount && addCount(features[taxon], column, readCount));
  });
  const presentFeatures = features.filter(({ counts }) => counts.length);
  // Neither format may be empty.
  return presentFeatures.length ? presentFeatures : [features[ROOT]];
}

/** Reads that denoising removed belong to no variant, and are left out. */
function buildVariantFeatures(study: Study, settings: ExportSettings): Feature[] {
  const isExcluded = buildExclusionMask(study, settings);
  const features = new Map<string, Feature>();
  study.samples.forEach((sample, column) => {
    const view = new CallView(sample, settings);
    const variants = readVariants(sample.result.directory);
    const calls = { ...variants, variants: variants.taxa.map((_, variant) => variant) };
    variants.readCounts.forEach((readCount, variant) => {
      const [id, calledTaxon] = [getRecordId(variants, variant), view.getTaxon(calls, variant)];
      const taxon = sample.studyTaxonIndices[calledTaxon];
      const confidence = view.getRankValue(variants.confidence, variant, calledTaxon) / 100;
      if (!isExcluded[taxon])
        addCount(features.getOrInsert(id, { id, taxon, confidence, counts: [] }), column, readCount);
    });
  });
  return [...features.values()];
}

function buildSequenceFeatures({ samples }: Study, settings: ExportSettings): Feature[] {
  const createFeatureError = (cause: string) => new InputError(`${cause} Use --features taxa.`);
  const features = new Map<string, Feature>();
  samples.forEach((sample, column) => {
    requireClassifiedInfo(sample);
    const view = new CallView(sample, settings);
    for (const block of readCalls(sample.result.directory)) {
      for (let record = 0; record < block.taxa.length; record++) {
        const readCount = block.sizes?.[record] ?? 1;
        if (!readCount) continue;
        const [id, calledTaxon] = [getRecordId(block, record), view.getTaxon(block, record)];
        const taxon = sample.studyTaxonIndices[calledTaxon];
        const confidence = view.getRankValue(block.confidence, record, calledTaxon) / 100;
        const feature = features.get(id) ?? { id, taxon, confidence, counts: [] };
        if (feature.taxon !== taxon || feature.counts.at(-1)?.[0] === column) {
          throw createFeatureError(`Duplicate sequence id "${id}".`);
        }
        addCount(features.getOrInsert(id, feature), column, readCount);
      }
      if (features.size > MAX_SEQUENCES)
        throw createFeatureError('The table would have over 1,000,000 sequences.');
    }
  });
  return [...features.values()];
}

/** The letters that phyloseq or MetaPhlAn read as a standard rank, or as a strain, are not among these. */
const UNRESERVED_PREFIX_LETTERS = 'xyzuvwabehijlmnqr';

/**
 * Returns each rank's prefix, such as `p__`. A non-standard rank gets an unreserved letter, from its name if
 * possible. `domainLetter` is the domain's in a taxonomy without kingdoms.
 */
function assignRankPrefixes(ranks: string[], domainLetter: string): string[] {
  const hasKingdoms = ranks.some((rank) => getRankLetter(rank) === 'K');
  const unusedLetters = new Set(UNRESERVED_PREFIX_LETTERS);
  return ranks.map((rank) => {
    const standardLetter = getRankLetter(rank)?.toLowerCase();
    if (standardLetter) return `${standardLetter === 'd' && !hasKingdoms ? domainLetter : standardLetter}__`;
    const letter = [...rank.toLowerCase(), ...unusedLetters].find((candidate) =>
      unusedLetters.has(candidate),
    );
    unusedLetters.delete(letter ?? '');
    return `${letter ?? 'x'}__`;
  });
}

/** Returns a formatter of lineages as `p__Name` per rank, with a bare prefix for each missing rank. */
export function createLineageFormatter(taxonomy: Taxonomy, rank: string | undefined, domainLetter: string) {
  const { rankOrder, ranks, names, ncbi } = taxonomy;
  const includedRanks = rank ? rankOrder.slice(0, rankOrder.indexOf(rank) + 1) : rankOrder;
  const levels = includedRanks.filter((level) => level !== VARIANT_RANK && (!ncbi || getRankLetter(level)));
  const prefixes = assignRankPrefixes(levels, domainLetter);
  return (taxon: number): string[] => {
    const nameByRank = new Map(
      getTaxonPath(taxonomy, taxon).map((ancestor) => [ranks[ancestor], names[ancestor]]),
    );
    return levels.map(
      (level, levelIndex) =>
        prefixes[levelIndex] + toSingleLine(nameByRank.get(level) ?? '').replace(/[;"]/g, ''),
    );
  };
}

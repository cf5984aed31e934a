import { divideOrZero, formatPercent } from '../contract/common/format.ts';
import { compareNatural } from '../contract/common/names.ts';
import { getSampleGroups, NO_METADATA, type Metadata } from '../contract/data/metadata.ts';
import { toMinPercent, getCumulativeCount } from '../contract/data/result.ts';
import {
  describeDenominator,
  type StudySettings,
  type TableRow,
  type TaxonTable,
} from '../contract/data/study.ts';
import { truncateAtRank, ROOT } from '../contract/data/taxonomy.ts';
import { countRemovedReads } from '../contract/data/variants.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';
import { findExcludedClades, toCladeMask } from './exclusions.ts';
import { flagRows, toCellCounts } from './profiles.ts';
import { describeTaxa, type RowHeadings } from './row-headings.ts';
import { findMetadataColumn } from './select-samples.ts';
import { countHostReads, getSampleByName, resolveThreshold, type Study, type StudySample } from './study.ts';

/**
 * Contaminant criteria. Reagent DNA is enriched in a negative control relative to real samples, whereas
 * cross-contamination keeps the samples' proportions. Fewer than `minReads` reads are insufficient evidence.
 */
export const CONTAMINANT_CRITERIA = { enrichment: 2, minReads: 3 };

const ROW_KINDS: TableRow['kind'][] = ['taxon', 'unresolved', 'unclassified', 'excluded'];
const DENOMINATOR_KIND_COUNTS = { all: 3, classified: 2, rank: 1 };

/** Reads that a stage removed are stored as unclassified, and get rows of their own. */
const REMOVED_ROWS = [
  { label: 'Host (removed)', name: 'host reads', countReads: countHostReads },
  {
    label: 'Removed by denoising',
    name: 'removed reads',
    countReads: ({ result }: StudySample) => countRemovedReads(result.info),
  },
];

type CountedRow = RowHeadings & Pick<TableRow, 'counts' | 'pooled' | 'flag'>;

const resolveRank = ({ taxonomy }: Study, { rank }: StudySettings) =>
  rank ?? taxonomy.rankOrder.at(-1) ?? 'any rank';

export function buildTaxonTable(study: Study, settings: StudySettings, metadata = NO_METADATA): TaxonTable {
  const rank = resolveRank(study, settings);
  const isCells = settings.abundance === 'cells';
  const countedSamples = isCells
    ? study.samples.map((sample) => toCellCounts(study.taxonomy, sample))
    : study.samples;
  const { groupBy, samples } = groupSamples({ ...study, samples: countedSamples }, settings, metadata);
  const { countedRows, excludedNames } = countRows({ ...study, samples }, settings);
  const isInDenominator = (row: CountedRow) =>
    ROW_KINDS.indexOf(row.kind) < DENOMINATOR_KIND_COUNTS[settings.denominator];
  const totals = computeColumnSums(countedRows.filter(isInDenominator), samples.length);
  const columns = [...samples.keys()];
  const controls = columns.filter((column) => samples[column].control);
  const nonControlColumns = columns.filter((column) => !samples[column].control);
  // Only the contaminant test needs these. They include excluded reads: without its host reads, a sample of
  // low biomass would resemble the blank.
  const classifiedTotals = computeColumnSums(
    controls.length ? countedRows.filter((row) => row.kind !== 'unclassified') : [],
    samples.length,
  );
  const [getMeanFraction, getMeanClassifiedFraction] = [totals, classifiedTotals].map((denominators) =>
    createMeanFractionFunction(nonControlColumns, denominators),
  );
  const classifiedInControls = sumColumns(controls, classifiedTotals);

  const rows = countedRows.map((row) => {
    const controlReads = sumColumns(controls, row.counts);
    const contaminant =
      row.kind === 'taxon' &&
      controlReads >= CONTAMINANT_CRITERIA.minReads &&
      controlReads / classifiedInControls >=
        CONTAMINANT_CRITERIA.enrichment * getMeanClassifiedFraction(row.counts);
    const isCounted = isInDenominator(row);
    return Object.assign(row, {
      isInDenominator: isCounted,
      meanFraction: isCounted ? getMeanFraction(row.counts) : 0,
      controlReads,
      contaminant,
    });
  });
  rows.sort(
    (a, b) => ROW_KINDS.indexOf(a.kind) - ROW_KINDS.indexOf(b.kind) || b.meanFraction - a.meanFraction,
  );
  return {
    rank,
    denominator: describeDenominator(settings.denominator, rank, excludedNames, isCells),
    isCells,
    groupBy,
    samples: samples.map(({ name, group, control, result }, column) => ({
      name,
      group,
      control,
      reads: result.info.reads,
      total: totals[column],
    })),
    rows,
  };
}

const sumColumns = (columns: number[], counts: Float64Array) =>
  columns.reduce((sum, column) => sum + counts[column], 0);

/**
 * Returns a function for the mean relative abundance over `columns`. Samples with a zero denominator are
 * skipped.
 */
function createMeanFractionFunction(columns: number[], denominators: Float64Array) {
  const nonEmptyColumns = columns.filter((column) => denominators[column] > 0);
  return (counts: Float64Array) => {
    let fractionSum = 0;
    for (const column of nonEmptyColumns) fractionSum += counts[column] / denominators[column];
    return divideOrZero(fractionSum, nonEmptyColumns.length);
  };
}

export function computeColumnSums(rows: Pick<TableRow, 'counts'>[], columnCount: number): Float64Array {
  const sums = new Float64Array(columnCount);
  for (const { counts } of rows)
    for (let column = 0; column < columnCount; column++) sums[column] += counts[column];
  return sums;
}

/** Assigns each sample its group and sorts the samples by group. */
function groupSamples(study: Study, { controls, groupBy }: StudySettings, metadata: Metadata) {
  const { columns } = metadata;
  const controlSamples = new Set(controls.map((name) => getSampleByName(study, name)));
  const column = groupBy === undefined ? -1 : findMetadataColumn(metadata, groupBy);
  const groups = getSampleGroups(metadata, column);
  const samples = study.samples.map((sample) => ({
    ...sample,
    group: groups.get(sample.name),
    control: controlSamples.has(sample),
  }));
  samples.sort(
    (a, b) =>
      +a.control - +b.control || +!a.group - +!b.group || compareNatural(a.group ?? '', b.group ?? ''),
  );
  return { groupBy: columns[column] as string | undefined, samples };
}

/**
 * Samples list taxa in similar order, so processing them in slices keeps the destination rows in the CPU
 * cache.
 */
const SLICE_COUNT = 64;

/** Returns the counts by taxon, for the taxa that have reads. `cut` maps each taxon to its row's taxon. */
function countReads(
  { taxonomy, samples }: Study,
  cut: Int32Array,
  confidence?: number,
): Map<number, Float64Array> {
  const counts = new Array<Float64Array | undefined>(cut.length).fill(undefined);
  const allocateRow = () => {
    assertMemoryAvailable(Float64Array.BYTES_PER_ELEMENT * samples.length, 'The table of counts');
    return new Float64Array(samples.length);
  };
  const getOrCreateRow = (taxon: number) => (counts[taxon] ??= allocateRow());
  getOrCreateRow(ROOT).set(samples.map(({ result }) => result.info.reads));
  const thresholdPercents = samples.map((sample) => toMinPercent(resolveThreshold(sample, confidence)));
  for (let slice = 0; slice < SLICE_COUNT; slice++) {
    samples.forEach(({ histogram }, column) => {
      const [from, to] = [slice, slice + 1].map((end) =>
        Math.floor((histogram.taxa.length * end) / SLICE_COUNT),
      );
      // Move the taxon's clade count from its parent's row to its own row.
      for (let row = from; row < to; row++) {
        const taxon = histogram.taxa[row];
        const reads =
          cut[taxon] === taxon ? getCumulativeCount(histogram, row, thresholdPercents[column]) : 0;
        if (reads === 0) continue;
        getOrCreateRow(taxon)[column] += reads;
        getOrCreateRow(cut[taxonomy.parents[taxon]])[column] -= reads;
      }
    });
  }

  const hasReads = (taxon: number) => taxon === ROOT || counts[taxon]?.some((reads) => reads > 0);
  return new Map(
    counts
      .keys()
      .filter(hasReads)
      .map((taxon) => [taxon, counts[taxon]!]),
  );
}

/** Counts the study at its rank, and finds the rows that the settings exclude. */
function applyExclusions(study: Study, settings: StudySettings) {
  const { taxonomy, samples } = study;
  const clades = findExcludedClades(study, settings);
  const cut = truncateAtRank(taxonomy, resolveRank(study, settings));
  // An excluded clade has its own row even below the rank; otherwise it would inflate its ancestor.
  for (const { taxon } of clades) cut.fill(taxon, taxon, taxonomy.ends[taxon]);
  const countsByTaxon = countReads(study, cut, settings.confidence);
  const isExcluded = toCladeMask(taxonomy, clades);
  const columns = [...samples.keys()].filter((column) => !settings.controls.includes(samples[column].name));
  const isRare = (taxon: number, counts: Float64Array) =>
    taxon !== ROOT &&
    !isExcluded[taxon] &&
    columns.filter((column) => counts[column]).length / columns.length < settings.minPrevalence;
  const rareTaxa = new Set(
    settings.minPrevalence
      ? countsByTaxon.keys().filter((taxon) => isRare(taxon, countsByTaxon.get(taxon)!))
      : [],
  );
  cut.forEach((rowTaxon, taxon) => (isExcluded[taxon] ||= Number(rareTaxa.has(rowTaxon))));
  return { countsByTaxon, clades, rareTaxa, isExcluded, cut };
}

/** Returns 1 for each taxon whose directly assigned reads are in an excluded row of the table. */
export function buildExclusionMask(study: Study, settings: StudySettings): Uint8Array {
  return settings.minPrevalence
    ? applyExclusions(study, settings).isExcluded
    : toCladeMask(study.taxonomy, findExcludedClades(study, settings));
}

function countRows(study: Study, settings: StudySettings) {
  const { taxonomy, samples } = study;
  const { countsByTaxon, clades, rareTaxa, cut } = applyExclusions(study, settings);
  const reasons = new Map(clades.map(({ taxon, reason }) => [taxon, reason]));
  const taxa = [...countsByTaxon.keys()].filter((taxon) => !rareTaxa.has(taxon));
  const excludedNames = new Set<string>();
  const countedRows = describeTaxa(taxonomy, taxa, resolveRank(study, settings)).map(
    (row, index): CountedRow => {
      const taxon = taxa[index];
      if (reasons.has(taxon)) {
        Object.assign(row, { kind: 'excluded', label: `${taxonomy.names[taxon]} (${reasons.get(taxon)})` });
        excludedNames.add(taxonomy.names[taxon]);
      }
      return Object.assign(row, { counts: countsByTaxon.get(taxon)! });
    },
  );
  const rowsByTaxon = new Map(taxa.map((taxon, index) => [taxon, countedRows[index]]));
  flagRows(study, (taxon) => rowsByTaxon.get(cut[taxon]));
  for (const { label, name, countReads } of REMOVED_ROWS) {
    const counts = Float64Array.from(samples, countReads);
    if (!counts.some(Boolean)) continue;
    counts.forEach((count, column) => (countsByTaxon.get(ROOT)![column] -= count));
    countedRows.push({ kind: 'excluded', label, rank: '', lineage: '', counts });
    excludedNames.add(name);
  }
  if (rareTaxa.size) {
    const criterion = `in under ${formatPercent(settings.minPrevalence, 0)} of samples`;
    const counts = computeColumnSums(
      Array.from(rareTaxa, (taxon) => ({ counts: countsByTaxon.get(taxon)! })),
      samples.length,
    );
    countedRows.push({
      kind: 'excluded',
      label: `Taxa ${criterion} (excluded)`,
      rank: '',
      lineage: '',
      counts,
      pooled: rareTaxa.size,
    });
    excludedNames.add(`taxa ${criterion}`);
  }
  return { countedRows, excludedNames: [...excludedNames] };
}

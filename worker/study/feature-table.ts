/** The counts that statistics are computed from. */
import { computeQuantile, getRange } from '../contract/common/numbers.ts';
import type { Metadata } from '../contract/data/metadata.ts';
import type { StudySettings, TableRow, TaxonTable } from '../contract/data/study.ts';
import { formatLineage } from '../contract/data/taxonomy.ts';
import { VARIANT_RANK } from '../contract/data/variants.ts';
import type { Tree } from '../comparison/tree.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';
import { readVariables, type Variables } from './design.ts';
import type { Study } from './study.ts';
import { buildTaxonTable, computeColumnSums } from './taxon-table.ts';
import { buildVariantTree } from './variant-tree.ts';
import { hasVariants, toVariantStudy, type VariantStudy } from './variants.ts';

/** A table of ASVs or of classified reads: a read that stops above the rank counts in its unresolved row. */
export interface FeatureTable extends TaxonTable {
  /** The column sums of `rows`. */
  depths: Float64Array;
  /** The columns that analyses compare: no controls, no empty samples, and no ungrouped ones among grouped. */
  comparedColumns: number[];
  variables?: Variables;
  /** By row. Only a table of two or more ASVs has them. */
  sequences?: string[];
}

function listSequences({ taxonomy, variantSequences }: VariantStudy, rows: TableRow[]): string[] {
  const sequenceByLineage = new Map(
    variantSequences.entries().map(([taxon, sequence]) => [formatLineage(taxonomy, taxon), sequence]),
  );
  return rows.map(({ lineage }) => sequenceByLineage.get(lineage)!);
}

/** Builds the table at `settings.rank`. */
export function buildFeatureTable(study: Study, settings: StudySettings, metadata: Metadata): FeatureTable {
  const variantStudy =
    settings.rank === VARIANT_RANK ? toVariantStudy(study, settings.confidence) : undefined;
  const table = buildTaxonTable(variantStudy ?? study, { ...settings, abundance: 'reads' }, metadata);
  const { samples } = table;
  const rows = table.rows.filter(({ kind }) => kind === 'taxon' || kind === 'unresolved');
  const depths = computeColumnSums(rows, samples.length);
  // Ungrouped samples are omitted, because a mock community would otherwise dominate the first PCoA axis.
  const isGrouped = samples.some(({ group, control }) => group !== undefined && !control);
  const comparedColumns = [...samples.keys()].filter(
    (column) =>
      depths[column] && !samples[column].control && (!isGrouped || samples[column].group !== undefined),
  );
  const variables = readVariables(
    samples.map(({ name }) => name),
    settings,
    metadata,
  );
  if (variables?.tested.isNumeric)
    samples.forEach(
      (sample, column) => (sample.groupValue = variables.tested.values[column] as number | undefined),
    );
  const sequences = variantStudy && rows.length > 1 ? listSequences(variantStudy, rows) : undefined;
  return { ...table, rows, depths, comparedColumns, variables, sequences };
}

/** Builds the table of ASVs where the study has them, unless `settings.features` asks for taxa. */
export function buildDiversityTable(study: Study, settings: StudySettings, metadata: Metadata): FeatureTable {
  const useVariants = settings.features !== 'taxa' && hasVariants(study);
  return buildFeatureTable(study, useVariants ? { ...settings, rank: VARIANT_RANK } : settings, metadata);
}

/** A sample below both limits failed, and must not set the depth of all the others. */
const OUTLIER_DEPTH = { fractionOfMedian: 0.1, reads: 5000 };

/** Returns the rarefaction depth: `requestedDepth` if given, where 0 means that all reads are used. */
export function resolveDepth({ depths, comparedColumns }: FeatureTable, requestedDepth?: number): number {
  if (requestedDepth !== undefined || comparedColumns.length === 0) return requestedDepth ?? 0;
  const compared = comparedColumns.map((column) => depths[column]);
  const limit = Math.min(
    OUTLIER_DEPTH.reads,
    OUTLIER_DEPTH.fractionOfMedian * computeQuantile(compared, 0.5),
  );
  return getRange(compared.filter((depth) => depth >= limit))[0];
}

/** Two array elements, and their spare capacity. */
const LIST_ENTRY_BYTES = 32;

/** Returns each sample's non-zero counts, with the rows that they are in. */
export function listNonZeroCounts({ rows, samples }: FeatureTable) {
  const lists = samples.map(() => ({ rowIndices: [] as number[], counts: [] as number[] }));
  rows.forEach(({ counts }, rowIndex) => {
    for (let column = 0; column < counts.length; column++) {
      if (!counts[column]) continue;
      assertMemoryAvailable(LIST_ENTRY_BYTES, 'The table of counts');
      lists[column].rowIndices.push(rowIndex);
      lists[column].counts.push(counts[column]);
    }
  });
  return lists;
}

let cachedTree: { key: string; tree: Tree } | undefined;

/**
 * Returns the tree of a table's ASVs, and the row of each leaf. Leaves are sorted by sequence, so the tree
 * depends only on the set of ASVs. The last tree is cached, because every change of settings asks for it.
 */
export function getVariantTree(sequences: string[]): { tree: Tree; leafRows: number[] } {
  const leafRows = [...sequences.keys()].sort((a, b) => (sequences[a] < sequences[b] ? -1 : 1));
  const sorted = leafRows.map((row) => sequences[row]);
  const key = sorted.join();
  if (cachedTree?.key !== key) cachedTree = { key, tree: buildVariantTree(sorted) };
  return { tree: cachedTree.tree, leafRows };
}

/** Beta diversity: the distances between a study's samples. */
import { crc32 } from 'node:zlib';
import { formatCitation } from '../contract/common/citations.ts';
import { InputError } from '../contract/common/failure.ts';
import { formatCount, formatTruncatedList } from '../contract/common/format.ts';
import {
  describeFeatures,
  DISTANCE_TITLES,
  usesPresence,
  type DistanceName,
} from '../contract/data/statistics.ts';
import type { StudySettings } from '../contract/data/study.ts';
import { Random } from '../runtime/random.ts';
import { PSEUDOCOUNT } from '../statistics/compositional.ts';
import {
  computeAitchison,
  computeBrayCurtis,
  computeJaccard,
  type SquareMatrix,
} from '../statistics/distances.ts';
import { subsampleCounts } from '../statistics/rarefaction.ts';
import { MAX_LISTED_NAMES } from './design.ts';
import { getVariantTree, listNonZeroCounts, resolveDepth, type FeatureTable } from './feature-table.ts';
import { iterateBranches } from './variant-tree.ts';

interface SampleDistances {
  /** The table column of each row of `matrix`. */
  columns: number[];
  matrix: SquareMatrix;
  /** The rarefaction depth; 0 if all reads are used. */
  depth: number;
  /** Names the samples that are not in `columns`. */
  notes: string[];
}

/** Returns the counts of `columns`, each subsampled to `depth` reads unless that is 0. */
function selectCounts(table: FeatureTable, columns: number[], depth: number, seed: number): Float64Array[] {
  const rows = table.rows.map(() => new Float64Array(columns.length));
  const lists = listNonZeroCounts(table);
  columns.forEach((column, index) => {
    const { rowIndices, counts } = lists[column];
    // Seeding by name makes a sample's subsample independent of the order of the samples.
    const random = new Random(crc32(`${seed} ${table.samples[column].name}`) | 0);
    const drawn = depth ? subsampleCounts(counts, depth, random) : counts;
    rowIndices.forEach((row, position) => (rows[row][index] = drawn[position]));
  });
  return rows;
}

export function computeSampleDistances(
  table: FeatureTable,
  { distance, depth: requestedDepth, seed }: StudySettings,
): SampleDistances {
  const isBinary = usesPresence(distance);
  const depth = isBinary ? resolveDepth(table, requestedDepth) : 0;
  const columns = table.comparedColumns.filter((column) => table.depths[column] >= depth);
  const size = columns.length;
  const omittedNames = table.samples.flatMap(({ name }, column) => (columns.includes(column) ? [] : name));
  const limit = depth ? `fewer than ${formatCount(depth)} reads` : 'no classified read';
  const notes = omittedNames.length
    ? [
        `Not compared, as controls or with no group or ${limit}: ${formatTruncatedList(omittedNames, MAX_LISTED_NAMES)}.`,
      ]
    : [];
  const counts = selectCounts(table, columns, depth, seed);
  if (distance === 'aitchison') {
    const presentCounts = counts.filter((row) => row.some(Boolean));
    return { columns, depth, notes, matrix: computeAitchison(presentCounts, size, PSEUDOCOUNT) };
  }
  let features = counts.values().map((row): [number, Float64Array] => [1, row]);
  if (distance.endsWith('unifrac')) {
    if (!table.sequences) {
      throw new InputError(
        `${DISTANCE_TITLES[distance]} needs a tree of ASVs, and this analysis has no ASV sequences. Classify with denoising (--denoise) and compare ASVs, or choose another distance.`,
      );
    }
    const { tree, leafRows } = getVariantTree(table.sequences);
    features = iterateBranches(
      tree,
      leafRows.map((row) => counts[row]),
    );
  }
  const scales = Float64Array.from(columns, (column) => 1 / table.depths[column]);
  const weighted = new Float64Array(size);
  const rows = features.map(([weight, row]) => {
    for (let i = 0; i < size; i++) weighted[i] = row[i] && weight * (isBinary ? 1 : row[i] * scales[i]);
    return weighted;
  });
  return { columns, depth, notes, matrix: (isBinary ? computeJaccard : computeBrayCurtis)(rows, size) };
}

export function describeDistance(distance: DistanceName, rank: string, depth: number): string {
  const descriptions: Record<DistanceName, string> = {
    'bray-curtis': `the Bray-Curtis dissimilarity ${formatCitation('Bray and Curtis 1957')} of the relative abundances`,
    jaccard: 'the Jaccard distance of the presence',
    aitchison: `the Aitchison distance (pseudocount ${PSEUDOCOUNT}) of the counts`,
    'unweighted-unifrac': `the unweighted UniFrac distance ${formatCitation('Lozupone and Knight 2005')}`,
    'weighted-unifrac': `the normalized weighted UniFrac distance ${formatCitation('Lozupone et al. 2007')}`,
  };
  const rarefaction = depth ? `, in a random subsample of ${formatCount(depth)} reads` : '';
  return `${descriptions[distance]} of ${describeFeatures(rank)}${rarefaction}`;
}

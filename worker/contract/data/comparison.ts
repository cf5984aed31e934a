/** The contents of a finished comparison. Sequences are indexed from 0, in input order. */
import * as z from 'zod';
import { ENCODINGS, ENCODING_TITLES } from './encoding.ts';
import { formatCount } from '../common/format.ts';
import type { Taxonomy } from './taxonomy.ts';
import { storedNumber } from '../common/stored.ts';
import { fileFingerprintSchema } from './files.ts';

export const MEASURES = [...ENCODINGS, 'alignment'] as const;
export type Measure = (typeof MEASURES)[number];
export const MEASURE_TITLES: Record<Measure, string> = {
  ...ENCODING_TITLES,
  alignment: 'Smith-Waterman',
};

export const TREE_METHODS = ['upgma', 'nj'] as const;
export type TreeMethod = (typeof TREE_METHODS)[number];
export const TREE_TITLES: Record<TreeMethod, string> = { upgma: 'UPGMA', nj: 'Neighbour joining' };

/** A statistic that is undefined for the data is null, and a warning gives the reason. */
const measureSummarySchema = z.object({
  auc: z.number().nullable(),
  /** The correlation with the Smith-Waterman dissimilarity, over the aligned pairs. */
  pearson: z.number().nullable(),
  spearman: z.number().nullable(),
  aucByRank: z.record(z.string(), z.number().nullable()),
});
export type MeasureSummary = z.output<typeof measureSummarySchema>;

const alignmentEstimateSchema = z.object({
  pairs: storedNumber,
  /** True if `pairs` is a seeded random sample of all pairs. */
  sampled: z.boolean(),
  /** Estimated time to align every pair. */
  secondsForAll: storedNumber,
});
export type AlignmentEstimate = z.output<typeof alignmentEstimateSchema>;

const alignmentSummarySchema = z.object({
  ...alignmentEstimateSchema.shape,
  scoring: z.object({
    match: storedNumber,
    mismatch: storedNumber,
    gapOpen: storedNumber,
    gapExtend: storedNumber,
  }),
});
export type AlignmentSummary = z.output<typeof alignmentSummarySchema>;

export const comparisonInfoSchema = z.object({
  /** The name of the clade, or of the first file. */
  name: z.string(),
  files: z.array(fileFingerprintSchema),
  sequences: storedNumber,
  pairs: storedNumber,
  /** The number of sequences that were reverse-complemented. */
  reversed: storedNumber,
  k: storedNumber,
  seed: storedNumber,
  /** The rank of each measure's `auc`. */
  rank: z.string().nullable(),
  /** Ordered from the highest rank to the lowest. */
  ranks: z.array(z.string()),
  measures: z.partialRecord(z.enum(MEASURES), measureSummarySchema),
  alignment: alignmentSummarySchema.optional(),
  notes: z.array(z.string()),
  version: z.string(),
});
export type ComparisonInfo = z.output<typeof comparisonInfoSchema>;

const rocSchema = z.object({
  rank: z.string(),
  auc: storedNumber,
  /** False and true positive rates, from (0, 0) to (1, 1). */
  points: z.array(z.tuple([storedNumber, storedNumber])),
});
export type Roc = z.output<typeof rocSchema>;

/** A pair of sequences, or `pairs` of them in one cell of a grid, of which `a` and `b` are the first. */
const scatterPointSchema = z.object({
  a: storedNumber,
  b: storedNumber,
  dissimilarity: storedNumber,
  distance: storedNumber,
  pairs: storedNumber,
});
export type ScatterPoint = z.output<typeof scatterPointSchema>;

const scatterSchema = z.object({
  points: z.array(scatterPointSchema),
  /** The size of a cell, where the points are a density. */
  cell: z.object({ dissimilarity: storedNumber, distance: storedNumber }).optional(),
  /** Least squares of distance on dissimilarity. */
  line: z.object({ intercept: storedNumber, slope: storedNumber }).optional(),
});
export type Scatter = z.output<typeof scatterSchema>;

const axisSchema = z.object({
  /**
   * The fraction of total variance. An axis that the data do not span has 0, and all its coordinates are 0.
   */
  explained: storedNumber,
  coordinates: z.array(storedNumber),
});
export type Axis = z.output<typeof axisSchema>;

/**
 * Distances in the leaf order of a tree. Each row and column is a range of leaves, of length 1 in a small
 * set.
 */
const heatmapSchema = z.object({
  /** The first sequence and the sequence count of each range. */
  rows: z.array(z.object({ sequence: storedNumber, count: storedNumber })),
  /** Mean distances, row by row. */
  cells: z.array(z.array(storedNumber)),
  /**
   * Each internal node: its distance from the root, and the row and the distance from the root of each child.
   */
  forks: z.array(z.tuple([storedNumber, storedNumber, storedNumber, storedNumber, storedNumber])),
});
export type Heatmap = z.output<typeof heatmapSchema>;

/** What the figures of one measure need. A sampled alignment has no heatmaps. */
export const measureViewSchema = z.object({
  rocs: z.array(rocSchema),
  scatter: scatterSchema.optional(),
  pca: z.array(axisSchema).optional(),
  heatmaps: z.record(z.enum(TREE_METHODS), heatmapSchema).optional(),
});
export type MeasureView = z.output<typeof measureViewSchema>;

export interface Comparison {
  info: ComparisonInfo;
  taxonomy: Taxonomy;
  ids: string[];
  taxa: number[];
  views: Partial<Record<Measure, MeasureView>>;
}

export interface Neighbour {
  sequence: number;
  distance: number;
}

export interface PairAlignment {
  score: number;
  /** Bases of each sequence, as oriented, before the alignment starts. */
  starts: [number, number];
  /** The aligned sequences, of equal length, with `-` for a gap. */
  rows: [string, string];
}

export interface SequenceDetail {
  length: number;
  reversed: boolean;
  /** The three vectors of 2^k counts. */
  pcmer: number[][];
  nearest: Partial<Record<Measure, Neighbour[]>>;
}

export const listMeasures = ({ measures }: ComparisonInfo) =>
  MEASURES.filter((measure) => measure in measures);

export function getMeasureTitle(info: ComparisonInfo, measure: Measure): string {
  return MEASURE_TITLES[measure] + (isComplete(info, measure) ? '' : ' (sample)');
}

export function formatDistance(distance: number): string {
  return distance >= 1000 ? formatCount(distance) : String(Number(distance.toPrecision(3)));
}

/** Whether a measure covers every pair, and so has a matrix, trees and nearest sequences. */
export const isComplete = ({ alignment }: ComparisonInfo, measure: Measure) =>
  measure !== 'alignment' || !alignment?.sampled;

export const listCompleteMeasures = (info: ComparisonInfo) =>
  listMeasures(info).filter((measure) => isComplete(info, measure));

export const COMPARISON_FORMATS = ['tsv', 'scores', 'phylip', ...TREE_METHODS, 'pca'] as const;
type ComparisonFormat = (typeof COMPARISON_FORMATS)[number];

export interface ComparisonFile {
  measure: Measure;
  format: ComparisonFormat;
  name: string;
  title: string;
}

/** Lists the text files that can be exported from a comparison. */
export function listComparisonFiles(info: ComparisonInfo): ComparisonFile[] {
  return listMeasures(info).flatMap((measure) => {
    const describeFile = (format: ComparisonFormat, suffix: string, title: string) => ({
      measure,
      format,
      name: measure + suffix,
      title,
    });
    if (!isComplete(info, measure)) return [describeFile('scores', '-sample.tsv', 'Sampled pairs (TSV)')];
    return [
      describeFile('tsv', '.tsv', 'Distance matrix (TSV)'),
      describeFile('phylip', '.phy', 'Distance matrix (PHYLIP)'),
      describeFile('upgma', '-upgma.nwk', 'UPGMA tree (Newick)'),
      describeFile('nj', '-nj.nwk', 'Neighbour-joining tree (Newick)'),
      measure === 'alignment'
        ? describeFile('scores', '-scores.tsv', 'Scores (TSV)')
        : describeFile('pca', '-pca.tsv', 'PCA coordinates (TSV)'),
    ];
  });
}

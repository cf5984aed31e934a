/** The settings and results of a study's statistical analyses. */
import * as z from 'zod';
import { formatCount } from '../common/format.ts';
import type { TableSample } from './study.ts';
import { VARIANT_RANK } from './variants.ts';

export const DISTANCE_TITLES = {
  'bray-curtis': 'Bray-Curtis',
  jaccard: 'Jaccard',
  aitchison: 'Aitchison',
  'unweighted-unifrac': 'Unweighted UniFrac',
  'weighted-unifrac': 'Weighted UniFrac',
};
export type DistanceName = keyof typeof DISTANCE_TITLES;

/** Presence depends on depth, whereas relative abundances and log ratios hardly do. */
export const usesPresence = (distance: DistanceName) =>
  distance === 'jaccard' || distance === 'unweighted-unifrac';

export const statisticsParams = {
  covariates: z.array(z.string().min(1)).default([]).describe('Metadata columns that the tests adjust for.'),
  subject: z
    .string()
    .min(1)
    .optional()
    .describe('The metadata column of repeated measures, pairs or strata, such as the animal or the site.'),
  referenceGroup: z
    .string()
    .min(1)
    .optional()
    .describe('The group that the others are compared with. The default is a control group, or the first.'),
  distance: z
    .enum(Object.keys(DISTANCE_TITLES) as DistanceName[])
    .default('bray-curtis')
    .describe('The distance between samples, for PCoA and PERMANOVA.'),
  depth: z
    .int()
    .min(0)
    .optional()
    .describe(
      'The reads per sample for alpha diversity, Jaccard and unweighted UniFrac; 0 uses all reads. The default is the lowest depth, outliers aside.',
    ),
  permutations: z.int().min(99).max(99_999).default(999).describe('The permutations of PERMANOVA.'),
  features: z
    .enum(['taxa', 'sequences'])
    .optional()
    .describe(
      'The units of diversity, and the rows of biom, qiime2 and phyloseq. The default is sequences where the run has ASVs.',
    ),
};

export interface HypothesisTest {
  /** The diversity index or the distance. */
  measure: string;
  method: string;
  /** A metadata column or, in a pairwise test, a contrast such as "Late vs Early". */
  term: string;
  /** The number of observations: samples, or subjects where their samples are averaged. */
  n: number;
  statistic: { name: string; value: number };
  effectSize: { name: string; value: number };
  p: number;
  /** Only in a pairwise test: Benjamini-Hochberg over the pairs. */
  q?: number;
}

export interface TestResults {
  /** Empty if the design cannot be tested. */
  tests: HypothesisTest[];
  /** Why there is no test, or which samples and terms the tests omit. */
  notes: string[];
  /** The sentences for the methods paragraph. */
  methods: string;
}

export const DIVERSITY_TITLES = {
  richness: 'Richness',
  shannon: 'Shannon',
  simpson: 'Simpson',
  faith: 'Faith’s PD',
};
export type DiversityIndex = keyof typeof DIVERSITY_TITLES;

/** The indices are absent for a sample with fewer reads than the rarefaction depth. */
export interface SampleDiversity extends TableSample, Partial<Record<DiversityIndex, number>> {
  /** The reads that diversity is computed from, before rarefaction. */
  featureReads: number;
  curve: [reads: number, features: number][];
}

export interface StudyDiversity extends TestResults {
  rank: string;
  groupBy?: string;
  /** 0 if all reads are used. */
  depth: number;
  indices: DiversityIndex[];
  samples: SampleDiversity[];
}

export interface Ordination extends TestResults {
  rank: string;
  groupBy?: string;
  distance: DistanceName;
  points: (TableSample & { x: number; y: number })[];
  explained: [number, number];
}

export interface TaxonEffect {
  label: string;
  lineage: string;
  /** The mean relative abundance over the tested samples. */
  meanFraction: number;
  /** The fraction of the tested samples that have the taxon. */
  prevalence: number;
  log2FoldChange: number;
  standardError: number;
  /** Half the width of the 95% confidence interval. */
  margin: number;
  p: number;
  q: number;
}

export interface Contrast {
  /** Such as "Late vs Early", or "dose (per unit)". */
  name: string;
  /** Ascending in p. */
  effects: TaxonEffect[];
}

export interface DifferentialAbundance extends Omit<TestResults, 'tests'> {
  rank: string;
  /** Empty if the design cannot be tested. */
  contrasts: Contrast[];
}

/** One taxon's relative abundance in each sample. */
export interface TaxonAbundance {
  label: string;
  groupBy?: string;
  samples: (TableSample & { fraction: number })[];
}

export const SIGNIFICANCE_LEVEL = 0.05;

export const isSignificant = ({ q }: { q: number }) => q <= SIGNIFICANCE_LEVEL;

export const formatPValue = (p: number) => (p < 0.001 ? p.toExponential(1) : p.toFixed(3));

/** `R² = 0.41`. */
export function formatEstimate({ name, value }: HypothesisTest['statistic']): string {
  const text = Number.isInteger(value) ? formatCount(value) : value.toFixed(2);
  return `${name} = ${Number.isFinite(value) ? text : '∞'}`;
}

/** `PERMANOVA by diet: pseudo-F = 5.20, R² = 0.41, p = 0.001 (n = 12).` */
export function formatTest({ method, term, statistic, effectSize, p, n }: HypothesisTest): string {
  const estimates = `${formatEstimate(statistic)}, ${formatEstimate(effectSize)}`;
  return `${method} by ${term}: ${estimates}, p = ${formatPValue(p)} (n = ${n}).`;
}

/** Returns what a table at `rank` counts, for a methods sentence or a caption. */
export function describeFeatures(rank: string): string {
  return rank === VARIANT_RANK
    ? 'ASVs'
    : `taxa at ${rank} rank (a read classified only at a higher rank counts at that rank)`;
}

export const formatRank = (rank: string) => (rank === VARIANT_RANK ? 'ASV' : rank);

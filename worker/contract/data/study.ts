import * as z from 'zod';
import { seedParam } from '../jobs/job.ts';
import { statisticsParams } from './statistics.ts';

/** The possible denominators of relative abundance. */
export const DENOMINATORS = ['all', 'classified', 'rank'] as const;
type Denominator = (typeof DENOMINATORS)[number];

/** A list whose command-line flag is repeated, because a value may contain commas. */
const createRepeatableParam = () => z.array(z.string().min(1).meta({ repeatable: true })).default([]);

/** How the samples of a study are counted and compared, on screen and in every export. */
export const studySettings = z.object({
  rank: z.string().min(1).optional().describe('The deepest rank to show.'),
  confidence: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe(
      'A read stops at the last rank that reaches this, from 0 to 1. The default is the classifier’s.',
    ),
  denominator: z
    .enum(DENOMINATORS)
    .default('all')
    .describe(
      'The denominator of relative abundances: all reads, classified reads, or reads classified at the rank.',
    ),
  abundance: z
    .enum(['reads', 'cells'])
    .default('reads')
    .describe('For shotgun samples, tables and charts can show cells: reads corrected for genome length.'),
  host: createRepeatableParam().describe('A host taxon, by name or lineage, to exclude. May be repeated.'),
  exclude: createRepeatableParam().describe(
    'Another taxon, by name or lineage, to exclude. May be repeated.',
  ),
  keepOrganelles: z
    .boolean()
    .default(false)
    .describe('Keep chloroplasts and mitochondria, which a 16S study otherwise excludes.'),
  minPrevalence: z
    .number()
    .min(0)
    .max(1)
    .default(0)
    .describe('Exclude taxa that are in less than this fraction of the samples, from 0 to 1.'),
  where: createRepeatableParam().describe(
    'Only samples whose metadata satisfy this, such as diet=fat,lean or site!=A or day>=10. May be repeated.',
  ),
  minReads: z
    .int()
    .min(0)
    .default(0)
    .describe('Only samples with this many classified reads, not counting excluded taxa.'),
  controls: z.array(z.string()).default([]).describe('The samples that are negative controls.'),
  groupBy: z.string().min(1).optional().describe('The metadata column that groups the samples.'),
  ...statisticsParams,
  ...seedParam,
});
export type StudySettings = z.output<typeof studySettings>;

export function describeDenominator(
  denominator: Denominator,
  rank: string,
  excluded: string[] = [],
  isCells = false,
): string {
  const descriptions = isCells
    ? {
        all: 'cells of detected organisms',
        classified: 'cells of classified organisms',
        rank: `cells classified at ${rank}`,
      }
    : { all: 'all reads', classified: 'classified reads', rank: `reads classified at ${rank}` };
  return descriptions[denominator] + (excluded.length ? `, without ${excluded.join(', ')}` : '');
}

/** Returns genus if present, since most studies report that rank; otherwise the lowest rank. */
export function getDefaultRank(ranks: string[]): string {
  return ranks.find((rank) => rank.toLowerCase() === 'genus') ?? ranks.at(-1) ?? 'genus';
}

export interface TableSample {
  name: string;
  /** Its value in the column that groups the samples. */
  group?: string;
  /** `group` as a number, where statistics treat that column as numeric. */
  groupValue?: number;
  control: boolean;
  reads: number;
  /** The denominator of the sample's relative abundances. */
  total: number;
}

export interface TableRow {
  /** `unresolved`: reads that stop at a taxon above the table's rank. `excluded`: in no denominator. */
  kind: 'taxon' | 'unresolved' | 'unclassified' | 'excluded';
  label: string;
  rank: string;
  lineage: string;
  /** Indexed by sample. */
  counts: Float64Array;
  /** The row counts towards the denominator, and so has relative abundances. */
  isInDenominator: boolean;
  /** The mean relative abundance over the samples that are not controls. */
  meanFraction: number;
  controlReads: number;
  contaminant: boolean;
  /** The related organisms and unsupported species whose reads it contains. */
  flag?: string;
  /** In an abridged table, the number of rare rows summed into this one. */
  pooled?: number;
}

/** Every read of every sample, counted once. Rows are sorted by kind, then by descending abundance. */
export interface TaxonTable {
  rank: string;
  /** In words, such as "classified reads". */
  denominator: string;
  /** Whether the counts are reads corrected for genome length. */
  isCells?: boolean;
  groupBy?: string;
  /** Sorted by group, with the controls last. */
  samples: TableSample[];
  rows: TableRow[];
}

export const getCountTitle = ({ isCells }: TaxonTable) => (isCells ? 'Length-corrected reads' : 'Reads');

/** The maximum number of taxa that a figure shows individually. */
export const MAX_PLOTTED_TAXA = 30;

/** Counts the rows of the full table that `rows` represent. */
export const countSourceRows = (rows: TableRow[]) =>
  rows.reduce((count, { pooled = 1 }) => count + pooled, 0);

/** The most abundant taxa of a sample at each rank. `parent` is an index into `nodes`, or -1. */
export interface Flow {
  sample: string;
  reads: number;
  nodes: { name: string; rank: string; lineage: string; level: number; parent: number; reads: number }[];
}

/** The value of `taxon` that selects the unclassified reads. */
export const UNCLASSIFIED = 'unclassified';

/** The value of `taxon` that selects the reads that a host classifier removed. */
export const HOST = 'host';

export const SELECTIONS = ['clade', 'exact', 'others'] as const;

/** Selects reads of a sample by taxon. */
export const readSelectionSchema = z.object({
  taxon: z
    .string()
    .min(1)
    .optional()
    .describe('The taxon whose reads to save, by name or lineage, or "unclassified", or "host".'),
  select: z
    .enum(SELECTIONS)
    .default('clade')
    .describe('Its reads with those of its descendants, without them, or every other read.'),
});
export type ReadSelection = z.output<typeof readSelectionSchema>;

export interface ReadRow {
  /** The 0-based record index, in file order. */
  record: number;
  id: string;
  /** More than 1 where the input is dereplicated. */
  reads: number;
  length: number;
  name: string;
  /** 0 to 1. */
  confidence: number;
  prediction: string;
  stoppedBy: string;
}

export interface ReadPage {
  reads: number;
  records: number;
  rows: ReadRow[];
}

/** The possible relations between two runs' calls for one read. */
export const VERDICTS = ['same', 'first-deeper', 'second-deeper', 'conflict', 'neither'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface RunComparison {
  rank: string;
  /** The samples that both runs have. */
  samples: string[];
  /** The samples that only one run has. */
  unmatched: string[];
  reads: [number, number];
  /** Sorted by the difference in relative abundance. */
  taxa: { label: string; lineage: string; kind: TableRow['kind']; reads: [number, number] }[];
  /** Read by read, over the samples where both runs read the same files. */
  byRead: { samples: number; verdicts: Record<Verdict, number>; conflicts: Conflict[] };
}

interface Conflict {
  lineages: [string, string];
  reads: number;
}

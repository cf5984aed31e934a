import * as z from 'zod';
import { taxonColoursSchema } from '../data/colours.ts';
import type { Failure } from '../common/failure.ts';
import { defineJob, inputPath, outputPath } from './job.ts';
import { metadataSchema } from '../data/metadata.ts';
import { readSelectionSchema, studySettings } from '../data/study.ts';

interface FormatDefinition {
  title: string;
  description: string;
  extension: string;
  /** `file`: one for the study. `per-sample`: a file for one sample, a directory for several. */
  layout: 'file' | 'per-sample' | 'directory';
  /** The format needs per-read calls, which an imported report lacks. */
  perRead?: boolean;
  /** The format needs data that only CoMeta results have. */
  cometaOnly?: boolean;
  /** The format omits or sets apart the excluded taxa. The others account for every read. */
  excludesTaxa?: boolean;
  /** The format is on ASVs where the run has them, unless a rank or `features` says otherwise. */
  prefersVariants?: boolean;
  /** The format covers every rank, so the app does not truncate it at the displayed rank. */
  allRanks?: boolean;
}

/** Each format's writer is listed in worker/export/registry.ts. */
const FORMAT_TABLE = {
  report: {
    title: 'Report',
    description: 'One HTML file with figures, tables, methods and provenance.',
    extension: 'html',
    layout: 'file',
    excludesTaxa: true,
  },
  table: {
    title: 'Table of taxa and samples',
    description: 'Counts or relative abundances at one rank, as TSV or CSV.',
    extension: 'tsv',
    layout: 'file',
    excludesTaxa: true,
  },
  xlsx: {
    title: 'Excel workbook',
    description: 'Counts, relative abundances, and each sample’s metadata and diversity.',
    extension: 'xlsx',
    layout: 'file',
    excludesTaxa: true,
  },
  differential: {
    title: 'Differential abundance',
    description: 'Each taxon’s fold change between the groups, with its p and q values.',
    extension: 'tsv',
    layout: 'file',
    excludesTaxa: true,
  },
  diversity: {
    title: 'Alpha diversity',
    description: 'Each sample’s richness, Shannon, Simpson and Faith’s PD, at equal depth.',
    extension: 'tsv',
    layout: 'file',
    excludesTaxa: true,
    prefersVariants: true,
  },
  distances: {
    title: 'Distance matrix',
    description: 'Bray-Curtis, Jaccard, Aitchison or UniFrac distances between the samples.',
    extension: 'tsv',
    layout: 'file',
    excludesTaxa: true,
    prefersVariants: true,
  },
  'group-tests': {
    title: 'Tests of diversity',
    description: 'Alpha diversity tests, PERMANOVA and dispersion, with pairwise tests.',
    extension: 'tsv',
    layout: 'file',
    excludesTaxa: true,
    prefersVariants: true,
  },
  reads: {
    title: 'Calls of every read',
    description: 'One row for each read, with its lineage and confidence.',
    extension: 'tsv',
    layout: 'file',
    perRead: true,
    allRanks: true,
  },
  sequences: {
    title: 'Reads as FASTQ or FASTA',
    description: 'One taxon’s reads, or a file for every taxon at a rank and one for the unassigned.',
    extension: 'fastq',
    layout: 'directory',
    perRead: true,
  },
  profile: {
    title: 'Species profile',
    description: 'For shotgun reads: each species’ verdict, relative abundance, identity and coverage.',
    extension: 'tsv',
    layout: 'file',
    perRead: true,
    allRanks: true,
    cometaOnly: true,
  },
  evidence: {
    title: 'CoMeta’s evidence by taxon',
    description: 'The distinct k-mers seen of each taxon, and whether its reads all hit one spot.',
    extension: 'tsv',
    layout: 'file',
    perRead: true,
    allRanks: true,
    cometaOnly: true,
  },
  'read-evidence': {
    title: 'CoMeta’s evidence by read',
    description: 'Each read’s best prediction and runner-up, with the bases that matched each.',
    extension: 'tsv',
    layout: 'per-sample',
    perRead: true,
    allRanks: true,
    cometaOnly: true,
  },
  matches: {
    title: 'CoMeta’s match lists',
    description: 'From a run by the paper’s rule: match and mismatch lists for each group, and tied groups.',
    extension: 'tsv',
    layout: 'directory',
    perRead: true,
    allRanks: true,
    cometaOnly: true,
  },
  kraken: {
    title: 'Kraken per-read output',
    description: 'Kraken 2’s five columns, without k-mer hits.',
    extension: 'kraken',
    layout: 'per-sample',
    perRead: true,
    allRanks: true,
  },
  'kraken-report': {
    title: 'Kraken report',
    description: 'For Pavian, MultiQC, taxpasta and KrakenTools.',
    extension: 'kreport',
    layout: 'per-sample',
    allRanks: true,
  },
  mpa: {
    title: 'MPA profile',
    description: 'Clade counts by lineage, as KrakenTools writes them.',
    extension: 'mpa.txt',
    layout: 'file',
    allRanks: true,
  },
  bracken: {
    title: 'Bracken table',
    description:
      'Reads at one rank. For shotgun samples, reads that tie are shared among the species present.',
    extension: 'bracken',
    layout: 'file',
  },
  krona: {
    title: 'Krona text',
    description: 'For Krona’s ktImportText.',
    extension: 'krona.txt',
    layout: 'per-sample',
    allRanks: true,
  },
  biom: {
    title: 'BIOM 1.0',
    description: 'For phyloseq and QIIME 2, with the samples’ metadata.',
    extension: 'biom',
    layout: 'file',
    excludesTaxa: true,
  },
  phyloseq: {
    title: 'phyloseq',
    description: 'Counts, taxonomy, metadata, ASV sequences and tree, with an R script that loads them.',
    extension: 'tsv',
    layout: 'directory',
    excludesTaxa: true,
    prefersVariants: true,
  },
  qiime2: {
    title: 'QIIME 2 taxonomy',
    description: 'The lineage of each feature of the BIOM table.',
    extension: 'tsv',
    layout: 'file',
    excludesTaxa: true,
  },
  cami: {
    title: 'CAMI profile',
    description: 'Percent of cells for shotgun samples, and otherwise of reads, at each rank. For OPAL.',
    extension: 'profile',
    layout: 'file',
    allRanks: true,
  },
  taxdump: {
    title: 'Taxonomy dump',
    description: 'nodes.dmp and names.dmp, which explain the taxids of the other formats.',
    extension: 'dmp',
    layout: 'directory',
    allRanks: true,
  },
} satisfies Record<string, FormatDefinition>;

export type FormatName = keyof typeof FORMAT_TABLE;
export const FORMATS: Record<FormatName, FormatDefinition> = FORMAT_TABLE;
export const FORMAT_NAMES = Object.keys(FORMATS) as [FormatName, ...FormatName[]];

export type DirectoryFormatName = {
  [Name in FormatName]: (typeof FORMAT_TABLE)[Name]['layout'] extends 'directory' ? Name : never;
}[FormatName];

export const isDirectoryFormat = (format: FormatName): format is DirectoryFormatName =>
  FORMATS[format].layout === 'directory';

export function isDirectoryOutput(format: FormatName, sampleCount: number): boolean {
  const { layout } = FORMATS[format];
  return layout === 'directory' || (layout === 'per-sample' && sampleCount > 1);
}

export const REPORT_PART_TITLES = {
  samples: 'Table of samples',
  'read-qc': 'Read quality control',
  bars: 'Stacked bars',
  heatmap: 'Heatmap',
  sankey: 'A Sankey for each sample',
  taxa: 'Table of the most abundant taxa',
  diversity: 'Alpha diversity',
  rarefaction: 'Rarefaction curves',
  ordination: 'PCoA and PERMANOVA',
  differential: 'Differential abundance',
  'report-card': 'The classifier’s report card',
};
export type ReportPart = keyof typeof REPORT_PART_TITLES;
export const REPORT_PARTS = Object.keys(REPORT_PART_TITLES) as [ReportPart, ...ReportPart[]];

/** Returns the report parts that are informative for `sampleCount` samples. */
export function getDefaultReportParts(sampleCount: number, isGrouped: boolean): ReportPart[] {
  const isApplicable: Partial<Record<ReportPart, boolean>> = {
    heatmap: sampleCount > 1,
    sankey: sampleCount === 1,
    diversity: sampleCount > 1,
    ordination: sampleCount > 2,
    differential: sampleCount > 2 && isGrouped,
  };
  return REPORT_PARTS.filter((part) => isApplicable[part] ?? true);
}

const reportParams = {
  /** Supplied by the app, which assigns each taxon one colour per project. */
  colours: taxonColoursSchema,
  title: z.string().min(1).optional().describe('The report’s title.'),
  sections: z
    .array(z.enum(REPORT_PARTS))
    .optional()
    .describe('The report’s parts. The default suits the number of samples.'),
  fullPaths: z
    .boolean()
    .default(false)
    .describe('Give full local paths in the report, and not only file names.'),
  include: z
    .array(inputPath())
    .default([])
    .describe('Directories of validations and comparisons to add to the report.'),
  against: inputPath()
    .optional()
    .describe('Another run on the same samples, for the report to compare with.'),
  classifier: inputPath()
    .optional()
    .describe('The classifier’s directory, for its report card, if it has moved.'),
};

export const exportSettings = z.object({
  results: z.array(inputPath()).min(1),
  format: z.enum(FORMAT_NAMES).describe('What to write.'),
  samples: z.array(z.string()).min(1).optional().describe('Only these samples.'),
  ...studySettings.shape,
  metadata: inputPath().optional().describe('A CSV, TSV or XLSX table with a row for each sample.'),
  idColumn: z.string().optional().describe('The metadata column with the sample ids, if that is ambiguous.'),
  /** The app stores metadata in the project and passes it here. */
  sampleData: metadataSchema.optional(),
  values: z
    .enum(['counts', 'shares'])
    .default('counts')
    .describe('Read counts, or relative abundances (shares).'),
  csv: z
    .boolean()
    .default(false)
    .describe('Write a table as CSV. A file whose name ends in .csv needs no telling.'),
  ...readSelectionSchema.shape,
  moved: z
    .array(inputPath())
    .default([])
    .describe('Read files that have moved, or directories that hold them.'),
  ...reportParams,
  out: outputPath()
    .optional()
    .describe('The file to write, or the directory if there are several. The default is standard output.'),
  overwrite: z.boolean().default(false).describe('Replace the file if it exists.'),
});
export type ExportSettings = z.output<typeof exportSettings>;

export const exportSchema = exportSettings.extend({ out: outputPath() });

export interface ExportOutcome {
  path: string;
  files: number;
  /** The results that could not be read and were omitted. */
  failures: Failure[];
}

export const exportJob = defineJob<ExportOutcome>()('export', exportSchema);

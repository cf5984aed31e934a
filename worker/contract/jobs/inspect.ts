import * as z from 'zod';
import type { Failure } from '../common/failure.ts';
import type { Exclusions } from '../data/discovery.ts';
import type { Sample } from '../data/files.ts';
import { defineJob, inputPath, resourceParams } from './job.ts';
import {
  referenceSchema,
  type RankSource,
  type ReferenceKind,
  type UnlabelledSummary,
} from '../data/reference.ts';
import type { Lineage } from '../data/taxonomy.ts';

export const sampleSheetParam = inputPath()
  .optional()
  .describe('A table with the columns sample, fastq_1 and fastq_2, which replaces discovery by name.');

export const inspectSchema = referenceSchema.omit({ reference: true }).extend({
  files: z.array(inputPath()).min(1).describe('Sequence files, label tables, or directories.'),
  as: z
    .enum(['reads', 'reference'])
    .optional()
    .describe('What the files are for. By default, files with labels are a reference.'),
  sampleSheet: sampleSheetParam,
  first: z
    .int()
    .min(1)
    .optional()
    .describe('Stop after about this many reads of each sample, for a quick look.'),
  memory: resourceParams.memory,
});
export type InspectParams = z.output<typeof inspectSchema>;

export interface LengthSummary {
  shortest: number;
  mean: number;
  longest: number;
}

export interface SampleStatistics {
  /** Such as "FASTQ, gzip". */
  format: string;
  layout: 'single' | 'paired' | 'interleaved';
  /** Reads, or pairs. A dereplicated record counts as its `;size=`. */
  reads: number;
  records: number;
  bases: number;
  lengths: LengthSummary;
  /** The mean Phred score. Absent for FASTA. */
  meanQuality?: number;
  /** False if reading stopped after `first` reads. The counts are then extrapolated from the file sizes. */
  whole: boolean;
}

/** A sample that cannot be read does not stop the others. */
export type SamplePreview = Sample & { bytes: number } & (
    (SampleStatistics & { failure?: undefined }) | { failure: Failure }
  );

export interface ReferencePreview {
  /** The input paths, partitioned into the two parameters of a build. */
  reference: string[];
  taxonomy: string[];
  format: string;
  /** Such as "SILVA" or "QIIME 2 table". Empty where nothing is labelled. */
  dialects: string[];
  kind: ReferenceKind;
  /** Unlabelled sequences count, unless `skipUnlabelled` was set. */
  sequences: number;
  bases: number;
  lengths: LengthSummary;
  ranks: { rank: string; taxa: number }[];
  rankSource: RankSource;
  /**
   * One name for each level that the user may name, to be edited and passed as `ranks`. Where nothing is
   * labelled, there is one for each word after the first header's id. Empty if there is nothing to name.
   */
  levels: string[];
  /** A few sequences sampled across the reference. */
  examples: { id: string; lineage: Lineage }[];
  /** The first header verbatim, which shows the user which levels can be named. */
  firstHeader: string;
  /** The label tables' columns, any of which can be `labelBy`. */
  columns: string[];
  unlabelled: UnlabelledSummary;
  /** The error message with which a build with these settings would fail. */
  refusal?: string;
}

export type Preview =
  ({ as: 'reads'; samples: SamplePreview[] } & Exclusions) | ({ as: 'reference' } & ReferencePreview);

/** Each sample is also emitted as an event when it has been read. */
export const inspectJob = defineJob<Preview, SamplePreview>()('inspect', inspectSchema);

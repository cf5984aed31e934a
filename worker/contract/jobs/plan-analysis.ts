import * as z from 'zod';
import type { MatchedMetadata } from '../data/metadata.ts';
import type { ReferencePreview } from './inspect.ts';
import { defineJob, inputPath, resourceParams } from './job.ts';

/** The project document with the dropped paths that Overview has yet to analyse. */
export const ANALYSIS_DOCUMENT = 'analysis';
export const analysisDocumentSchema = z
  .object({ paths: z.array(z.string()).default([]), chosenReferences: z.array(z.string()).default([]) })
  .prefault({});

export interface ReadType {
  isAmplicon: boolean;
  isLong: boolean;
  /** In bases, of the first mate. */
  medianLength: number;
  /** True for Illumina and HiFi amplicons. */
  canDenoise: boolean;
}

export const describeReadType = ({ isAmplicon, isLong }: ReadType) =>
  `${isLong ? 'long' : 'short'} ${isAmplicon ? 'amplicon' : 'shotgun'} reads`;

export interface AnalysisPlan {
  /** The dropped paths that hold reads. */
  readPaths: string[];
  /** Of most samples. Absent if no sample can be read. */
  readType?: ReadType;
  /** Whether the reads are 16S amplicons, which the starter reference covers. */
  fitsStarter: boolean;
  /** The dropped tables, and those in a run directory, that describe the samples. */
  metadata: (MatchedMetadata & { file: string })[];
  /** The paths of a dropped reference, and its preview unless it was already built into a classifier. */
  referencePaths: string[];
  reference?: ReferencePreview;
  /** A dropped classifier. */
  classifier?: { path: string; isPacked: boolean };
  /** Of `classifiers`, the one that was built from the dropped reference, or else one that suits the reads. */
  recommendedClassifier?: string;
}

const planAnalysisSchema = z.object({
  paths: z.array(inputPath()).min(1),
  /** Those of `paths` that the user chose as a reference, whatever they look like. */
  chosenReferences: z.array(z.string()).default([]),
  /** The directories of the existing classifiers, in order of preference. */
  classifiers: z.array(inputPath()).default([]),
  memory: resourceParams.memory,
});
export type PlanAnalysisParams = z.output<typeof planAnalysisSchema>;

/** Sorts dropped paths into reads, metadata and a reference, and recognises the type of the reads. */
export const planAnalysisJob = defineJob<AnalysisPlan>()('plan-analysis', planAnalysisSchema);

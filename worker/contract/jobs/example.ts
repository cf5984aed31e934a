import * as z from 'zod';
import type { Sample } from '../data/files.ts';
import type { ReferencePreview, SamplePreview } from './inspect.ts';
import { defineJob, outputPath, seedParam } from './job.ts';
import type { Metadata } from '../data/metadata.ts';

/**
 * The paths that the example job wrote. Its reads are simulated, and are labelled so wherever they are shown.
 */
export interface Example {
  /**
   * A subset of the starter reference, with lineages in its headers. It excludes the source genes of the
   * reads.
   */
  reference: string;
  samples: Sample[];
  /** A table of each sample's habitat. */
  metadata: string;
  /** A table of each read's true lineage. */
  truth: string;
}

/** The example together with the previews that the app shows before its files are added. */
export interface PreviewedExample extends Example {
  previews: { reference: ReferencePreview; samples: SamplePreview[]; metadata: Metadata };
}

export const exampleJob = defineJob<PreviewedExample>()(
  'example',
  z.object({ out: outputPath(), ...seedParam }),
);

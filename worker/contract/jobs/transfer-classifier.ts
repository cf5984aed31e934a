/** Jobs that move a finished classifier between projects, the library and other computers. */
import * as z from 'zod';
import type { ClassifierInfo } from './build.ts';
import { defineJob, inputPath, outputPath } from './job.ts';

/** Of a classifier that is saved as a single file, which is an uncompressed tar archive. */
export const PACKED_CLASSIFIER_EXTENSION = '.classifier';

/** Copies a classifier's directory into a project. `preferLinks` is for one from the library. */
export const importClassifierJob = defineJob<ClassifierInfo>()(
  'import-classifier',
  z.object({ directory: inputPath(), out: outputPath(), preferLinks: z.boolean().default(false) }),
);

export const packClassifierJob = defineJob<ClassifierInfo>()(
  'pack-classifier',
  z.object({
    directory: inputPath().describe('The classifier’s directory.'),
    out: outputPath().describe(`The file to write, such as silva${PACKED_CLASSIFIER_EXTENSION}.`),
    overwrite: z.boolean().default(false).describe('Replace the file if it exists.'),
  }),
);

export const unpackClassifierJob = defineJob<ClassifierInfo>()(
  'unpack-classifier',
  z.object({
    file: inputPath().describe('A classifier that was saved as a single file.'),
    out: outputPath().describe('Directory for the classifier.'),
  }),
);

import * as z from 'zod';
import { cometaBuildParams } from '../data/cometa.ts';
import { defineJob, outputPath, resourceParams, seedParam } from './job.ts';
import { pcmerBuildParams } from '../data/pcmer.ts';
import { REFERENCE_KINDS, referenceSchema, type ReferenceKind } from '../data/reference.ts';
import { toStoredSchema } from '../common/stored.ts';
import { fileFingerprintSchema } from '../data/files.ts';

export const METHODS = ['pcmer', 'cometa'] as const;
export type MethodName = (typeof METHODS)[number];
export const METHOD_TITLES: Record<MethodName, string> = { pcmer: 'PC-mer', cometa: 'CoMeta' };

export const RECOMMENDED_METHOD: Record<ReferenceKind, MethodName> = {
  'marker-genes': 'pcmer',
  genomes: 'cometa',
};

export const buildSchema = z.object({
  method: z
    .enum(METHODS)
    .optional()
    .describe('The default is pcmer for marker genes and cometa for genomes.'),
  ...referenceSchema.shape,
  k: z
    .int()
    .min(1)
    .max(31)
    .optional()
    .describe('Word length. The default suits the method and the reference.'),
  ...pcmerBuildParams,
  ...cometaBuildParams,
  out: outputPath().describe('Directory for the new classifier.'),
  ...seedParam,
  ...resourceParams,
});
export type BuildParams = z.output<typeof buildSchema>;

/** Classifier metadata that is common to all methods. */
export const classifierInfoSchema = z.object({
  /** A random id, with which a result identifies its classifier. */
  id: z.string(),
  /** The SHA-256 of everything that determines a call. Absent in format version 1. */
  checksum: z.string().optional(),
  method: z.enum(METHODS),
  k: z.number(),
  /** A one-line description, such as "PC-mer, k = 16, neighbours". */
  summary: z.string(),
  params: toStoredSchema(buildSchema),
  reference: z.object({
    files: z.array(fileFingerprintSchema),
    kind: z.enum(REFERENCE_KINDS),
    sequences: z.number(),
    bases: z.number(),
  }),
  notes: z.array(z.string()),
  version: z.string(),
  /** ISO 8601. */
  created: z.string(),
  bytes: z.number(),
});
export type ClassifierInfo = z.output<typeof classifierInfoSchema>;

export const buildJob = defineJob<ClassifierInfo>()('build', buildSchema);

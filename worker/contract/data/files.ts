import * as z from 'zod';
import { inputPath } from '../jobs/job.ts';

/** The path, size and checksum of a file at the time it was read. */
export const fileFingerprintSchema = z.object({
  path: z.string(),
  bytes: z.number(),
  /** CRC-32 of the file as stored, as eight hex digits. */
  crc32: z.string(),
});
export type FileFingerprint = z.output<typeof fileFingerprintSchema>;

export const sampleSchema = z.object({
  /** The id of the project item. It identifies the sample in a run, whatever its name. */
  id: z.string().optional(),
  name: z.string().min(1),
  /** One entry for each lane or chunk: a file, or a file and its mate. */
  lanes: z.array(z.array(inputPath()).min(1).max(2)).min(1),
});
export type Sample = z.output<typeof sampleSchema>;

const samplesParamSchema = z.object({ samples: z.array(sampleSchema).default([]) });

/** Returns the samples in the stored parameters of a run's job; none for an imported run. */
export const getRequestedSamples = (params: unknown): Sample[] => samplesParamSchema.parse(params).samples;

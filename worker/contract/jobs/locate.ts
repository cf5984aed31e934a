/** Locating input files that have moved. */
import * as z from 'zod';
import { defineJob, inputPath } from './job.ts';
import { defineQuery } from '../queries/query.ts';

export const missingQuery = defineQuery<string[]>()(
  'locate.missing',
  z.object({ paths: z.array(inputPath()) }),
);

export interface LocateOutcome {
  moves: { from: string; to: string }[];
  /** Files with the name of a missing file, but not the content that was classified. */
  different: string[];
}

const locateSchema = z.object({
  lost: z.array(z.string()),
  /** The directory to search recursively. */
  directory: inputPath(),
  /** Run directories, whose results store the checksums of their input files. */
  runs: z.array(inputPath()),
  /** Maps a path stored in a result to the last known path of that file. */
  moved: z.record(z.string(), z.string()),
});
export type LocateParams = z.output<typeof locateSchema>;

export const locateJob = defineJob<LocateOutcome>()('locate', locateSchema);

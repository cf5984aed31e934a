import * as z from 'zod';
import type { ClassifierInfo } from '../jobs/build.ts';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from './query.ts';

export interface LibraryEntry {
  name: string;
  directory: string;
  info: ClassifierInfo;
}

/** The library that all projects share. `revision` changes whenever the app adds or removes a classifier. */
export const librarySchema = z.object({ directory: inputPath(), revision: z.int() });

export const libraryQuery = defineQuery<LibraryEntry[]>()('classifier.library', librarySchema);

import * as z from 'zod';
import { inputPath } from '../jobs/job.ts';
import { defineQuery } from './query.ts';

/** Species that some reads match equally well. */
export interface TiedSpeciesGroup {
  species: string[];
  readCount: number;
}

/** Each of `directories` is one sample's result. */
export const tiedSpeciesQuery = defineQuery<TiedSpeciesGroup[]>()(
  'confidence.tiedSpecies',
  z.object({ directories: z.array(inputPath()) }),
);

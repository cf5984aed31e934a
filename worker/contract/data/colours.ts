import * as z from 'zod';

/** The taxa that have an assigned colour. Stored per project, so that all its runs use the same colours. */
export const taxonColoursSchema = z
  .array(z.object({ lineage: z.string(), rank: z.string(), hue: z.int().min(0), shaded: z.boolean() }))
  .default([]);
export type TaxonColours = z.output<typeof taxonColoursSchema>;

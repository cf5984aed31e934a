/** Building blocks for the schemas of stored documents. */
import * as z from 'zod';

/** A computed number. JSON stores NaN and Infinity as null, which must not make a document unreadable. */
export const storedNumber = z.custom<number>((value) => typeof value === 'number' || value === null);

export const failureSchema = z.object({
  kind: z.enum(['input', 'system', 'cancelled', 'internal']),
  message: z.string(),
  details: z.string().optional(),
});

/**
 * Returns the options of `schema` that are marked `.meta({ legacy: value })`. An option needs the mark if its
 * default changes results: `value` reproduces what was stored before the option or its default existed.
 */
export function getLegacyValues({ shape }: z.ZodObject): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(shape).flatMap(([key, field]) => {
      const metadata = z.globalRegistry.get(field);
      return metadata && 'legacy' in metadata ? [[key, metadata.legacy]] : [];
    }),
  );
}

/** Parses stored job parameters. An option that they predate gets its legacy value, or else its default. */
export function toStoredSchema<Schema extends z.ZodObject>(schema: Schema) {
  const legacyValues = getLegacyValues(schema);
  return z.preprocess((stored) => ({ ...legacyValues, ...(stored as object) }), schema);
}

import * as z from 'zod';
import { InputError } from '../common/failure.ts';

/**
 * A kind of work. `kind` is its key in the job registries. `params` is the one source of its
 * validation, defaults, form help, command-line options and provenance record.
 */
export interface Job<Schema extends z.ZodType = z.ZodType, Outcome = unknown, Event = unknown> {
  kind: string;
  params: Schema;
  /** Whether a restart continues from the finished parts in the job's `out`, instead of starting over. */
  isResumable: boolean;
  /** Never set at run time: it only carries the type parameters. */
  types?: { outcome: Outcome; event: Event };
}

export const defineJob =
  <Outcome, Event = never>() =>
  <Schema extends z.ZodType>(
    kind: string,
    params: Schema,
    { isResumable = false } = {},
  ): Job<Schema, Outcome, Event> => ({ kind, params, isResumable });

export interface JobProgress {
  /** The completed fraction of the whole job, from 0 to 1. */
  fraction: number;
  stage: string;
  /** Absent until enough progress has been made for an estimate. */
  secondsLeft?: number;
}

export const jobReportSchema = z.object({
  outcome: z.unknown(),
  /** Warnings that did not stop the job. */
  notes: z.array(z.string()),
  seconds: z.number(),
  /** Resident memory of the whole process over the job. */
  memory: z.array(z.object({ seconds: z.number(), bytes: z.number() })),
});
export type JobReport<Outcome> = Omit<z.output<typeof jobReportSchema>, 'outcome'> & { outcome: Outcome };

/**
 * A path that the job reads. The app passes only paths that the user selected or that are inside the project.
 */
export const inputPath = () => z.string().min(1).meta({ path: 'input' });

/** A path the job creates. */
export const outputPath = () => z.string().min(1).meta({ path: 'output' });

const SIZE_PATTERN = /^(\d+(?:\.\d+)?)\s*([KMGT])i?B?$/i;

/** Parses a size such as `2G`, `500MB` or `1.5 GiB` to bytes. */
export function parseSize(size: string): number {
  const [, amount, unit] = SIZE_PATTERN.exec(size)!;
  return Math.floor(Number(amount) * 1024 ** ('KMGT'.indexOf(unit.toUpperCase()) + 1));
}

export const resourceParams = {
  threads: z.int().min(1).max(256).optional().describe('Threads to use. The default is one for each core.'),
  memory: z
    .string()
    .regex(SIZE_PATTERN, 'give a size with its unit, such as 2G or 500M')
    .optional()
    .describe('Memory limit, such as 2G. The default is half of the RAM, within any container limit.'),
};

export const seedParam = {
  seed: z.int().min(0).default(1).describe('Fixes every random choice, so that a run can be repeated.'),
};

/** Applies the defaults of `schema` to `params`, and throws an `InputError` if validation fails. */
export function parseParams<Schema extends z.ZodType>(
  schema: Schema,
  params: unknown,
  formatKey: (key: string) => string = (key) => key,
): z.output<Schema> {
  const parsed = schema.safeParse(params);
  if (parsed.success) return parsed.data;
  const messages = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${formatKey(String(path[0]))}: ${message}` : message,
  );
  throw new InputError(messages.join('; '));
}

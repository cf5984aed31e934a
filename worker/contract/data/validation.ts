/** The results of a validation: cross-validation, or scoring a result against true labels. */
import * as z from 'zod';
import { METHOD_TITLES, METHODS } from '../jobs/build.ts';
import { ENCODING_TITLES, ENCODINGS, STRANDS } from './encoding.ts';
import { pluralize } from '../common/format.ts';
import { MODEL_TITLES, MODELS, pcmerBuildParams } from './pcmer.ts';
import { scoresSchema, type Breakdown, type Metrics } from './scores.ts';
import { storedNumber } from '../common/stored.ts';
import { fileFingerprintSchema } from './files.ts';
import { referenceSchema } from './reference.ts';

/** One point of the grid. What does not apply is null: WalkIm has no k, and CoMeta no encoding or model. */
const configurationSchema = z.object({
  method: z.enum(METHODS),
  encoding: z.enum(ENCODINGS).nullable(),
  k: z.number().nullable(),
  model: z.enum(MODELS).nullable(),
  /** The CoMeta match cut-off, in percent. */
  matchCutoff: z.number().nullable(),
  rank: z.string(),
});
export type Configuration = z.output<typeof configurationSchema>;

/** How the test reads were produced. Scores from different protocols are not comparable. */
const protocolSchema = z.object({
  /** `given`: the labelled sequences as they are. `result`: a finished result, scored against true labels. */
  reads: z.enum(['given', 'shotgun', 'amplicon', 'result']),
  /** Reads of one source were never in both training and test. */
  sourcesKeptTogether: z.boolean(),
  groupBy: z.string().optional(),
  simulation: z
    .object({
      length: storedNumber.optional(),
      errorRate: storedNumber,
      primers: z.array(z.string()).optional(),
    })
    .optional(),
  folds: storedNumber,
  seed: storedNumber.optional(),
  strand: z.enum(STRANDS).optional(),
  /** All of the above, in a sentence. */
  summary: z.string(),
});
export type Protocol = z.output<typeof protocolSchema>;

const vectorSizeSchema = z.object({
  /** The feature count of one read's vector, including zero features. */
  width: storedNumber,
  /** The size for all reads: as a dense matrix of 4-byte values, and as actually stored. */
  denseBytes: storedNumber,
  usedBytes: storedNumber,
});

export const runSchema = z.object({
  ...configurationSchema.shape,
  ...scoresSchema.shape,
  id: z.string(),
  protocol: protocolSchema,
  /** Encoding all reads once; training and testing one fold, on average. */
  seconds: z.object({ encode: storedNumber, train: storedNumber, test: storedNumber }).optional(),
  vectors: vectorSizeSchema.optional(),
});
export type Run = z.output<typeof runSchema> & Partial<Breakdown>;

/** A configuration that did not run, with the reason. */
export interface SkippedConfiguration extends Configuration {
  reason: string;
}

export const validationInfoSchema = z.object({
  protocol: protocolSchema,
  /** The parameters of the job that started the validation. */
  params: referenceSchema.partial().loose(),
  files: z.array(fileFingerprintSchema),
  /** The warnings about the input, raised before the run. */
  notes: z.array(z.string()),
  version: z.string(),
});
export type ValidationInfo = z.output<typeof validationInfoSchema>;

export interface Validation extends ValidationInfo {
  runs: Run[];
  skipped: SkippedConfiguration[];
}

export interface StoredValidation extends ValidationInfo {
  runs: Run[];
  /** The ranks of `runs`, highest first. */
  ranks: string[];
}

/** A tested read, as a cell of the confusion matrix lists it. */
export interface TestedRead {
  id: string;
  /** Absent for a scored result, which stores no sequences. */
  sequence?: string;
}

export function getConfigurationId({ method, encoding, k, model, matchCutoff, rank }: Configuration): string {
  return [method, encoding, k, model, matchCutoff, rank].filter((part) => part !== null).join('_');
}

/**
 * Describes a configuration without its k and rank, such as "FCGR + Decision tree" or "CoMeta, cut-off 30%".
 */
export function formatApproachTitle({ method, encoding, model, matchCutoff }: Configuration): string {
  const features = encoding ? ENCODING_TITLES[encoding] : METHOD_TITLES[method];
  if (model) return `${features} + ${MODEL_TITLES[model]}`;
  return matchCutoff === null ? features : `${features}, cut-off ${matchCutoff}%`;
}

/** Returns the most accurate run, or the first of those that tie. */
export function findBestRun(runs: Run[]): Run | undefined {
  return runs.toSorted((a, b) => b.accuracy - a.accuracy)[0];
}

export function formatConfigurationTitle(configuration: Configuration): string {
  return `${formatApproachTitle(configuration)}${configuration.k === null ? '' : `, k = ${configuration.k}`}, ${configuration.rank}`;
}

/** Returns one message for each distinct skip reason. */
export function explainSkipped(skipped: SkippedConfiguration[]): string[] {
  return Array.from(
    Map.groupBy(skipped, ({ reason }) => reason),
    ([reason, [first, ...others]]) => {
      const suffix = others.length ? ` and ${pluralize(others.length, 'other configuration')}` : '';
      return `Skipped: ${formatConfigurationTitle(first)}${suffix}. ${reason}`;
    },
  );
}

/**
 * Returns the metrics to display. If every read is classified, the three CoMeta metrics add nothing to
 * accuracy.
 */
export function listRelevantMetrics(runs: Run[]): (keyof Metrics)[] {
  const canAbstain = ({ model }: Run) => model === null;
  if (runs.every(canAbstain)) return ['sensitivity', 'precisionOfClassified', 'classified', 'f1'];
  return runs.some(canAbstain)
    ? ['accuracy', 'precision', 'f1', 'precisionOfClassified', 'classified']
    : ['accuracy', 'precision', 'recall', 'f1'];
}

const { minValue: MIN_WINDOW_LENGTH, maxValue: MAX_WINDOW_LENGTH } = pcmerBuildParams.readLength.unwrap();

/** Returns the build settings for a classifier like those that a run tested. */
export function toBuildSettings({ method, encoding, k, model, matchCutoff, rank, protocol }: Run) {
  const { seed, strand, simulation } = protocol;
  if (method === 'cometa') return { method, k: k!, matchCutoff: matchCutoff!, seed };
  const readLength =
    simulation?.length && Math.min(MAX_WINDOW_LENGTH!, Math.max(MIN_WINDOW_LENGTH!, simulation.length));
  const learnerSettings = model === 'neighbours' ? {} : { encoding: encoding!, strand, rank, readLength };
  return { method, k: k ?? undefined, model: model!, primers: simulation?.primers, seed, ...learnerSettings };
}

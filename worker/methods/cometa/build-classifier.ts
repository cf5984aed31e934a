import type { BuildOutput } from '../../classifier/method.ts';
import { DEFAULT_K, MAX_K, MIN_K } from '../../contract/data/cometa.ts';
import { ROOT } from '../../contract/data/taxonomy.ts';
import type { BuildParams } from '../../contract/jobs/build.ts';
import { createSubtaskContext, type JobContext } from '../../runtime/context.ts';
import type { Reference } from '../../taxonomy/reference.ts';
import { buildIndex } from './build/build.ts';
import { GenomeSketcher } from './build/sketcher.ts';
import { writeSketches } from './index/sketches.ts';
import type { IndexMetadata } from './index/stored.ts';
import { scoreAgainstReference } from './score/held-out-scoring.ts';

/** Fraction of build time spent on the main index when calibration builds one more per fold. */
const INDEX_PROGRESS_FRACTION = 0.15;

async function fitCalibration(
  reference: Reference,
  k: number,
  { seed }: BuildParams,
  directory: string,
  context: JobContext,
) {
  const { calibrateCometa } = await import('./calibrate.ts');
  const fitted = await calibrateCometa(
    reference,
    (trainingReference, createBatches, subtaskContext) =>
      scoreAgainstReference(trainingReference, k, createBatches, subtaskContext, directory),
    seed,
    context,
  );
  if (!('skipReason' in fitted)) return fitted;
  context.warn(
    `This classifier is not calibrated, because ${fitted.skipReason}. Reads are classified by the match cut-off.`,
  );
}

/** Builds the index, with a calibration for marker genes or sketches for genomes. */
export async function buildClassifier(
  reference: Reference,
  params: BuildParams,
  directory: string,
  context: JobContext,
): Promise<BuildOutput> {
  const k = params.k ?? DEFAULT_K;
  const indexFraction = params.calibrate && reference.kind === 'marker-genes' ? INDEX_PROGRESS_FRACTION : 1;
  const sketcher =
    reference.kind === 'genomes' && k >= MIN_K && k <= MAX_K ? new GenomeSketcher(reference, k) : undefined;
  const { summary } = await buildIndex(
    sketcher?.observeReference() ?? reference,
    k,
    directory,
    createSubtaskContext(context, 0, indexFraction),
  );
  const fitted =
    params.calibrate && !sketcher
      ? await fitCalibration(reference, k, params, directory, createSubtaskContext(context, indexFraction, 1))
      : undefined;
  const genomes = sketcher && writeSketches(directory, sketcher.finish());
  const cometa: IndexMetadata = {
    kmers: summary.totalKmers[ROOT],
    checksum: summary.checksum[0],
    calibrated: fitted && { model: fitted.model, threshold: fitted.threshold },
  };
  return { k, summary: `CoMeta, k = ${k}`, documents: { ...fitted?.documents, cometa, genomes } };
}

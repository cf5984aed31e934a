import { join } from 'node:path';
import type { CompareParams } from '../contract/jobs/compare.ts';
import { listComparisonFiles, type Comparison } from '../contract/data/comparison.ts';
import { ENCODINGS, ENCODING_TITLES, type EncodingName } from '../contract/data/encoding.ts';
import { sum } from '../contract/common/numbers.ts';
import { createSubtaskContext, type JobContext } from '../runtime/context.ts';
import { Heap } from '../runtime/heap.ts';
import { VERSION } from '../package.ts';
import { alignPairs, computeDissimilarities, planAlignment, type AlignmentPlan } from './alignments.ts';
import { fillDistances } from './distances.ts';
import { listStatisticWarnings, formatSamplingWarning } from './warnings.ts';
import { createLabelling, type Labelling } from './labels.ts';
import {
  computeAlignmentCorrelation,
  computeLabelSeparation,
  buildTreesAndNeighbours,
  type AlignmentBaseline,
} from './measures.ts';
import { createAllPairs, countPairs } from './pairs.ts';
import { computePrincipalComponents } from './pca.ts';
import { buildProfiles } from './profiles.ts';
import type { SequenceSet } from './sequence-set.ts';
import { computeDoubledRanks, fitLine, computeLevels } from '../statistics/correlation.ts';
import { writeComparison, writeMeasure } from './store.ts';
import { writeTextFile } from './text-files.ts';

/** State of a running comparison. Without `directory`, only the summary is computed. */
interface ComparisonState {
  sequences: Uint8Array[];
  labelling: Labelling;
  comparison: Comparison;
  /** Holds all large arrays, so that each measure reuses the memory of the previous one. */
  heap: Heap;
  directory?: string;
}

async function addAlignment(
  state: ComparisonState,
  { pairs, summary }: AlignmentPlan,
  context: JobContext,
): Promise<AlignmentBaseline> {
  const { sequences, labelling, comparison, heap, directory } = state;
  const { scores, selfScores } = await alignPairs(sequences, pairs, summary.scoring, context);
  const dissimilarities = computeDissimilarities(pairs, { scores, selfScores });
  const levels = computeLevels(dissimilarities);
  const { rocs, auc, aucByRank } = computeLabelSeparation(pairs, levels, labelling);
  const selfCorrelation = fitLine(dissimilarities, dissimilarities)?.correlation ?? null;
  comparison.info.measures.alignment = {
    auc,
    pearson: selfCorrelation,
    spearman: selfCorrelation,
    aucByRank,
  };
  if (directory) {
    const fullStructure = summary.sampled
      ? undefined
      : buildTreesAndNeighbours(
          dissimilarities,
          pairs.size,
          heap,
          createSubtaskContext(context, 1, 1).progress,
        );
    comparison.views.alignment = { rocs, heatmaps: fullStructure?.heatmaps };
    const { starts, partners } = pairs;
    writeMeasure(directory, 'alignment', {
      values: scores,
      selfScores,
      ...(fullStructure?.arrays ?? { starts, partners }),
    });
  }
  return { pairs, dissimilarities, ranks: computeDoubledRanks(levels) };
}

async function addEncoding(
  state: ComparisonState,
  encoding: EncodingName,
  aligned: AlignmentBaseline | undefined,
  parentContext: JobContext,
): Promise<void> {
  const { sequences, labelling, comparison, heap, directory } = state;
  const context: JobContext = {
    ...parentContext,
    progress: (fraction, stage) => parentContext.progress(fraction, `${stage}: ${ENCODING_TITLES[encoding]}`),
  };
  const pairs = createAllPairs(sequences.length);
  const initialHeapTop = heap.top;
  const triangle = heap.allocate(Uint32Array, pairs.count);
  const heapTopBeforeProfiles = heap.top;
  context.progress(0, 'Encoding');
  const profiles = buildProfiles(sequences, { encoding, k: comparison.info.k, strand: 'forward' }, heap);
  const pca = directory ? computePrincipalComponents(profiles, heap) : undefined;
  await fillDistances(profiles, triangle, heap, createSubtaskContext(context, 0.1, directory ? 0.4 : 0.8));
  heap.top = heapTopBeforeProfiles;

  const { rocs, auc, aucByRank } = computeLabelSeparation(pairs, computeLevels(triangle), labelling);
  const {
    pearson = null,
    spearman = null,
    scatter,
  } = aligned ? computeAlignmentCorrelation(aligned, triangle) : {};
  comparison.info.measures[encoding] = { auc, pearson, spearman, aucByRank };
  if (directory) {
    const { heatmaps, arrays } = buildTreesAndNeighbours(
      triangle,
      pairs.size,
      heap,
      createSubtaskContext(context, 0.5, 1).progress,
    );
    comparison.views[encoding] = { rocs, scatter, pca, heatmaps };
    writeMeasure(directory, encoding, { values: triangle, ...arrays });
  }
  heap.top = initialHeapTop;
}

/** Approximate seconds per pair, used to weight the progress bar's steps. */
const PAIR_SECONDS = { encodings: 8e-7, textFiles: 4e-7 };

export async function compareSequences(
  set: SequenceSet,
  params: CompareParams,
  context: JobContext,
  directory?: string,
): Promise<Comparison> {
  const { name, files, sequences, ids, taxa, taxonomy, reversed } = set;
  const labelling = createLabelling(set, params.rank);
  const plan = params.align ? planAlignment(sequences, params, context.threads) : undefined;
  const info: Comparison['info'] = {
    name,
    files,
    sequences: sequences.length,
    pairs: countPairs(sequences.length),
    reversed: sum(reversed),
    k: params.k,
    seed: params.seed,
    rank: labelling.rank,
    ranks: taxonomy.rankOrder,
    measures: {},
    alignment: plan?.summary,
    notes: [],
    version: VERSION,
  };
  const comparison: Comparison = { info, taxonomy, ids, taxa, views: {} };
  const state: ComparisonState = { sequences, labelling, comparison, heap: new Heap(), directory };
  const addWarning = (text: string) => {
    info.notes.push(text);
    context.warn(text);
  };

  const textFiles = directory !== undefined && params.tables;
  const encodingSeconds = info.pairs * PAIR_SECONDS.encodings;
  const seconds =
    (plan?.seconds ?? 0) + encodingSeconds + (textFiles ? info.pairs * PAIR_SECONDS.textFiles : 0);
  let elapsedSeconds = 0;
  const createStepContext = (stepSeconds: number) =>
    createSubtaskContext(context, elapsedSeconds / seconds, (elapsedSeconds += stepSeconds) / seconds);

  if (plan?.summary.sampled) addWarning(formatSamplingWarning(info, plan.summary));
  const aligned = plan && (await addAlignment(state, plan, createStepContext(plan.seconds)));
  for (const encoding of ENCODINGS)
    await addEncoding(state, encoding, aligned, createStepContext(encodingSeconds / ENCODINGS.length));
  listStatisticWarnings(info, sequences, labelling).forEach(addWarning);

  if (directory) writeComparison(directory, comparison, set, params);
  if (textFiles) {
    const { progress } = createStepContext(seconds - elapsedSeconds);
    const outputFiles = listComparisonFiles(info);
    for (const [index, file] of outputFiles.entries()) {
      progress(index / outputFiles.length, `Writing ${file.name}`);
      await writeTextFile(directory, comparison, file, join(directory, file.name), state.heap);
    }
  }
  return comparison;
}

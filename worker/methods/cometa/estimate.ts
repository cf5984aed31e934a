/**
 * Memory, disk and time estimates. Times come from docs/benchmarks/app.md and are approximate on other
 * hardware.
 */
import type { StoredClassifier } from '../../classifier/method.ts';
import { getMaxRoundSamples, partitionIntoRounds } from '../../classifier/rounds.ts';
import { sum } from '../../contract/common/numbers.ts';
import { DEFAULT_K, type ResourceEstimate } from '../../contract/data/cometa.ts';
import type { Resources } from '../../runtime/memory.ts';
import { planBuild, WINDOW_FILE_COUNT } from './build/build-plan.ts';
import { PARTITION_MINIMIZER_LENGTH, WINDOW_BYTES } from './build/builder.ts';
import { buildGroups } from './index/groups.ts';
import { withIndexFile } from './index/index-file.ts';
import { planMatching } from './search/match-plan.ts';
import { openIndex } from './index/stored.ts';
import { chooseMinimizerLength } from './tiles.ts';

const STARTUP_SECONDS = 0.8;
/** Single-thread seconds per 10^9 bases or k-mers. Reading is serial; the other steps are parallel. */
const BUILD_SECONDS_PER_GBP = 60;
const LOAD_SECONDS_PER_GBP = 24;
const SEARCH_SECONDS_PER_GBP = 18;
const READ_SECONDS_PER_GBP = 5;
const DENOISE_SECONDS_PER_GBP = 75;
/** Each sample counts its marks over the whole index. That of marker genes has many more runs for each k-mer. */
const MARK_SECONDS_PER_GBP = { genomes: 0.2, 'marker-genes': 3 };
/** Seconds for each sample, whatever its size: to plan its trimming, and to store its result. */
const SAMPLE_SECONDS = { serial: 0.008, parallel: 0.03 };
const DENOISED_SAMPLE_SECONDS = { serial: 0.015, parallel: 0.05 };
const [MAX_CALIBRATION_SECONDS, CALIBRATION_BASES] = [8, 15e6];

/** A marker gene's k-mers are shared by more taxa in a larger reference, so each read takes longer to score. */
function getSearchSecondsPerGbp({ kind, sequences }: StoredClassifier['info']['reference']): number {
  return SEARCH_SECONDS_PER_GBP * (kind === 'genomes' ? 1 : Math.max(1, (sequences / 1000) ** 0.6));
}

/** Peak bytes spilled per window. The runs of genomes are smaller than their windows, and replace them one file at a time. */
const SPILL_BYTES = WINDOW_BYTES * (1 + 1 / WINDOW_FILE_COUNT);
const PACKED_BYTES = 0.25;
/** Disk bytes per read base: for the calls and read classes, and for two generations of hits between passes. */
const RESULT_BYTES = 0.25;
const HIT_BYTES = 0.5;

/** Throws if `resources.memory` is insufficient. */
export function estimateBuild(
  { bases, k = DEFAULT_K, calibrates = false }: { bases: number; k?: number; calibrates?: boolean },
  resources: Resources,
): ResourceEstimate {
  const { threads, memory } = planBuild(bases, k, resources);
  const windowCount = (2 * bases) / (k - chooseMinimizerLength(k, PARTITION_MINIMIZER_LENGTH) + 2);
  const indexSeconds = (bases / 1e9) * (READ_SECONDS_PER_GBP + BUILD_SECONDS_PER_GBP / threads);
  // Calibration builds another index, and scores a number of reads that stops growing with the reference.
  const calibrationSeconds =
    indexSeconds + MAX_CALIBRATION_SECONDS * Math.min(1, Math.sqrt(bases / CALIBRATION_BASES));
  return {
    memory,
    disk: Math.ceil(1.1 * (SPILL_BYTES * windowCount + PACKED_BYTES * bases)),
    seconds: STARTUP_SECONDS + indexSeconds + (calibrates ? calibrationSeconds : 0),
  };
}

interface Workload {
  bases: number;
  samples: number;
  /** Only the sequence variants are then searched. */
  denoise?: boolean;
}

function estimateSearch(
  stored: StoredClassifier,
  { bases, samples, denoise }: Workload,
  resources: Resources,
): ResourceEstimate {
  const index = openIndex(stored);
  const groups = buildGroups(stored.taxonomy);
  const { threads, planner, shardCapacityBytes, memory } = withIndexFile(index.file, (reader) =>
    planMatching(index, reader, groups, resources),
  );
  const passes = planner.planShards(0, shardCapacityBytes).length;
  // A gzipped FASTQ has about half a byte for each base.
  const roundCount = partitionIntoRounds(
    Array(samples).fill(bases / samples / 2),
    getMaxRoundSamples(resources.memory),
  ).length;
  const loadNanoseconds =
    ((passes > 1 && !denoise ? roundCount : 1) * index.kmers * LOAD_SECONDS_PER_GBP) / threads;
  const markNanoseconds = denoise
    ? 0
    : (samples * index.kmers * MARK_SECONDS_PER_GBP[stored.info.reference.kind]) / threads;
  const secondsPerGbp = denoise
    ? DENOISE_SECONDS_PER_GBP / Math.min(threads, samples)
    : passes * (READ_SECONDS_PER_GBP / 4 + getSearchSecondsPerGbp(stored.info.reference) / threads);
  return {
    memory,
    disk: Math.ceil(bases * (RESULT_BYTES + (passes > 1 ? HIT_BYTES / roundCount : 0))),
    seconds: (loadNanoseconds + markNanoseconds + bases * secondsPerGbp) / 1e9,
  };
}

/** Throws if `resources.memory` is insufficient. The host's index is freed before the classifier's is loaded. */
export function estimateClassify(
  stored: StoredClassifier,
  workload: Workload,
  resources: Resources,
  hostClassifier?: StoredClassifier,
): ResourceEstimate {
  const searches = [stored, hostClassifier].flatMap((classifier) =>
    classifier ? estimateSearch(classifier, workload, resources) : [],
  );
  const { serial, parallel } = workload.denoise ? DENOISED_SAMPLE_SECONDS : SAMPLE_SECONDS;
  return {
    memory: Math.max(...searches.map(({ memory }) => memory)),
    disk: Math.max(...searches.map(({ disk }) => disk)),
    seconds:
      sum(searches.map(({ seconds }) => STARTUP_SECONDS + seconds)) +
      workload.samples * (serial + parallel / resources.threads),
  };
}

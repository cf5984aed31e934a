/** Plans the denoising of a study from each sample's first reads, so that all samples are cut alike. */
import { toFailure, type Failure } from '../contract/common/failure.ts';
import type { Sample } from '../contract/data/files.ts';
import { describePrimers, type Primer, type ReadQc } from '../contract/data/preprocessing.ts';
import type { ReadKind } from '../contract/jobs/denoise.ts';
import { PRIMERS_NOT_FOUND, toPrimers, type DetectedPrimer } from '../preprocess/known-primers.ts';
import { inferMissingPrimers, type RecordEnds } from '../preprocess/plan.ts';
import type { Workers } from '../runtime/pool.ts';
import { createStrandTable } from './orientation.ts';
import type { FilterPlan } from './read-filter.ts';
import { createSampleError } from './sample-plan.ts';
import type { SampleTasks } from './sample-tasks.ts';
import { findForeignStarts } from './start-sites.ts';
import { chooseTruncation, type ProbedRead } from './truncation.ts';

/** Records that are pooled over all samples for the study-wide choices. */
const POOLED_RECORDS = 1500;
const MIN_POOLED_PER_SAMPLE = 20;

const FOREIGN_START =
  'Its reads do not start at the same site as the other samples’, so the study may mix primer sets. Its variants cannot be compared with theirs.';

const READ_KIND_MESSAGES: Record<Exclude<ReadKind, 'amplicons'>, string> = {
  'no-qualities':
    'it is FASTA, and denoising needs the quality scores of FASTQ. Use the original FASTQ files.',
  shotgun:
    'its reads look like shotgun reads: they have no primers and do not start at one site. Denoising applies only to amplicons.',
  'noisy-long-reads':
    'its long reads have too many errors to find exact variants, as is usual for nanopore. Classify them read by read.',
};

export interface StudyPlanOptions {
  /** The forward and the reverse primer, in place of detection. */
  primers?: string[];
  /** The length of each unmerged mate, in place of the automatic choice. */
  truncate?: number[];
}

export interface PlannedSample<Input> {
  sample: Input;
  plan: FilterPlan;
  qc: ReadQc;
  warnings: string[];
}

export interface RejectedSample<Input> {
  sample: Input;
  /** Absent if the sample cannot be read, or has another primer set. */
  kind?: ReadKind;
  failure: Failure;
}

interface SurveyedSample<Input> {
  sample: Input;
  primers: DetectedPrimer[];
  pooledEnds: RecordEnds[];
}

/** Returns the most frequent primer, and the most frequent one of the same gene in the other direction. */
function pickPrimerPair(primers: DetectedPrimer[]): Primer[] {
  const [first] = primers;
  const second = primers.find(({ gene, isReverse }) => gene === first.gene && isReverse !== first.isReverse);
  return [first, second]
    .flatMap((primer) => (primer ? { ...primer, fraction: undefined } : []))
    .sort((a, b) => +a.isReverse - +b.isReverse);
}

/** Returns the primers that most samples have. A primer that the table lacks is inferred from all samples. */
function chooseStudyPrimers(surveys: SurveyedSample<Sample>[]): Primer[] {
  const pairs = surveys.map(({ primers }) => pickPrimerPair(primers)).filter((pair) => pair.length);
  const votes = [...Map.groupBy(pairs, describePrimers).values()];
  const known = votes.sort((a, b) => b.length - a.length || b[0].length - a[0].length)[0]?.[0] ?? [];
  const ends = surveys.flatMap((survey) => survey.pooledEnds);
  return [...known, ...inferMissingPrimers(ends, known)];
}

/** The plan does not depend on the order of `samples`. Planned samples are sorted by name. */
export async function planStudy<Input extends Sample>(
  samples: Input[],
  options: StudyPlanOptions,
  pool: Workers<SampleTasks>,
  onProgress: (fraction: number) => void,
): Promise<{ planned: PlannedSample<Input>[]; rejected: RejectedSample<Input>[] }> {
  const pooledCount = Math.max(MIN_POOLED_PER_SAMPLE, Math.ceil(POOLED_RECORDS / samples.length));
  const rejected: RejectedSample<Input>[] = [];
  const surveys: SurveyedSample<Input>[] = [];
  const sortedSamples = samples.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const surveyResults = pool.map(
    sortedSamples,
    async (thread, sample): Promise<SurveyedSample<Input> | RejectedSample<Input>> => {
      try {
        const { kind, ...survey } = await thread.surveyStudySample(sample, pooledCount);
        if (kind === 'amplicons') return { sample, ...survey };
        return { sample, kind, failure: toFailure(createSampleError(sample, READ_KIND_MESSAGES[kind])) };
      } catch (error) {
        return { sample, failure: toFailure(error) };
      }
    },
    1,
  );
  for await (const result of surveyResults) {
    if ('failure' in result) rejected.push(result);
    else surveys.push(result);
    onProgress((surveys.length + rejected.length) / samples.length / 2);
  }

  const primers = options.primers ? toPrimers(options.primers) : chooseStudyPrimers(surveys);
  const planned: PlannedSample<Input>[] = [];
  const unmergedReads: ProbedRead[][] = [[], []];
  const unprimedReads: Uint8Array[] = [];
  const startKmers: string[][][] = [];
  const planResults = pool.map(
    surveys,
    async (thread, { sample, primers: detectedPrimers }) => {
      try {
        return { sample, ...(await thread.planSample(sample, detectedPrimers, primers, pooledCount)) };
      } catch (error) {
        return { sample, failure: toFailure(error) };
      }
    },
    1,
  );
  for await (const result of planResults) {
    onProgress((1 + planned.length / surveys.length) / 2);
    if (result.failure) {
      rejected.push(result);
      continue;
    }
    const { sample, plan, qc, warnings } = result;
    if (options.primers && result.lacksPrimers) warnings.push(PRIMERS_NOT_FOUND);
    planned.push({ sample, plan, qc, warnings });
    startKmers.push(result.startKmers);
    result.unmergedReads.forEach((reads, mate) => unmergedReads[mate].push(...reads));
    unprimedReads.push(...result.unprimedReads);
  }

  const truncation = unmergedReads.map((reads, mate) => options.truncate?.[mate] ?? chooseTruncation(reads));
  const strands = createStrandTable(unprimedReads);
  for (const { plan, qc } of planned) {
    plan.truncation = qc.truncation = truncation;
    if (plan.minPrimerCount === 0) plan.strands = strands;
  }
  // With primers in every sample, `planSample` has compared them. Mixed strands start at either end.
  if (unprimedReads.length && !strands)
    findForeignStarts(startKmers).forEach(
      (isForeign, index) => isForeign && planned[index].warnings.push(FOREIGN_START),
    );
  return { planned, rejected };
}

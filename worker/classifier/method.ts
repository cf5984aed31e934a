import type { BuildParams, ClassifierInfo } from '../contract/jobs/build.ts';
import type { ClassifySettings } from '../contract/jobs/classify.ts';
import type { ConfidenceMetric } from '../contract/data/result.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import type { Batch } from '../io/batch.ts';
import type { ProbeAnalyzer } from '../preprocess/stage.ts';
import type { JobContext } from '../runtime/context.ts';
import type { Documents } from '../storage/documents.ts';
import type { Reference } from '../taxonomy/reference.ts';
import type { Calls } from './calls.ts';
import type { SpeciesEvidence } from './species-evidence.ts';
import type { DeferredBatch, FinishedBatch } from './batch-stages.ts';

export interface BuildOutput {
  k: number;
  summary: string;
  /** Method-specific documents, stored in classifier.sqlite. */
  documents: Documents;
}

export interface StoredClassifier {
  directory: string;
  info: ClassifierInfo;
  taxonomy: Taxonomy;
}

export interface SampleRun {
  /**
   * Reads the sample from its start. A multi-pass classifier gives `pass` and `passCount` for progress
   * reporting.
   */
  readBatches(pass?: number, passCount?: number): AsyncIterable<Batch>;
  /**
   * Receives every batch once, in order. It does not read `bases`, so that buffer may have been transferred.
   */
  acceptCalls(batch: Batch, calls: Calls): void;
  /**
   * If present, a method may use this instead of `readBatches` and `acceptCalls`, and call `prepareBatch` and
   * `finishBatch` in its worker threads.
   */
  deferred?: {
    readBatches(pass?: number, passCount?: number): AsyncIterable<DeferredBatch>;
    /** Receives every batch once, in order. */
    acceptBatch(finished: FinishedBatch): void;
  };
  /** If present, a classifier of genomes calls it after the last batch. Species verdicts then revise the calls. */
  acceptEvidence?(evidence: SpeciesEvidence): void;
  /** Records a warning about this sample only; it is stored with the result. */
  warn(message: string): void;
  /** A directory for temporary files, on the same file system as the result. */
  temporaryDirectory: string;
}

/** A loaded classifier. It stays usable after a sample fails. */
export interface Classifier {
  confidenceMetric: ConfidenceMetric;
  /**
   * True if the index is loaded shard by shard; the samples of a round must then be classified concurrently.
   */
  isSharded?: boolean;
  /** How many samples it should be given at once, unless it is sharded. The default is 1. */
  concurrentSampleCount?: number;
  /** Runs `analyzeProbe` in one of the classifier's threads. */
  analyzeProbe?: ProbeAnalyzer;
  /** Resolves to method-specific documents for the sample, stored in result.sqlite. */
  classify(run: SampleRun): Promise<Documents>;
  close(): Promise<void>;
}

export interface Method {
  /** Writes the method's binary files into `directory`. */
  build(
    reference: Reference,
    params: BuildParams,
    directory: string,
    context: JobContext,
  ): Promise<BuildOutput>;
  open(stored: StoredClassifier, settings: ClassifySettings, context: JobContext): Promise<Classifier>;
}

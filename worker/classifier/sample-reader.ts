import { resolve } from 'node:path';
import { prepareBatch, type DeferredBatch } from './batch-stages.ts';
import { listHostRecords } from './host-mask.ts';
import type { FileFingerprint, Sample } from '../contract/data/files.ts';
import type { Batch } from '../io/batch.ts';
import { getTotalBytes } from '../io/inputs.ts';
import { readRawBatches } from '../io/raw-batches.ts';
import { readLanes, readSample, type ReadOptions } from '../io/reads.ts';
import type { Preprocessing } from '../preprocess/stage.ts';
import type { ProgressCallback } from '../runtime/context.ts';

/** Reads and preprocesses a sample's batches, reports progress and records file fingerprints. */
export class SampleReader {
  /** Fraction of the input bytes read in the current pass. */
  fractionRead = 0;
  private readonly sample: Sample;
  private readonly options: ReadOptions;
  private readonly progress: ProgressCallback;
  private readonly preprocessing: Preprocessing | undefined;
  private readonly hostMask: Uint8Array | undefined;
  private readonly fingerprints = new Map<string, FileFingerprint>();

  constructor(
    sample: Sample,
    options: ReadOptions,
    progress: ProgressCallback,
    preprocessing?: Preprocessing,
    hostMask?: Uint8Array,
  ) {
    this.sample = sample;
    this.options = options;
    this.progress = progress;
    this.preprocessing = preprocessing;
    this.hostMask = hostMask;
  }

  /** Reads the sample from its start, as pass `pass` of `passCount`. */
  async *readBatches(pass = 0, passCount = 1): AsyncGenerator<Batch> {
    for await (const batch of readSample(this.sample, await this.startPass(pass, passCount)))
      yield prepareBatch(this.deferBatch(batch));
  }

  /** Like `readBatches`, but leaves the work on each batch to `prepareBatch`. */
  async *readDeferredBatches(pass = 0, passCount = 1): AsyncGenerator<DeferredBatch> {
    for await (const input of readLanes(this.sample, await this.startPass(pass, passCount), readRawBatches))
      yield this.deferBatch(input);
  }

  private deferBatch(input: DeferredBatch['input']): DeferredBatch {
    const { preprocessing, hostMask } = this;
    return { input, preprocessing, hostRecords: hostMask && listHostRecords(hostMask, input) };
  }

  private async startPass(pass: number, passCount: number): Promise<ReadOptions> {
    const { sample } = this;
    const totalBytes = Math.max(1, await getTotalBytes(sample.lanes.flat()));
    this.fractionRead = 0;
    return {
      ...this.options,
      onBytes: (byteCount) => {
        this.fractionRead = Math.min(1, this.fractionRead + byteCount / totalBytes);
        this.progress((pass + this.fractionRead) / passCount, `Classifying ${sample.name}`);
      },
      onFile: (fingerprint) => this.fingerprints.set(resolve(fingerprint.path), fingerprint),
    };
  }

  /** Returns the fingerprints by lane and mate. Valid after a complete pass. */
  getFingerprints(): FileFingerprint[][] {
    return this.sample.lanes.map((lane) => lane.map((file) => this.fingerprints.get(resolve(file))!));
  }
}

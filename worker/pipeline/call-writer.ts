import type { PackedCallBlock } from '../classifier/call-blocks.ts';
import type { Calls } from '../classifier/calls.ts';
import { ConfidenceHistogramBuilder } from '../classifier/histogram-builder.ts';
import { createCallsFile } from '../classifier/stored-result.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import { UsedTaxa } from '../classifier/used-taxa.ts';

/** Writes a sample's calls into its result directory, and counts them by taxon and confidence. */
export class CallWriter implements Disposable {
  readonly histogram: ConfidenceHistogramBuilder;
  readonly usedTaxa: UsedTaxa;
  private file: ReturnType<typeof createCallsFile> | undefined;

  constructor(directory: string, taxonomy: Taxonomy) {
    this.histogram = new ConfidenceHistogramBuilder(taxonomy);
    this.usedTaxa = new UsedTaxa(taxonomy.parents.length);
    this.file = createCallsFile(directory);
  }

  get bytesWritten(): number {
    return this.file!.size;
  }

  /** `packed` contains `calls` and `sizes`. */
  appendPackedBlock(packed: PackedCallBlock, calls: Calls, sizes?: Uint32Array): void {
    this.histogram.addCalls(calls, sizes);
    this.usedTaxa.addCalls(calls);
    this.file!.append(packed);
  }

  /** Makes the calls readable. */
  finish(): void {
    this.file!.finish();
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.file?.close();
    this.file = undefined;
  }
}

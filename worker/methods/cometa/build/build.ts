/**
 * Builds kmers.bin in three steps. Each works on chunks of bounded size and spills its output to disk:
 *
 * 1. Split each reference block into windows of k-mers, partitioned by minimizer.
 * 2. Colour each partition: find its distinct k-mers, the taxa of each, and the one position that stores it.
 * 3. Join the k-mers stored by each block into strings.
 *
 * The file is byte-identical for any thread count and partition count.
 */
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { MIN_K, MAX_K } from '../../../contract/data/cometa.ts';
import { InputError } from '../../../contract/common/failure.ts';
import type { JobContext } from '../../../runtime/context.ts';
import { markForTransfer } from '../../../runtime/threads.ts';
import { ArrayFileWriter } from '../../../storage/array-file.ts';
import { assertDiskSpace } from '../../../storage/disk.ts';
import { removePath } from '../../../storage/file-retry.ts';
import type { Reference } from '../../../taxonomy/reference.ts';
import { assertPartitionFits, getPartitionsPerFile, planBuild, type BuildPlan } from './build-plan.ts';
import { createBuilderApi } from './builder.ts';
import { estimateBuild } from '../estimate.ts';
import { getIndexFilePath, type Index, type IndexSummary } from '../index/index-file.ts';
import { KmerCounter, type Tree } from '../index/kmer-counts.ts';
import { splitReferenceIntoBlocks } from './reference-blocks.ts';
import { locateColumn, type Row } from '../spill.ts';
import { startWorkers, type Workers } from '../workers.ts';

type Builders = Workers<ReturnType<typeof createBuilderApi>>;

const getMaxSequenceLength = ({ lengths }: Reference) =>
  lengths.reduce((maxLength, length) => Math.max(maxLength, length), 0);

export async function buildIndex(
  reference: Reference,
  k: number,
  directory: string,
  context: JobContext,
  plan: BuildPlan = planBuild(reference.bases, k, context, getMaxSequenceLength(reference)),
): Promise<Index> {
  if (k < MIN_K || k > MAX_K)
    throw new InputError(`The k-mer length (-k) for CoMeta must be from ${MIN_K} to ${MAX_K}, not ${k}.`);
  assertDiskSpace(directory, estimateBuild({ bases: reference.bases, k }, context).disk);
  const { partitions } = plan;
  const tree = { parents: reference.taxonomy.parents, ends: reference.taxonomy.ends };
  const spillDirectory = join(directory, 'spill');
  const builders = startWorkers('cometa-build', plan.threads, createBuilderApi);
  try {
    await mkdir(spillDirectory, { recursive: true });
    await builders.runOnEachThread((builder, thread) =>
      builder.start({ k, tree, partitions, spill: spillDirectory, thread }),
    );

    const bases: Row[] = [];
    /** By range of partitions: one row per block. */
    const windows: Row[][] = [];
    const blocks = splitReferenceIntoBlocks(reference, k, plan.blockBases);
    for await (const rows of builders.map(blocks, (builder, block) =>
      builder.splitBlock(markForTransfer(block, block.bases)),
    )) {
      bases.push(rows.bases);
      rows.windows.forEach((row, fileIndex) => (windows[fileIndex] ??= []).push(row));
      context.progress(
        0.35 * Math.min(1, (bases.length * plan.blockBases) / reference.bases),
        'Collecting k-mers',
      );
    }
    if (!windows.some((rows) => rows.some(({ ends }) => ends.at(-1)))) {
      throw new InputError(
        `No reference sequence has ${k} consecutive unambiguous bases. Choose a smaller k-mer length (-k).`,
      );
    }

    const runs: Row[] = [];
    const partitionsPerFile = getPartitionsPerFile(partitions);
    const partitionIndices = Array(partitions).keys();
    for await (const row of builders.map(partitionIndices, async (builder, partitionIndex) => {
      const partition = locateColumn(
        windows[Math.floor(partitionIndex / partitionsPerFile)],
        partitionIndex % partitionsPerFile,
      );
      assertPartitionFits(partition.bytes, plan, context);
      return builder.colourPartition(partition);
    })) {
      context.progress(0.35 + (0.45 * runs.push(row)) / partitions, 'Finding the groups of each k-mer');
      if (runs.length % partitionsPerFile && runs.length < partitions) continue;
      const consumedRows = windows[Math.ceil(runs.length / partitionsPerFile) - 1].splice(0);
      for (const file of new Set(consumedRows.map((row) => row.file))) await removePath(file);
    }

    const file = getIndexFilePath(directory);
    return { file, k, summary: await writeStrings(file, builders, runs, bases, tree, context) };
  } finally {
    await builders.close();
    await removePath(spillDirectory);
  }
}

async function writeStrings(
  file: string,
  builders: Builders,
  runs: Row[],
  bases: Row[],
  tree: Tree,
  context: JobContext,
): Promise<IndexSummary> {
  const writer = new ArrayFileWriter(file);
  try {
    const blockKmers: number[] = [];
    const blockStrings: number[] = [];
    let checksum = 0;
    let completedBlockCount = 0;
    const joinedBlocks = builders.map(bases.keys(), (builder, block) =>
      builder.joinBlock(locateColumn(runs, block), locateColumn([bases[block]], 0)),
    );
    for await (const { block, kmers, strings } of joinedBlocks) {
      context.progress(0.8 + (0.2 * ++completedBlockCount) / bases.length, 'Writing the index');
      if (!kmers) continue;
      writer.append(block);
      blockKmers.push(kmers);
      blockStrings.push(strings);
      for (const array of Object.values(block)) if (array.length) checksum = crc32(array, checksum);
    }
    const counter = new KmerCounter(tree);
    for (const counts of await builders.runOnEachThread((builder) => builder.getKmerCounts()))
      counter.merge(counts);
    const summary = {
      ...counter.finish(),
      blockKmers: Uint32Array.from(blockKmers),
      blockStrings: Uint32Array.from(blockStrings),
      checksum: Uint32Array.of(checksum),
    };
    writer.append(summary);
    writer.finish();
    return summary;
  } finally {
    writer.close();
  }
}

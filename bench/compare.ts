/** Alignment against parasail, distances and PCA against scikit-learn, and 10,000 genes. Options choose parts. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Aligner } from '../worker/comparison/aligner.ts';
import { fillDistances } from '../worker/comparison/distances.ts';
import { orientSequences } from '../worker/comparison/orientation.ts';
import { countPairs } from '../worker/comparison/pairs.ts';
import { computePrincipalComponents } from '../worker/comparison/pca.ts';
import { buildProfiles } from '../worker/comparison/profiles.ts';
import { compareSchema } from '../worker/contract/jobs/compare.ts';
import { formatBytes, formatCount, formatDuration } from '../worker/contract/common/format.ts';
import { sum } from '../worker/contract/common/numbers.ts';
import { Encoder, toSequences } from '../worker/encoding/encoder.ts';
import { toDenseRow } from '../worker/encoding/sparse.ts';
import { Heap } from '../worker/runtime/heap.ts';
import { Random } from '../worker/runtime/random.ts';
import {
  clearPath,
  METAMER,
  requirePackages,
  printTable,
  PYTHON,
  SHARED,
  timeProcess,
  getWorkDirectory,
} from './harness.ts';
import { readAllSequences } from './sequences.ts';

const GENES = join(SHARED, 'data/htl/references.fasta.gz');
const PCMER = { encoding: 'pcmer', k: 10, strand: 'forward' } as const;

const readOrientedGenes = async (file: string) => orientSequences(await readAllSequences(file));

function runPeer<Result>(...task: string[]): Result {
  return JSON.parse(timeProcess([PYTHON, join(import.meta.dirname, 'peers/compare.py'), ...task]).stdout);
}

async function timeFastestRound<Result>(rounds: number, operation: () => Result | Promise<Result>) {
  const runs = [];
  for (let round = 0; round < rounds; round++) {
    const started = performance.now();
    const result = await operation();
    runs.push({ result, seconds: (performance.now() - started) / 1000 });
  }
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

const formatRatio = (peerSeconds: number, metamerSeconds: number) =>
  `${(peerSeconds / metamerSeconds).toFixed(1)}x`;

async function benchmarkAlignment(): Promise<void> {
  const sets = {
    '100 genes of 100 genera': (await readOrientedGenes(GENES)).filter((_, gene) => gene % 10 === 0),
    Acetobacteraceae: await readOrientedGenes(join(SHARED, 'data/compare/Acetobacteraceae.fasta')),
    Actinomycetaceae: await readOrientedGenes(join(SHARED, 'data/compare/Actinomycetaceae.fasta')),
  };
  const scoring = compareSchema.parse({ reference: [GENES] });
  const rows = [];
  for (const [name, genes] of Object.entries(sets)) {
    const file = join(getWorkDirectory('compare'), 'genes.txt');
    writeFileSync(
      file,
      genes
        .map((gene) =>
          Buffer.from(gene)
            .toString()
            .replace(/[^ACGT]/g, 'N'),
        )
        .join('\n'),
    );
    const peerResult = runPeer<{ routine: string; seconds: number; scores: number[] }>('align', file);
    const metamerResult = await timeFastestRound(2, () => {
      const aligner = new Aligner(genes, scoring);
      return genes.flatMap((_, i) => [...aligner.computeScores(i, [...Array(i).keys()])]);
    });
    assert.deepEqual(metamerResult.result, peerResult.scores);
    const cells = genes.reduce(
      (sum, a, i) => genes.slice(0, i).reduce((row, b) => row + a.length * b.length, sum),
      0,
    );
    const formatCellRate = (seconds: number) => (cells / seconds / 1e9).toFixed(1);
    rows.push([
      name,
      formatCount(metamerResult.result.length),
      formatCellRate(metamerResult.seconds),
      `${formatCellRate(peerResult.seconds)} (${peerResult.routine})`,
      formatRatio(peerResult.seconds, metamerResult.seconds),
    ]);
  }
  printTable(
    'Smith-Waterman on one thread, in billions of cells a second. Every score is equal.',
    ['Genes', 'Pairs', 'Metamer', 'parasail', 'Speed-up'],
    rows,
  );
}

interface PeerVectors {
  distanceSeconds: Record<string, number>;
  distanceSum: number;
  pcaSeconds: Record<string, number>;
  coordinates: number[][];
  explained: number[];
}

async function benchmarkVectors(): Promise<void> {
  const genes = await readOrientedGenes(GENES);
  const matrix = new Encoder(PCMER).encode(toSequences(genes));
  const file = join(getWorkDirectory('compare'), 'vectors.f32');
  writeFileSync(file, Buffer.concat(genes.map((_, row) => new Uint8Array(toDenseRow(matrix, row).buffer))));
  const peerResult = runPeer<PeerVectors>('vectors', file, String(genes.length));

  const heap = new Heap();
  const triangle = heap.allocate(Uint32Array, countPairs(genes.length));
  const encoded = await timeFastestRound(3, () => buildProfiles(genes, PCMER, heap));
  const context = { threads: availableParallelism(), progress() {} };
  const distances = await timeFastestRound(3, () => fillDistances(encoded.result, triangle, heap, context));
  const pca = await timeFastestRound(7, () => computePrincipalComponents(encoded.result, heap));

  assert.equal(sum(triangle), peerResult.distanceSum);
  const errors = pca.result.map(({ coordinates, explained }, axis) => {
    assert(Math.abs(explained - peerResult.explained[axis]) < 1e-6);
    const getMaxDifference = (sign: number) =>
      Math.max(...coordinates.map((value, i) => Math.abs(sign * value - peerResult.coordinates[axis][i])));
    return Math.min(getMaxDifference(1), getMaxDifference(-1));
  });
  assert(Math.max(...errors) < 1e-3);

  const formatMilliseconds = (seconds: number) => `${formatCount(1000 * seconds)} ms`;
  const createRows = (name: string, metamerSeconds: number, secondsByRoutine: Record<string, number>) =>
    Object.entries(secondsByRoutine).map(([routine, seconds]) => [
      name,
      formatMilliseconds(metamerSeconds),
      routine,
      formatMilliseconds(seconds),
      formatRatio(seconds, metamerSeconds),
    ]);
  printTable(
    `1,000 genes as PC-mer vectors, k = 10. Encoding them takes ${formatMilliseconds(encoded.seconds)}, which is in neither column. ` +
      `The distances have the same sum, and no coordinate differs by over ${Math.max(...errors).toExponential(0)}.`,
    ['Step', 'Metamer', 'scikit-learn with', 'scikit-learn', 'Speed-up'],
    [
      ...createRows('Manhattan distances', distances.seconds, peerResult.distanceSeconds),
      ...createRows('PCA', pca.seconds, peerResult.pcaSeconds),
    ],
  );
}

/** Ten variants of each of the 1,000 genes, with 3% of their bases resampled. */
async function writeLargeSet(): Promise<string> {
  const random = new Random(1);
  const createVariant = (gene: Uint8Array) =>
    Buffer.from(gene)
      .toString()
      .replace(/./g, (base) => (random.nextFloat() < 0.03 ? 'ACGT'[random.nextInt(4)] : base));
  const records = (await readOrientedGenes(GENES)).flatMap((gene, i) =>
    Array.from(
      { length: 10 },
      (_, copy) => `>s${i}.${copy};tax=g:G${Math.floor(i / 10)},s:S${i};\n${createVariant(gene)}\n`,
    ),
  );
  const file = join(getWorkDirectory('compare'), 'large.fasta');
  writeFileSync(file, records.join(''));
  return file;
}

async function benchmarkScale(): Promise<void> {
  const out = clearPath(join(getWorkDirectory('compare'), 'large'));
  const { seconds, peakBytes } = timeProcess([
    ...METAMER,
    'compare',
    await writeLargeSet(),
    '--align',
    '--no-tables',
    '--out',
    out,
  ]);
  clearPath(out);
  printTable(
    '10,000 genes: three encodings, PCA, trees and a sample of alignments',
    ['Time', 'Peak memory'],
    [[formatDuration(seconds), formatBytes(peakBytes)]],
  );
}

export default async function benchmarkComparison(options: string[]): Promise<void> {
  requirePackages('python3-parasail', 'python3-sklearn');
  const parts = { alignment: benchmarkAlignment, vectors: benchmarkVectors, scale: benchmarkScale };
  for (const [name, runPart] of Object.entries(parts))
    if (options.length === 0 || options.includes(name)) await runPart();
}

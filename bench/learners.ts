/**
 * The learners beside scikit-learn: ten folds of the shotgun reads at genus, forward strand, two threads.
 *
 *   learners [LEARNER,.. [K,..]]   all eight at k = 8 and 12, then the two below
 *   learners accuracy              logistic regression at default settings, on both read sets
 *   learners small                 the quick learners at k = 7 on a third of the reads, whole process
 *   learners encoding              the encoders' speed on one thread
 *   learners headline              logistic regression at k = 8
 *
 * `--spend S` is how long scikit-learn may go on starting folds, and `--limit S` when it is stopped.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { STRANDS, type EncodingSettings } from '../worker/contract/data/encoding.ts';
import { formatBytes, formatPercent } from '../worker/contract/common/format.ts';
import { LEARNERS } from '../worker/contract/data/learners.ts';
import type { Run } from '../worker/contract/data/validation.ts';
import { Encoder, toSequences } from '../worker/encoding/encoder.ts';
import { readFold, type LabelledReads } from '../worker/evaluation/store.ts';
import { getRecordId, getSequence, type Batch } from '../worker/io/batch.ts';
import { readSequences } from '../worker/io/reads.ts';
import { readArrays } from '../worker/storage/array-file.ts';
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

const FOLDS = 10;

interface PeerTimeouts {
  spend: string;
  limit: string;
}

interface PeerFold {
  seconds: number;
  cpuSeconds: number;
  called: number[];
}

const getReadsFile = (set: string) => join(SHARED, `data/htl/${set}.fasta.gz`);
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** The whole command is timed, reading and encoding included. */
function timeValidation(set: string, options: string[], readsFile = getReadsFile(set)) {
  const out = clearPath(join(getWorkDirectory('learners'), 'validation'));
  const input = ['--reference', readsFile, '--taxonomy', join(SHARED, `data/htl/${set}.labels.tsv`)];
  const timing = timeProcess([
    ...METAMER,
    'validate',
    ...input,
    ...['--group-by', 'none'],
    ...options,
    ...'--rank genus --threads 2 --json --out'.split(' '),
    out,
  ]);
  const run: Run = JSON.parse(timing.stdout).runs[0];
  const folds = Array.from({ length: FOLDS }, (_, fold) => readFold(out, run.id, fold)!);
  // Genus is the deepest rank, so a read's taxon is its label.
  return { timing, run, folds, truth: readArrays<LabelledReads>(join(out, 'reads.bin')).taxa };
}

/** Only `fit` and `predict` are timed. If no fold ends within the limit, the times are lower bounds. */
function timeScikitLearn(
  learner: string,
  arrays: Record<string, Uint32Array | Int32Array>,
  { spend, limit }: PeerTimeouts,
) {
  const directory = getWorkDirectory('learners');
  for (const [name, array] of Object.entries(arrays)) writeFileSync(join(directory, name), array);
  const script = join(import.meta.dirname, 'peers/learners.py');
  const command = [
    'env',
    'OPENBLAS_NUM_THREADS=2',
    'OMP_NUM_THREADS=2',
    PYTHON,
    script,
    directory,
    learner,
    spend,
  ];
  const startSeconds = Date.now() / 1000;
  const timing = timeProcess(command, { limitSeconds: Number(limit) });
  const [first, ...lines] = timing.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const folds: PeerFold[] = lines.filter((line) => line.called);
  const getMeanPerFold = (key: 'seconds' | 'cpuSeconds') =>
    sum(folds.map((fold) => fold[key])) / folds.length;
  return {
    folds,
    processSeconds: timing.seconds,
    peakBytes: timing.peakBytes,
    seconds: folds.length ? getMeanPerFold('seconds') : startSeconds + Number(limit) - first.started,
    cpuSeconds: folds.length ? getMeanPerFold('cpuSeconds') : timing.cpuSeconds - first.cpuStarted,
  };
}

/** Runs both programs on the same folds and vectors. `readsFile` has `reads`. */
function timeBothPrograms(
  learner: string,
  k: number,
  reads: Uint8Array[],
  timeouts: PeerTimeouts,
  readsFile?: string,
) {
  const metamer = timeValidation(
    'sg',
    ['--model', learner, '-k', String(k), '--strand', 'forward'],
    readsFile,
  );
  const folds = new Int32Array(reads.length);
  metamer.folds.forEach(({ records }, fold) => records.forEach((record) => (folds[record] = fold)));
  const { starts, columns, values } = new Encoder({ encoding: 'pcmer', k, strand: 'forward' }).encode(
    toSequences(reads),
  );
  const arrays = {
    starts,
    columns: new Int32Array(columns),
    values: new Int32Array(values),
    labels: metamer.truth,
    folds,
  };
  return { metamer, peer: timeScikitLearn(learner, arrays, timeouts) };
}

function benchmarkSmallInput(batches: Batch[], timeouts: PeerTimeouts): void {
  const records = batches
    .flatMap((batch) =>
      Array.from({ length: batch.count }, (_, record) => ({
        id: getRecordId(batch, record),
        bases: getSequence(batch, record),
      })),
    )
    .filter((_, index) => index % 3 === 0);
  const file = join(getWorkDirectory('learners'), 'small.fasta');
  writeFileSync(file, records.map(({ id, bases }) => `>${id}\n${Buffer.from(bases)}\n`).join(''));
  const rows = ['lda', 'gnb', 'nc-mean', 'nc-median'].map((learner) => {
    const { metamer, peer } = timeBothPrograms(
      learner,
      7,
      records.map(({ bases }) => bases),
      timeouts,
      file,
    );
    const seconds = [metamer.timing.seconds, peer.processSeconds, FOLDS * peer.seconds];
    return [learner, ...seconds.map((value) => value.toFixed(2)), `${(seconds[1] / seconds[0]).toFixed(1)}x`];
  });
  printTable(
    `Ten folds of ${records.length} reads at k = 7`,
    ['Learner', 'Ours, s', 'scikit-learn, s', 'Of that, fit and predict', 'Speed-up'],
    rows,
  );
}

function benchmarkLearner(
  learner: string,
  k: number,
  reads: Uint8Array[],
  timeouts: PeerTimeouts,
): (string | number)[] {
  const { metamer, peer } = timeBothPrograms(learner, k, reads, timeouts);
  const calls = peer.folds.flatMap(({ called }, fold) =>
    called.map((theirs, i) => ({
      theirs,
      mine: metamer.folds[fold].called[i],
      truth: metamer.truth[metamer.folds[fold].records[i]],
    })),
  );
  const formatCallFraction = (predicate: (call: (typeof calls)[number]) => boolean) =>
    calls.length ? formatPercent(calls.filter(predicate).length / calls.length, 2) : '';
  const lowerBoundPrefix = calls.length ? '' : 'over ';
  return [
    learner,
    (metamer.timing.seconds / FOLDS).toFixed(2),
    lowerBoundPrefix + peer.seconds.toFixed(2),
    `${lowerBoundPrefix}${((FOLDS * peer.seconds) / metamer.timing.seconds).toFixed(1)}x`,
    `${lowerBoundPrefix}${((FOLDS * peer.cpuSeconds) / metamer.timing.cpuSeconds).toFixed(1)}x`,
    formatBytes(metamer.timing.peakBytes),
    lowerBoundPrefix + formatBytes(peer.peakBytes),
    formatPercent(metamer.run.accuracy, 2),
    peer.folds.length,
    formatCallFraction(({ mine, truth }) => mine === truth),
    formatCallFraction(({ theirs, truth }) => theirs === truth),
    calls.length ? calls.filter(({ mine, theirs }) => mine !== theirs).length : '',
  ];
}

function benchmarkLearners(
  learners: readonly string[],
  ks: number[],
  batches: Batch[],
  timeouts: PeerTimeouts,
): void {
  const reads = batches.flatMap((batch) =>
    Array.from({ length: batch.count }, (_, record) => getSequence(batch, record)),
  );
  const speed = ['Ours, s a fold', 'scikit-learn, s', 'Speed-up', 'By CPU time', 'Our memory', 'Its memory'];
  const accuracy = ['Our accuracy', 'Folds it ran', 'Ours on those', 'Its accuracy', 'Calls that differ'];
  for (const k of ks) {
    const rows = learners.map((learner) => benchmarkLearner(learner, k, reads, timeouts));
    printTable(`PC-mer at k = ${k}, beside scikit-learn`, ['Learner', ...speed, ...accuracy], rows);
  }
}

function benchmarkAccuracy(): void {
  const rows = ['sg', 'amp'].map((set) => {
    const { run, timing } = timeValidation(set, ['--model', 'lr', '-k', '12']);
    return [set, formatPercent(run.accuracy, 2), timing.seconds.toFixed(1), formatBytes(timing.peakBytes)];
  });
  printTable(
    'Logistic regression at k = 12 and default settings',
    ['Reads', 'Accuracy', 'Ten folds, s', 'Memory'],
    rows,
  );
}

/** The median of several rounds over the batches that the reader gives. */
function measureEncodingSpeed(settings: EncodingSettings, batches: Batch[]): string {
  const encoder = new Encoder(settings);
  const rounds = Array.from({ length: 7 }, () => {
    const started = performance.now();
    for (const batch of batches) encoder.encodeTransient(batch);
    return performance.now() - started;
  }).sort((a, b) => a - b);
  return (sum(batches.map(({ bases }) => bases.length)) / rounds[3] / 1000).toFixed(0);
}

function benchmarkEncoding(batches: Batch[]): void {
  const encodings = [
    ['pcmer', 8],
    ['pcmer', 12],
    ['pcmer', 16],
    ['fcgr', 7],
    ['walkim', 0],
  ] as const;
  const rows = encodings.map(([encoding, k]) => [
    encoding,
    k || '',
    ...STRANDS.map((strand) => measureEncodingSpeed({ encoding, k, strand }, batches)),
  ]);
  printTable('Encoding on one thread, Mbp/s', ['Encoding', 'k', ...STRANDS], rows);
}

export default async function runLearnerBenchmarks(args: string[]): Promise<void> {
  requirePackages('python3-sklearn');
  const {
    values: timeouts,
    positionals: [part, ks = '8,12'],
  } = parseArgs({
    args,
    allowPositionals: true,
    options: { spend: { type: 'string', default: '20' }, limit: { type: 'string', default: '100' } },
  });
  const batches = await Array.fromAsync(readSequences(getReadsFile('sg')));
  if (part === 'headline') return benchmarkLearners(['lr'], [8], batches, timeouts);
  if (part === 'small') return benchmarkSmallInput(batches, timeouts);
  if (part === 'accuracy') return benchmarkAccuracy();
  if (part === 'encoding') return benchmarkEncoding(batches);
  benchmarkLearners(part?.split(',') ?? LEARNERS, ks.split(',').map(Number), batches, timeouts);
  if (part) return;
  benchmarkAccuracy();
  benchmarkEncoding(batches);
}

/** Table 3 of the PC-mer paper, as docs/benchmarks/table-3.md has it. A run that is stopped resumes. */
import { join } from 'node:path';
import type { Run } from '../worker/contract/data/validation.ts';
import {
  clearPath,
  METAMER,
  requirePackages,
  printTable,
  SHARED,
  timeProcess,
  getWorkDirectory,
} from './harness.ts';

const SETS = ['sg', 'amp'] as const;

/** Accuracy in percent for k = 3 to 12, from Akbari Rokn Abadi, Mohammadi and Koohi, PLOS ONE 2024. */
const PAPER = {
  amp: [19.28, 40.09, 64.37, 82.62, 93.08, 96.95, 98.28, 98.52, 98.6, 98.63],
  sg: [6.49, 10.8, 21.12, 39.14, 59.61, 76.59, 88.39, 94.22, 96.61, 97.5],
};

const toPercentText = (fraction: number) => (100 * fraction).toFixed(2);
const formatAccuracy = ({ accuracy, spread }: Run) =>
  `${toPercentText(accuracy)} ± ${toPercentText(spread.accuracy)}`;

export default function benchmarkTable3(): void {
  requirePackages();
  const directory = getWorkDirectory('table-3');

  function runValidation(set: string, protocol: string, options: string): Run[] {
    const data = join(SHARED, 'data/htl', set);
    const files = ['--reference', `${data}.fasta.gz`, '--taxonomy', `${data}.labels.tsv`];
    const command = [
      ...METAMER,
      'validate',
      ...files,
      '--model',
      'lr',
      '--group-by',
      'none',
      ...options.split(' '),
      '--json',
    ];
    return JSON.parse(timeProcess([...command, '--out', join(directory, `${set}-${protocol}`)]).stdout).runs;
  }

  const measured = SETS.map((set) => ({
    set,
    lengths: runValidation(set, 'default', '-k 3-12'),
    leakFree: runValidation(set, 'leak-free', '-k 12 --group-by source')[0],
    ranks: runValidation(set, 'default', '-k 12 --rank class,order,family,genus'),
    forward: runValidation(set, 'forward', '-k 12 --strand forward')[0],
  }));

  const formatMeasures = (run: Run) => [
    formatAccuracy(run),
    ...[run.precision, run.recall, run.f1].map(toPercentText),
  ];
  const header = ['Accuracy', 'Precision', 'Recall', 'F1'];
  for (const { set, lengths, leakFree, forward } of measured) {
    printTable(
      `${set}, genus`,
      ['k', 'Paper’s accuracy', ...header],
      [
        ...lengths.map((run, row) => [run.k!, PAPER[set][row].toFixed(2), ...formatMeasures(run)]),
        ['12, forward strand', PAPER[set].at(-1)!.toFixed(2), ...formatMeasures(forward)],
        ['12, leak-free', '', ...formatMeasures(leakFree)],
      ],
    );
  }
  printTable(
    'Every rank, k = 12',
    ['Set', 'Rank', 'Taxa', ...header],
    measured.flatMap(({ set, ranks }) =>
      ranks.map((run) => [set, run.rank, run.classes, ...formatMeasures(run)]),
    ),
  );
  clearPath(directory);
}

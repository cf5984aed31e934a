import { existsSync, renameSync } from 'node:fs';
import { formatBytes, formatCount, formatPercent } from '../../worker/contract/common/format.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { clearPath, METAMER, printTable, timeProcess } from '../harness.ts';
import { getAmpliconPath, prepareClassifier } from './classifier.ts';
import { DESIGNS, writeRun } from './designs.ts';
import { readVariantTable, scoreRun } from './scoring.ts';
import { V4_DESIGN } from './simulate.ts';

const SAMPLE_COUNT = 4;

export function benchmarkSimulatedRuns(seeds: number[]): void {
  const rows = Object.entries(DESIGNS).map(([name, design]) => {
    const readCount = design.readLength ? 5000 : 1500;
    const scores = seeds.map((seed) => {
      const [reads, out] = ['simulated-reads', 'simulated-out'].map((path) =>
        clearPath(getAmpliconPath(path)),
      );
      const run = writeRun(reads, { ...design, seed }, { sampleCount: SAMPLE_COUNT, readCount });
      timeProcess([...METAMER, 'denoise', reads, '--out', out]);
      return scoreRun(run, readVariantTable(out));
    });
    const sumScores = (getValue: (score: (typeof scores)[0]) => number) => sum(scores.map(getValue));
    const expectedCount = sumScores((score) => score.expectedCount);
    return [
      name,
      `${expectedCount - sumScores(({ missed }) => missed.length)} of ${expectedCount}`,
      sumScores((score) => score.falseCount),
      formatPercent(sumScores((score) => score.keptCount) / (seeds.length * SAMPLE_COUNT * readCount)),
    ];
  });
  printTable(
    `Simulated runs, seeds ${seeds.join(', ')}`,
    ['Run', 'Variants of 30 reads found', 'False variants', 'Reads kept'],
    rows,
  );
}

export function prepareScaleReads(sampleCount: number, readCount: number): string {
  const reads = getAmpliconPath(`scale-${sampleCount}x${readCount}`);
  if (!existsSync(reads)) {
    const partial = clearPath(`${reads}.partial`);
    writeRun(partial, { ...V4_DESIGN, variantCount: 2000 }, { sampleCount, readCount, isCompressed: true });
    renameSync(partial, reads);
  }
  return reads;
}

export function benchmarkScale(sampleCount: number, readCount: number): void {
  const reads = prepareScaleReads(sampleCount, readCount);
  const out = clearPath(getAmpliconPath('scale-out'));
  const options = ['--denoise', '--with', prepareClassifier('pcmer'), '--memory', '2G', '--out', out];
  const classifying = timeProcess([...METAMER, 'classify', reads, ...options]);
  const exporting = timeProcess([...METAMER, 'export', out, '--format', 'table', '--rank', 'asv']);
  printTable(
    'From gzipped FASTQ to a table of classified variants',
    ['Samples', 'Pairs each', 'Seconds', 'CPU seconds', 'Peak memory', 'Rows'],
    [
      [
        sampleCount,
        formatCount(readCount),
        (classifying.seconds + exporting.seconds).toFixed(1),
        (classifying.cpuSeconds + exporting.cpuSeconds).toFixed(1),
        formatBytes(Math.max(classifying.peakBytes, exporting.peakBytes)),
        exporting.stdout.split('\n').length - 2,
      ],
    ],
  );
}

import { join } from 'node:path';
import { benchmarkInterleaved, clearPath, printTable, requirePackages, timeProcess } from '../harness.ts';
import { getAmpliconPath } from './classifier.ts';
import { writeRun } from './designs.ts';
import { V4_DESIGN, type RunDesign } from './simulate.ts';

const READ_COUNT = 200_000;

/** Both programs read plain FASTQ, trim and merge it, and write no reads. */
export function benchmarkTrimming(): void {
  requirePackages('fastp');
  const designs: Record<string, RunDesign> = {
    'Amplicon pairs with primers, 2 x 250': V4_DESIGN,
    'Pairs with inserts of 80 to 500 bases, 2 x 150': {
      ...V4_DESIGN,
      primers: undefined,
      lengths: [80, 500],
      readLength: 150,
    },
  };
  const rows = Object.entries(designs).map(([name, design]) => {
    const directory = clearPath(getAmpliconPath('trimming'));
    writeRun(directory, design, { sampleCount: 1, readCount: READ_COUNT });
    const [first, second] = [1, 2].map((mate) => join(directory, `s1_R${mate}.fastq`));
    const fastpOptions = '-w 1 -g --dont_eval_duplication -m --merged_out /dev/null'.split(' ');
    const { metamer, fastp } = benchmarkInterleaved({
      metamer: () =>
        timeProcess([process.execPath, join(import.meta.dirname, 'trim-reads.ts'), first, second]),
      fastp: () => timeProcess(['fastp', '-i', first, '-I', second, ...fastpOptions], { cwd: directory }),
    });
    const speedUp = fastp.cpuSeconds / metamer.cpuSeconds;
    return [name, metamer.cpuSeconds.toFixed(1), fastp.cpuSeconds.toFixed(1), `${speedUp.toFixed(1)}x`];
  });
  printTable(`CPU seconds for ${READ_COUNT} pairs`, ['Reads', 'Metamer', 'fastp', 'Speed-up'], rows);
}

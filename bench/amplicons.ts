/**
 * Trimming and denoising, beside fastp, vsearch and DADA2. With no arguments, every part but `scale` runs.
 *
 *   study [dada2]         the mouse study and its mock; `dada2` also times DADA2, which takes minutes
 *   simulated [SEED ...]  recall on simulated runs
 *   tags                  the mock's calls with tags, spacers and primers added
 *   trimming              beside fastp
 *   scale [SAMPLES READS] from FASTQ to a classified table
 */
import { benchmarkScale, benchmarkSimulatedRuns } from './amplicons/simulated.ts';
import { benchmarkStudy, benchmarkTags } from './amplicons/study.ts';
import { benchmarkTrimming } from './amplicons/trimming.ts';

export default function runAmpliconBenchmarks([part, ...options]: string[]): void {
  const numbers = options.map(Number);
  const parts = {
    study: () => benchmarkStudy(options.includes('dada2')),
    simulated: () => benchmarkSimulatedRuns(numbers.length ? numbers : [1, 2, 3]),
    tags: benchmarkTags,
    trimming: benchmarkTrimming,
  };
  if (part === 'scale') benchmarkScale(numbers[0] ?? 96, numbers[1] ?? 100_000);
  for (const [name, run] of Object.entries(parts)) if (name === (part ?? name)) run();
}

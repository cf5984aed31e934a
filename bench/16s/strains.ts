/** Calibration on near-identical 10 kbp strains, where every reference is a close candidate of every read. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../worker/runtime/random.ts';
import { addErrors } from '../../worker/sequence/simulate.ts';
import { clearPath, getWorkDirectory, METAMER, printTable, timeProcess } from '../harness.ts';

const GENOME_LENGTH = 10_000;
const STRAIN_COUNTS = [3000, 6000];
const DIVERGENCE = 0.001;

export function benchmarkStrains(): void {
  const directory = getWorkDirectory('16s/strains');
  const random = new Random(1);
  const ancestor = addErrors(Buffer.alloc(GENOME_LENGTH, 'A'), 0.75, random);
  const rows = STRAIN_COUNTS.map((strainCount) => {
    const file = join(directory, `${strainCount}.fasta`);
    const formatStrain = (_: unknown, id: number) =>
      `>${id} d__Viruses;s__Virus;t__${id}\n${addErrors(Buffer.from(ancestor), DIVERGENCE, random)}\n`;
    writeFileSync(file, Array.from({ length: strainCount }, formatStrain).join(''));
    const cpuSeconds = ['pcmer', 'cometa'].map((method) => {
      const out = clearPath(join(directory, 'classifier'));
      return timeProcess([...METAMER, 'build', '--method', method, '--reference', file, '--out', out])
        .cpuSeconds;
    });
    return [strainCount, ...cpuSeconds.map((seconds) => seconds.toFixed(1))];
  });
  printTable('CPU seconds to build, with calibration', ['Strains', 'PC-mer', 'CoMeta'], rows);
}

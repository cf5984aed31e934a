import { join } from 'node:path';
import { buildJob } from '../../worker/contract/jobs/build.ts';
import { runJob } from '../../worker/jobs/run.ts';
import { Random } from '../../worker/runtime/random.ts';
import { mutate, generateDna, createTemporaryDirectory } from './helpers.ts';

/** Two unrelated genera, of two strains each, and a CoMeta classifier of them. */
export async function buildSmallPanel() {
  const random = new Random(11);
  const genomes = { Alpha: generateDna(random, 20_000), Beta: generateDna(random, 20_000) };
  const records = Object.entries(genomes).flatMap(([genus, dna]) =>
    [dna, mutate(random, dna, 0.01)].map((strain, i) => `>${genus}${i} d__Bacteria;g__${genus}\n${strain}\n`),
  );
  const directory = createTemporaryDirectory({ 'reference.fasta': records.join('') });
  const [reference, classifier] = [join(directory, 'reference.fasta'), join(directory, 'classifier')];
  await runJob(buildJob, { reference: [reference], out: classifier });
  const sampleRead = (genus) => {
    const start = random.nextInt(19_000);
    return genomes[genus]?.slice(start, start + 100) ?? generateDna(random, 100);
  };
  /** Generates `counts[genus]` reads of each genus; an unknown genus gives random reads. */
  const generateFastq = (counts: Record<string, number>) =>
    Object.entries(counts)
      .flatMap(([genus, count]) =>
        Array.from(
          { length: count },
          (_, i) => `@${genus}.${i}x\n${sampleRead(genus)}\n+\n${'I'.repeat(100)}\n`,
        ),
      )
      .join('');
  return { reference, classifier, readOf: sampleRead, fastq: generateFastq };
}

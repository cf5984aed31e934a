import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { buildJob } from '../../worker/contract/jobs/build.ts';
import runBuildJob from '../../worker/jobs/kinds/build.ts';
import runPlanAnalysisJob from '../../worker/jobs/kinds/plan-analysis.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { Random } from '../../worker/runtime/random.ts';
import { createTemporaryDirectory, createTestContext, generateDna, mutate } from '../support/helpers.ts';

const random = new Random(7);
const genome = generateDna(random, 500_000);
const otherGenes = [1, 2, 3].map(() => generateDna(random, 1400));
const ribosomalGenes = String(gunzipSync(readFileSync(resolvePackagePath(STARTER.file))))
  .split('>')
  .filter((_, index) => index % 3000 === 1000)
  .map((record) => record.slice(record.indexOf('\n')).replaceAll('\n', ''));
const adapter = generateDna(random, 60);

function formatFastq(createRead: (index: number) => string, quality = 'I'): string {
  const reads = Array.from({ length: 120 }, (_, index) => createRead(index));
  return reads.map((bases, index) => `@r${index}\n${bases}\n+\n${quality.repeat(bases.length)}\n`).join('');
}
const pickGene = (genes: string[], index: number) => genes[index % genes.length];
const cutFragment = (index: number, length: number) => genome.slice(index * 4000, index * 4000 + length);
const formatAmplicons = (genes: string[]) =>
  formatFastq((index) => mutate(random, pickGene(genes, index).slice(500, 750), 0.005));

async function planFiles(files: Record<string, string>, paths = ['run'], classifiers: string[] = []) {
  const home = createTemporaryDirectory(files);
  const context = createTestContext();
  const plan = await runPlanAnalysisJob(
    { paths: paths.map((path) => join(home, path)), chosenReferences: [], classifiers },
    context,
  );
  return { ...plan, home, notes: context.notes };
}

test.each([
  [
    'Illumina 16S',
    formatAmplicons(ribosomalGenes),
    { isAmplicon: true, isLong: false, canDenoise: true },
    true,
  ],
  ['another gene', formatAmplicons(otherGenes), { isAmplicon: true, isLong: false, canDenoise: true }, false],
  [
    'nanopore 16S',
    formatFastq((index) => adapter + mutate(random, pickGene(ribosomalGenes, index), 0.05), '.'),
    { isAmplicon: true, isLong: true, canDenoise: false },
    true,
  ],
  [
    'Illumina shotgun',
    formatFastq((index) => cutFragment(index, 150)),
    { isAmplicon: false, isLong: false },
    false,
  ],
  [
    'nanopore shotgun with adapters',
    formatFastq((index) => adapter + cutFragment(index, 3000), '.'),
    { isAmplicon: false, isLong: true, canDenoise: false },
    false,
  ],
])('recognises %s reads', async (_, fastq, readType, fitsStarter) => {
  expect(await planFiles({ 'run/a.fastq': fastq })).toMatchObject({ readType, fitsStarter });
});

test('warns of a run with both amplicon and shotgun samples', async () => {
  const { notes } = await planFiles({
    'run/gut.fastq': formatAmplicons(otherGenes),
    'run/soil.fastq': formatFastq((index) => cutFragment(index, 150)),
  });
  expect(notes).toEqual([expect.stringMatching(/gut has short amplicon reads, and soil has short shotgun/)]);
});

test('tells metadata from labels, and reuses a classifier of the same reference or gene', async () => {
  const files = {
    'run/gut.fastq': formatAmplicons(otherGenes),
    'run/design.csv': 'sample,diet\ngut,fat\n',
    'run/SampleSheet.csv': 'Sample_ID,index\ngut,ACGT\n',
    'genes.fasta': otherGenes.map((gene, index) => `>g${index}\n${gene}\n`).join(''),
    'labels.tsv': otherGenes.map((_, index) => `g${index}\tk__Fungi;g__Genus${index}\n`).join(''),
  };
  const paths = ['labels.tsv', 'run', 'genes.fasta'];
  const { home, metadata, reference, readPaths } = await planFiles(files, paths);
  expect(readPaths).toEqual([join(home, 'run')]);
  expect(metadata).toMatchObject([{ columns: ['diet'] }]);
  expect(reference).toMatchObject({ sequences: 3, taxonomy: [join(home, 'labels.tsv')] });

  const out = join(home, 'classifier');
  const params = { reference: reference.reference, taxonomy: reference.taxonomy, calibrate: false, out };
  await runBuildJob(buildJob.params.parse(params), createTestContext());
  const recommend = async (changes: object, paths?: string[]) =>
    (await planFiles({ ...files, ...changes }, paths, [out])).recommendedClassifier;
  expect(await recommend({}, paths)).toBe(out);
  expect(
    await recommend({ 'labels.tsv': files['labels.tsv'].replace('Genus0', 'Genus9') }, paths),
  ).toBeUndefined();
  expect(await recommend({})).toBe(out);
  expect(await recommend({ 'run/gut.fastq': formatAmplicons(ribosomalGenes) })).toBeUndefined();
});

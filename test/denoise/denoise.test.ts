import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DESIGNS, writeRun } from '../../bench/amplicons/designs.ts';
import { readVariantTable, scoreRun } from '../../bench/amplicons/scoring.ts';
import { SimulatedRun, V4_DESIGN } from '../../bench/amplicons/simulate.ts';
import { denoiseSchema } from '../../worker/contract/jobs/denoise.ts';
import { WORK_DIRECTORY } from '../../worker/denoise/denoise.ts';
import { findSamples } from '../../worker/io/samples.ts';
import runDenoiseJob from '../../worker/jobs/kinds/denoise.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna } from '../support/dna.ts';
import {
  createTemporaryDirectory,
  createTestContext,
  hasShared,
  runCli,
  SHARED_DIRECTORY,
} from '../support/helpers.ts';

async function denoiseReads(
  paths: string[],
  overrides = {},
  out = createTemporaryDirectory(),
  orderSamples = (samples) => samples,
) {
  const context = createTestContext({ threads: 1, ...overrides });
  const samples = orderSamples((await findSamples(paths)).samples);
  await runDenoiseJob(denoiseSchema.parse({ samples, out }), context);
  return out;
}

const readOutput = (out: string) => readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8'));

test.each(Object.entries({ ...DESIGNS, 'HiFi without primers': { ...DESIGNS.HiFi, primers: undefined } }))(
  'simulated variants are found, and nothing else: %s',
  async (_, design) => {
    const reads = createTemporaryDirectory();
    const readCount = design.readLength ? 700 : 250;
    const run = writeRun(reads, { ...design, seed: 7, variantCount: 16 }, { sampleCount: 2, readCount });
    const { expectedCount, missed, falseCount, keptCount } = scoreRun(
      run,
      readVariantTable(await denoiseReads([reads])),
    );
    expect(expectedCount).toBeGreaterThan(3);
    expect({ missed, falseCount }).toEqual({ missed: [], falseCount: 0 });
    expect(keptCount).toBeGreaterThan(0.85 * 2 * readCount);
  },
);

test('a variant one base from another stays apart at 2% of its reads, and a chimera is removed', async () => {
  const random = new Random(2);
  const [first, second] = [generateDna(random, 200), generateDna(random, 200)];
  const sibling = first.slice(0, 90) + (first[90] === 'A' ? 'C' : 'A') + first.slice(91);
  const counts = [
    [first, 1500],
    [second, 400],
    [sibling, 30],
    [first.slice(0, 120) + second.slice(120), 25],
  ];
  const fastq = counts.map(([dna, count]) => `@r\n${dna}\n+\n${'I'.repeat(200)}\n`.repeat(count)).join('');
  let recordCount = 0;
  const reads = createTemporaryDirectory({
    'pond.fastq': fastq.replace(/^@r/gm, () => `@r${recordCount++}`),
  });
  const out = await denoiseReads([reads]);
  expect(readVariantTable(out).rows).toEqual(
    counts.slice(0, 3).map(([sequence, count]) => ({ sequence, counts: [count] })),
  );
  expect(readFileSync(join(out, 'steps.tsv'), 'utf8')).toContain(
    'pond\t1955\t1955\t1955\t1955\t1930\t0\t0\t0\t0\t0\t25\t',
  );
});

test('the output does not depend on threads, sample order or a stop', async () => {
  const reads = createTemporaryDirectory();
  writeRun(reads, { ...V4_DESIGN, variantCount: 16 }, { sampleCount: 3, readCount: 300 });
  const expected = readOutput(await denoiseReads([reads]));
  const out = createTemporaryDirectory();
  const stopAt = (stage: string, onStop = () => {}) => ({
    progress(_, currentStage) {
      if (currentStage !== stage) return;
      onStop();
      throw new Error('stopped');
    },
  });
  const listCheckpoints = () =>
    readdirSync(join(out, WORK_DIRECTORY)).map((name) => statSync(join(out, WORK_DIRECTORY, name)).ino);
  await expect(denoiseReads([reads], stopAt('Finding sequence variants'), out)).rejects.toThrow('stopped');
  const checkpoints = listCheckpoints();
  await expect(denoiseReads([reads], stopAt('Counting variants'), out)).rejects.toThrow('stopped');
  expect(listCheckpoints()).toEqual(checkpoints);
  expect(checkpoints).toHaveLength(3);
  await denoiseReads([reads], { threads: 2 }, out, (samples) => samples.toReversed());
  expect(readOutput(out)).toEqual(expected);
  await expect(denoiseReads([reads], {}, out)).rejects.toThrow(/already exists/);
});

test('each sample that cannot be denoised is named with the cause, and the others finish', () => {
  const random = new Random(3);
  const formatReads = (generate: () => string, quality: string) =>
    Array.from({ length: 60 }, generate)
      .map((dna, i) => `@r${i}\n${dna}\n+\n${quality.repeat(dna.length)}\n`)
      .join('');
  const [its] = new SimulatedRun({ ...DESIGNS['ITS of 140 to 520 bases'], variantCount: 4 }).createSample(
    'its',
    100,
  );
  const gene = `${V4_DESIGN.primers[0].replace('Y', 'C').replace('M', 'A')}${generateDna(random, 1000)}`;
  const directory = createTemporaryDirectory({
    'reads/fungi.fastq': its,
    'reads/shotgun.fastq': formatReads(() => generateDna(random, 150), 'I'),
    'reads/nanopore.fastq': formatReads(() => gene, '-'),
    'reads/poor.fastq': formatReads(() => gene.slice(0, 250), '#'),
    'reads/sanger.fasta': `>r\n${gene}\n`,
  });
  writeRun(join(directory, 'reads'), { ...V4_DESIGN, variantCount: 8 }, { sampleCount: 2, readCount: 200 });
  writeFileSync(join(directory, 'reads/blank.fastq'), '');
  const { status, stderr } = runCli(['denoise', 'reads', '--threads', '1', '--out', 'out'], directory);
  expect(status).toBe(2);
  for (const message of [
    /"fungi".*mixes primer sets.*ITS7.*515F\/806R/,
    /"shotgun".*look like shotgun reads/,
    /"nanopore".*too many errors/,
    /"sanger".*FASTA/,
    /poor: Denoising removed all 60 reads: 100% have low quality/,
  ])
    expect(stderr).toMatch(message);
  expect(readVariantTable(join(directory, 'out')).samples).toEqual(['blank', 'poor', 's1', 's2']);
});

test('a sample of another region is named, even where the primers were cut beforehand', async () => {
  const reads = createTemporaryDirectory();
  const design = { ...V4_DESIGN, variantCount: 8, primers: undefined };
  writeRun(reads, design, { sampleCount: 3, readCount: 100 });
  writeRun(reads, { ...design, seed: 2 }, { sampleCount: 1, readCount: 100 });
  const warnings = [];
  await denoiseReads([reads], { warn: (text) => warnings.push(text) });
  expect(warnings).toEqual([expect.stringMatching(/^s1: .*may mix primer sets/)]);
});

describe.skipIf(!hasShared)('../shared', () => {
  test('the mock gives DADA2’s 20 variants and at most 2 that are not in its genes', async () => {
    const study = join(SHARED_DIRECTORY, 'data/miseq-sop');
    const out = await denoiseReads([1, 2].map((mate) => join(study, `Mock_S280_L001_R${mate}_001.fastq.gz`)));
    const sequences = readVariantTable(out).rows.map(({ sequence }) => sequence);
    const dada2 = readVariantTable(join(SHARED_DIRECTORY, 'data/amplicons/dada2-miseq-sop'));
    const expected = dada2.rows.filter(({ counts }) => counts[dada2.samples.indexOf('Mock')]);
    expect(sequences).toEqual(expect.arrayContaining(expected.map(({ sequence }) => sequence)));
    const genes = readFileSync(join(study, 'HMP_MOCK.v35.fasta'), 'utf8');
    expect(sequences.filter((sequence) => !genes.includes(sequence)).length).toBeLessThanOrEqual(2);
  });
});

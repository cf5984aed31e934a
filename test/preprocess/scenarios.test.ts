import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describePrimers } from '../../worker/contract/data/preprocessing.ts';
import { surveySample } from '../../worker/denoise/sample-plan.ts';
import { getSequenceText } from '../../worker/io/batch.ts';
import { findSamples } from '../../worker/io/samples.ts';
import { planPreprocessing } from '../../worker/preprocess/plan.ts';
import { preprocessReads } from '../../worker/preprocess/preprocessor.ts';
import { readProbe } from '../../worker/preprocess/probe.ts';
import { createTemporaryDirectory, hasShared, runCli, SHARED_DIRECTORY } from '../support/helpers.ts';
import { exportToString, parseTsvRows } from '../support/results.ts';

const findSharedSamples = async (path: string) => (await findSamples([join(SHARED_DIRECTORY, path)])).samples;

describe.skipIf(!hasShared)('../shared', () => {
  test('untrimmed-tags: all four samples give the same 38 inserts', async () => {
    const samples = await findSharedSamples('cases/scenarios/untrimmed-tags/reads');
    const inserts = await Array.fromAsync(samples, async (sample) => {
      const probe = await readProbe(sample);
      const reads = preprocessReads(planPreprocessing(probe), probe);
      return Array.from({ length: reads.count }, (_, record) => getSequenceText(reads, record * reads.mates));
    });
    expect(inserts[0]).toHaveLength(38);
    expect(inserts).toEqual(Array(4).fill(inserts[0]));
  });

  test('adapter-in-genome: reads that run into the adapter are unclassified', async () => {
    const scenario = join(SHARED_DIRECTORY, 'cases/scenarios/adapter-in-genome');
    const directory = createTemporaryDirectory();
    runCli(
      [
        'build',
        '--method',
        'cometa',
        '--reference',
        join(scenario, 'genomes'),
        '--label-by',
        'file',
        '--out',
        'c',
      ],
      directory,
    );
    runCli(['classify', join(scenario, 'host.fastq'), '--with', 'c', '--out', 'run'], directory);
    expect(parseTsvRows(await exportToString(join(directory, 'run'), 'table')).slice(1)).toEqual([
      ['Unclassified', '', '', '100'],
    ]);
  });

  test.each([
    ['amplicons/with-primers', 'amplicons', '515F/806R (16S)'],
    ['amplicons/mock-hifi.fastq.gz', 'amplicons', '27F/1492R (16S)'],
    ['amplicons/zymo-nanopore.fastq.gz', 'noisy-long-reads', ''],
    ['htl/sg.fasta.gz', 'no-qualities', ''],
  ])('%s is %s', async (path, expectedKind, expectedPrimers) => {
    const { kind, primers } = await surveySample((await findSharedSamples(`data/${path}`))[0]);
    expect([kind, describePrimers(primers)]).toEqual([expectedKind, expectedPrimers]);
  });
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Reason } from '../../worker/contract/data/reason.ts';
import { readSelectionSchema, studySettings } from '../../worker/contract/data/study.ts';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import { Random } from '../../worker/runtime/random.ts';
import { readPage } from '../../worker/study/select-reads.ts';
import { createStudy } from '../../worker/study/study.ts';
import { createTestContext, generateDna } from '../support/helpers.ts';
import {
  buildClassifier,
  classifyReads,
  countCalls,
  exportResult,
  exportRows,
  simulateReads,
  toFasta,
} from './support.ts';

const random = new Random(3);
const [host, microbe, foreign] = [60_000, 40_000, 20_000].map((length) => generateDna(random, length));
const fastq = [
  ['host', host, 300],
  ['microbe', microbe, 40],
  ['foreign', foreign, 10],
]
  .map(([name, genome, count]) => simulateReads(random, name, genome, count))
  .join('');

let classifier: string;
let hostClassifier: string;
beforeAll(async () => {
  // The reference is contaminated with half of the host's genome.
  classifier = await buildClassifier({
    'genomes.fasta': `>a d__Bacteria;g__A;s__A real\n${microbe}\n>b d__Bacteria;g__B;s__B contaminated\n${host.slice(30_000)}\n`,
  });
  hostClassifier = await buildClassifier(
    { 'host.fasta': `>1\n${host.slice(0, 40_000)}\n>2\n${host.slice(20_000)}\n` },
    { labelBy: 'sequence' },
  );
});

test('host reads are counted apart, and either part can be saved', async () => {
  expect(Object.keys(await countCalls(await classifyReads(classifier, fastq)))).toContain(
    'host > B contaminated',
  );
  const result = await classifyReads(classifier, fastq, { hostClassifier });
  expect(await countCalls(result)).toEqual({ 'host >': 300, 'microbe > A real': 40, 'foreign >': 10 });
  expect(result.info.unclassifiedByReason[Reason.host]).toBe(300);
  expect(Object.keys(result.verdicts)).toEqual(['A real']);
  expect((await exportRows(result, 'table')).map((row) => [Object.values(row)[0], row.S])).toEqual([
    ['A real', '40'],
    ['Unclassified', '10'],
    ['Host (removed)', '300'],
  ]);

  const study = createStudy([result]);
  const countBrowsedReads = (taxon: string) =>
    readPage(
      study,
      study.samples[0],
      { ...studySettings.parse({}), ...readSelectionSchema.parse({ taxon }) },
      { offset: 0, limit: 1 },
    ).reads;
  expect(['unclassified', 'host'].map(countBrowsedReads)).toEqual([10, 300]);

  const countSavedReads = async (settings) => {
    const directory = await exportResult(result, 'sequences', settings);
    return Object.fromEntries(
      readdirSync(directory).map((name) => [
        name,
        readFileSync(join(directory, name), 'utf8').match(/^\+$/gm)!.length,
      ]),
    );
  };
  expect(await countSavedReads({ taxon: 'host', select: 'others' })).toEqual({ 'S.not_host.fastq': 50 });
  expect(await countSavedReads({ taxon: 'unclassified' })).toEqual({ 'S.unclassified.fastq': 10 });
  expect(await countSavedReads({})).toEqual({
    'S.A_real.fastq': 40,
    'S.host.fastq': 300,
    'S.unassigned.fastq': 10,
  });
});

test('noisy long host reads are removed, also before PC-mer', async () => {
  const genes = Array.from(
    { length: 4 },
    (_, index) => `>${index} g__G${index}\n${host.slice(2000 * index, 2000 * index + 1500)}\n`,
  );
  const pcmer = await buildClassifier(
    { 'genes.fasta': genes.join('') },
    { method: 'pcmer', calibrate: false },
  );
  const longReads = simulateReads(random, 'host', host, 50, { length: 4000, errorRate: 0.13 });
  const { info } = await classifyReads(pcmer, longReads + simulateReads(random, 'foreign', foreign, 5), {
    hostClassifier,
  });
  expect(info.unclassifiedByReason[Reason.host]).toBe(50);
  const withoutQualities = await classifyReads(classifier, toFasta(longReads), { hostClassifier });
  expect(withoutQualities.info.unclassifiedByReason[Reason.host]).toBe(50);
  await expect(classifyReads(classifier, fastq, { hostClassifier: pcmer })).rejects.toThrow(
    '--method cometa',
  );
});

test('a run continues only with the same host classifier', async () => {
  const { params } = await classifyReads(classifier, fastq, { hostClassifier });
  const resume = (settings) => runClassifyJob({ ...params, ...settings }, createTestContext({ threads: 1 }));
  expect(await resume({})).toMatchObject([{ reused: true }]);
  await expect(resume({ hostClassifier: undefined })).rejects.toThrow('--host-classifier: stored');
  await expect(resume({ hostClassifier: classifier })).rejects.toThrow('--host-classifier: stored');
});

import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { classifyJob } from '../../worker/contract/jobs/classify.ts';
import { getCountsAtThreshold } from '../../worker/contract/data/result.ts';
import { findSamples } from '../../worker/io/samples.ts';
import { runJob } from '../../worker/jobs/run.ts';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { runCli, createTemporaryDirectory } from '../support/helpers.ts';
import { buildSmallPanel } from '../support/panel.ts';

let panel;
beforeAll(async () => void (panel = await buildSmallPanel()));

function readCounts(directory) {
  const { info, taxonomy, histogram } = readResult(directory);
  const { direct, unclassified } = getCountsAtThreshold(
    taxonomy,
    histogram,
    info.reads,
    info.confidenceMetric.threshold,
  );
  const classifiedCounts = taxonomy.names
    .map((name, taxon) => [name, direct[taxon]])
    .filter(([, reads]) => reads);
  return { ...Object.fromEntries(classifiedCounts), unclassified };
}

async function runClassify(reads, out, extraParams = {}, options = {}) {
  const params = {
    samples: (await findSamples([reads])).samples,
    with: panel.classifier,
    out,
    ...extraParams,
  };
  return (await runJob(classifyJob, params, options)).outcome;
}

test('a corrupt sample is rejected by name, and the other samples finish', () => {
  const truncatedGzip = gzipSync(panel.fastq({ Alpha: 300 })).subarray(0, -200);
  const directory = createTemporaryDirectory({
    'reads/a.fastq': panel.fastq({ Alpha: 30, Beta: 20, Unknown: 5 }),
    'reads/b.fastq.gz': truncatedGzip,
    'reads/blank.fastq': '',
    'reads/c.fastq': panel.fastq({ Beta: 7 }),
  });
  const { status, stderr } = runCli(
    ['classify', 'reads', '--with', panel.classifier, '--out', 'out'],
    directory,
  );
  expect(status).toBe(2);
  expect(stderr).toMatch(/b\.fastq\.gz/);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(readdirSync(join(directory, 'out')).sort()).toEqual(['.metamer-run', 'a', 'blank', 'c']);
  expect(readCounts(join(directory, 'out/a'))).toEqual({ Alpha: 30, Beta: 20, unclassified: 5 });
  expect(readCounts(join(directory, 'out/blank'))).toEqual({ unclassified: 0 });
  expect(readCounts(join(directory, 'out/c'))).toEqual({ Beta: 7, unclassified: 0 });
  expect(readResult(join(directory, 'out/c')).info).toMatchObject({
    lengths: { sequences: 7, bases: 700, shortest: 100, longest: 100 },
    meanQuality: 40,
  });
});

test('a repeated run reuses finished samples, and neither reuses nor replaces a different result', async () => {
  const directory = createTemporaryDirectory({ 'a.fastq': panel.fastq({ Alpha: 10 }) });
  const [reads, out] = [join(directory, 'a.fastq'), join(directory, 'out')];
  expect(await runClassify(reads, out)).toMatchObject([{ reused: false, classifiedCount: 10 }]);
  expect(await runClassify(reads, out, { threads: 1 })).toMatchObject([
    { reused: true, classifiedCount: 10 },
  ]);
  await expect(runClassify(reads, out, { rule: 'paper' })).rejects.toThrow('other settings');
  writeFileSync(reads, panel.fastq({ Alpha: 10 }));
  expect((await runClassify(reads, out))[0].failure.message).toMatch(/other reads/);
  expect(readCounts(join(out, 'a'))).toEqual({ Alpha: 10, unclassified: 0 });
});

test('cancelling keeps the finished samples and removes the partial ones', async () => {
  const directory = createTemporaryDirectory({
    'reads/a.fastq': panel.fastq({ Alpha: 5 }),
    'reads/b.fastq': panel.fastq({ Beta: 1000 }).repeat(300),
  });
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === 'Classifying b' && controller.abort();
  const run = runClassify(
    join(directory, 'reads'),
    join(directory, 'out'),
    // One thread classifies one sample at a time, so a is finished when b starts.
    { threads: 1 },
    { signal: controller.signal, onProgress },
  );
  await expect(run).rejects.toMatchObject({ name: 'AbortError' });
  expect(readdirSync(join(directory, 'out'))).toEqual(['.metamer-run', 'a']);
});

describe('sequences with a count table', () => {
  async function classifyCountTable(formatTable) {
    const variants = ['Alpha', 'Beta', 'Unknown'].map(panel.readOf);
    const directory = createTemporaryDirectory({
      'variants.fasta': variants.map((dna, i) => `>v${i + 1}\n${dna}\n`).join(''),
      'counts.txt': formatTable(variants),
    });
    const counts = join(directory, 'counts.txt');
    const outcomes = await runClassify(join(directory, 'variants.fasta'), join(directory, 'out'), { counts });
    return Object.fromEntries(outcomes.map((outcome) => [outcome.sample, readCounts(outcome.directory)]));
  }

  test.each([
    ['a row for each variant', () => 'id,soil,lake\nv2,0,9\nv1,5,\nv3,2,1\n'],
    [
      'BIOM’s layout',
      () =>
        '# Constructed from biom file\n#OTU ID\tsoil\tlake\ttaxonomy\nv1\t5.0\t0.0\tx\nv2\t0.0\t9.0\tx\nv3\t2.0\t1.0\tx\n',
    ],
    ['a column for each sequence', (variants) => `"",${variants}\nsoil,5,0,2\nlake,0,9,1\n`],
    [
      'mothur’s shared file',
      () => 'label\tGroup\tnumOtus\tv1\tv2\tv3\n0.03\tsoil\t3\t5\t0\t2\n0.03\tlake\t3\t0\t9\t1\n',
    ],
    ['R’s exponents', () => 'id,soil,lake\nv2,0,9e+00\nv1,5e+00,\nv3,2,1\n'],
  ])('become its samples: %s', async (_, formatTable) => {
    expect(await classifyCountTable(formatTable)).toEqual({
      soil: { Alpha: 5, unclassified: 2 },
      lake: { Beta: 9, unclassified: 1 },
    });
  });

  test.each([
    ['id,soil\nv1,0.25\n', /line 2.*not a whole number/],
    ['id,soil\nv1,2e+09\n', /line 2.*below a billion/],
    ['id,soil\nv1,3\nv9,1\n', /line 3 \(v9\): no sequence/],
  ])('are rejected if a count is ambiguous or invalid', async (table, message) => {
    await expect(classifyCountTable(() => table)).rejects.toThrow(message);
  });
});

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { readCalls, readResult } from '../../worker/classifier/stored-result.ts';
import { describeVerdict } from '../../worker/contract/data/profile.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna, mutate } from '../support/helpers.ts';
import {
  buildClassifier,
  classifyReads,
  countCalls,
  exportResult,
  exportRows,
  simulateReads,
  toFasta,
} from './support.ts';

const random = new Random(7);
const generate = (length: number) => generateDna(random, length);
const diverge = (bases: string, rate: number) => mutate(random, bases, rate);
const simulate = (name: string, genome: string, count: number, options = {}) =>
  simulateReads(random, name, genome, count, options);

const core = generate(200_000);
/** A strain has the reference's alleles in most of its core genome, and its sibling's in the rest. */
const [coli, flexneri] = [0, 1].map(() => diverge(core, 0.008) + generate(40_000));
const coliStrain = coli.slice(0, 175_000) + flexneri.slice(175_000, 200_000) + coli.slice(200_000);
const [gonorrhoeae, pneumoniae, pylori] = [100_000, 400_000, 60_000].map(generate);
const [plasmid, virus] = [12_000, 12_000].map(generate);
const GENOMES = {
  coli: ['Enterobacteriaceae;Escherichia;Escherichia coli', coli],
  flexneri: ['Enterobacteriaceae;Shigella;Shigella flexneri', flexneri],
  pneumoniae: ['Enterobacteriaceae;Klebsiella;Klebsiella pneumoniae', pneumoniae, plasmid],
  gonorrhoeae: ['Neisseriaceae;Neisseria;Neisseria gonorrhoeae', gonorrhoeae],
  pylori1: ['Helicobacteraceae;Helicobacter;Helicobacter pylori', diverge(pylori, 0.03)],
  pylori2: ['Helicobacteraceae;Helicobacter;Helicobacter pylori', diverge(pylori, 0.03)],
  virus: ['Orthomyxoviridae;Alphainfluenzavirus;Influenza A virus', virus],
};

let classifier: string;
beforeAll(async () => {
  const contigs = Object.entries(GENOMES).flatMap(([assembly, [lineage, ...sequences]]) =>
    sequences.map((bases, index) => ({ id: `${assembly}_${index}`, bases, assembly, lineage })),
  );
  const formatRow = ({ id, assembly, lineage }) =>
    [id, assembly === 'virus' ? 'Viruses' : 'Bacteria', ...lineage.split(';'), assembly].join('\t');
  classifier = await buildClassifier({
    'genomes.fasta': contigs.map(({ id, bases }) => `>${id}\n${bases}\n`).join(''),
    'labels.tsv': ['id\tdomain\tfamily\tgenus\tspecies\tassembly', ...contigs.map(formatRow)].join('\n'),
  });
});

describe('a relative that the reference lacks', () => {
  const fastq = simulate('relative', diverge(gonorrhoeae, 0.06), 1000);

  test('stops at the genus in every export, and keeps the paper’s scores', async () => {
    const result = await classifyReads(classifier, fastq);
    const verdict = result.verdicts['Neisseria gonorrhoeae'];
    expect(verdict).toMatchObject({ status: 'related', genome: { name: 'gonorrhoeae' } });
    expect(verdict.identity).toBeCloseTo(0.94, 2);
    expect(describeVerdict(result.taxonomy, verdict)).toMatch(/^A relative of Neisseria gonorrhoeae/);
    const calls = await countCalls(result);
    expect(Object.keys(calls).sort()).toEqual(['relative >', 'relative > Neisseria']);
    expect(calls['relative > Neisseria']).toBeGreaterThan(900);
    expect(await exportRows(result, 'profile')).toMatchObject([
      {
        taxon: 'Neisseria sp., closest to N. gonorrhoeae',
        rank: 'genus',
        status: 'related',
        relative_abundance: '1',
      },
    ]);
    const report = readFileSync(await exportResult(result, 'kraken-report'), 'utf8');
    expect(report).toContain(`\t${calls['relative > Neisseria']}\t${calls['relative > Neisseria']}\tG\t`);
    expect(report).not.toContain('gonorrhoeae');
    const rows = await exportRows(result, 'reads');
    expect(rows.find(({ rank }) => rank === 'genus')).toMatchObject({ stopped_by: 'related' });

    const listScores = async (source) =>
      (await exportRows(source, 'reads', { confidence: 0 })).map((row) => [row.lineage, row.match_score]);
    expect(await listScores(result)).toEqual(
      await listScores(await classifyReads(classifier, fastq, { rule: 'paper', matchCutoff: 0 })),
    );
  });

  test('is named and flagged in the table, the workbook and the first section of the report', async () => {
    const result = await classifyReads(classifier, fastq);
    const name = 'Neisseria sp., closest to N. gonorrhoeae';
    const flag = `${name} (related organism)`;
    expect((await exportRows(result, 'table'))[0]).toMatchObject({ taxon: name, flag });
    expect((await exportRows(result, 'table', { rank: 'genus' }))[0]).toMatchObject({
      taxon: 'Neisseria',
      flag,
    });
    const workbook = unzipSync(readFileSync(await exportResult(result, 'xlsx')));
    expect(Buffer.concat(Object.values(workbook)).toString()).toContain(flag);
    const report = readFileSync(await exportResult(result, 'report', { sections: [] }), 'utf8');
    expect(/<h2[^>]*>(.*?)<\/h2>/.exec(report)![1]).toBe('Findings');
    expect(report).toContain('Coverage of Neisseria gonorrhoeae');
  });

  test.each([[{ verdicts: false }], [{ rule: 'paper' }]])('gets the species with %o', async (settings) => {
    const result = await classifyReads(classifier, fastq, settings);
    expect(Object.keys(await countCalls(result))).toContain('relative > Neisseria gonorrhoeae');
    await expect(exportResult(result, 'profile')).rejects.toThrow('has no species profile');
  });

  test('is present if the genomes of the species are as far from each other', async () => {
    const { verdicts } = await classifyReads(classifier, simulate('strain', diverge(pylori, 0.035), 1000));
    expect(verdicts['Helicobacter pylori'].identity).toBeLessThan(0.96);
    expect(verdicts['Helicobacter pylori'].status).toBe('present');
  });
});

describe('a sibling species', () => {
  const strainReads = simulate('coli', coliStrain, 6000);

  test('is unsupported beside a strain that has some of its alleles, whose reads it returns', async () => {
    const result = await classifyReads(classifier, strainReads);
    expect(result.verdicts['Shigella flexneri']).toMatchObject({
      status: 'unsupported',
      cause: 'spill-over',
      relativeAbundance: 0,
    });
    expect(result.verdicts['Shigella flexneri'].bestMatchReads).toBeGreaterThan(400);
    const calls = await countCalls(result);
    expect(calls['coli > Escherichia coli']).toBeGreaterThan(5850);
    expect(calls['coli > Shigella flexneri']).toBeUndefined();

    // A moved read has the score of its new species, which was its runner-up.
    const evidence = await exportRows(result, 'read-evidence');
    const moved = (await exportRows(result, 'reads')).flatMap((row, index) =>
      row.rank === 'species' && evidence[index].best_guess.endsWith('flexneri')
        ? [[row.match_score, evidence[index].runner_up_score]]
        : [],
    );
    expect(moved.length).toBeGreaterThan(300);
    expect(moved.filter(([score, expected]) => score !== expected)).toEqual([]);
  });

  test('is present at a twenty-fifth of the strain’s depth', async () => {
    const { verdicts } = await classifyReads(classifier, strainReads + simulate('flexneri', flexneri, 240));
    expect(verdicts['Shigella flexneri'].status).toBe('present');
    expect(verdicts['Shigella flexneri'].relativeAbundance).toBeLessThan(0.15);
  });
});

test.each([30, 600])('%i reads of a plasmid do not make its species present', async (count) => {
  const result = await classifyReads(
    classifier,
    simulate('coli', coli, 1000) + simulate('plasmid', plasmid, count),
  );
  expect(result.verdicts['Klebsiella pneumoniae']).toMatchObject({ status: 'unsupported', cause: 'narrow' });
  expect(Object.keys(await countCalls(result))).not.toContain('plasmid > Klebsiella pneumoniae');
});

test('few reads give a wide interval, and short matches of unrelated DNA change nothing', async () => {
  const strain = diverge(pneumoniae, 0.015);
  const strayReads = Array.from({ length: 20 }, (_, index) =>
    simulate(
      'stray',
      generate(60) +
        (index % 2 ? pneumoniae : gonorrhoeae).slice(3000 * index, 3000 * index + 25) +
        generate(65),
      1,
    ),
  );
  const few = await classifyReads(classifier, simulate('strain', strain, 12) + strayReads.join(''));
  const many = await classifyReads(classifier, simulate('strain', strain, 1200));
  const getWidth = ({ verdicts }) =>
    verdicts['Klebsiella pneumoniae'].identityInterval.reduce((low, high) => high - low);
  expect(few.verdicts['Klebsiella pneumoniae'].status).toBe('present');
  expect(few.verdicts['Neisseria gonorrhoeae'].status).not.toBe('present');
  expect(getWidth(few)).toBeGreaterThan(4 * getWidth(many));
  expect(many.verdicts['Klebsiella pneumoniae'].identity).toBeCloseTo(0.985, 2);
});

test('the cut-off follows read errors and divergence, unless it is given', async () => {
  const fastq = simulate('long', pneumoniae, 200, { length: 3000, errorRate: 0.16 });
  const result = await classifyReads(classifier, fastq);
  expect(result.verdicts['Klebsiella pneumoniae'].identityInterval[1]).toBe(1);
  expect((await countCalls(result))['long > Klebsiella pneumoniae']).toBeGreaterThan(190);
  expect(await countCalls(await classifyReads(classifier, fastq, { matchCutoff: 20 }))).toEqual({
    'long >': 200,
  });

  const diverged = await classifyReads(classifier, simulate('virus', diverge(virus, 0.1), 2000));
  expect(diverged.verdicts['Influenza A virus'].status).toBe('present');
  expect(diverged.verdicts['Influenza A virus'].breadth).toBeGreaterThan(0.7);
});

describe('abundance', () => {
  // Equal depths of genomes of 240, 240, 412 and 100 kbp.
  const fastq = [
    ['coli', coli],
    ['flexneri', flexneri],
    ['pneumoniae', pneumoniae + plasmid],
    ['gonorrhoeae', gonorrhoeae],
  ]
    .map(([name, genome]) => simulate(name, genome, genome.length / 100))
    .join('');

  test('is corrected for genome length, with tied reads shared out', async () => {
    const result = await classifyReads(classifier, fastq);
    const rows = await exportRows(result, 'profile');
    expect(rows).toHaveLength(4);
    for (const row of rows) {
      expect(Math.abs(Number(row.relative_abundance) - 0.25)).toBeLessThan(0.01);
      expect(Math.abs(Number(row.depth) - 1.5)).toBeLessThan(0.06);
    }
    const cells = await exportRows(result, 'table', { abundance: 'cells', values: 'shares' });
    expect(cells.filter((row) => Math.abs(Number(row.S) - 0.25) < 0.01)).toHaveLength(4);
    const families = await exportRows(result, 'profile', { rank: 'family' });
    expect(
      families.map(({ taxon, relative_abundance }) => [taxon, Number(relative_abundance).toFixed(2)]),
    ).toEqual([
      ['Enterobacteriaceae', '0.75'],
      ['Neisseriaceae', '0.25'],
    ]);
    const bracken = (await exportRows(result, 'bracken')).find(({ name }) => name === 'Escherichia coli')!;
    expect(Number(bracken.added_reads)).toBeGreaterThan(100);
    expect(Math.abs(Number(bracken.new_est_reads) - 2400)).toBeLessThan(80);
    expect(readFileSync(await exportResult(result, 'cami'), 'utf8')).toMatch(
      /Neisseria gonorrhoeae\t2[45]\.\d+\n/,
    );
  });

  test('does not depend on the thread count, and a result without its revisions is rejected', async () => {
    const [single, multiple] = [
      await classifyReads(classifier, fastq),
      await classifyReads(classifier, fastq, {}, { threads: 2 }),
    ];
    expect(multiple.profile).toEqual(single.profile);
    expect([...readCalls(multiple.directory)]).toEqual([...readCalls(single.directory)]);
    rmSync(join(single.directory, 'revisions.bin'));
    expect(() => readResult(single.directory)).toThrow('revisions.bin');
  });
});

test.each([
  ['one file', (first, second) => ({ 'all.fasta': first + second }), 'a'],
  ['a file each', (first, second) => ({ 'one.fasta': first, 'two.fasta': second }), 'one'],
  [
    'accessions',
    (first, second) => ({
      'all.fasta': first.replace('>a', '>GCF_000000001.1_a') + second.replace('>b', '>GCF_000000002.1_b'),
    }),
    'GCF_000000001.1',
  ],
])('two genomes of a species are told apart by %s', async (_, createFiles, name) => {
  const records = [
    ['a', gonorrhoeae],
    ['b', diverge(gonorrhoeae, 0.02)],
  ].map(([id, bases]) => `>${id} d__Bacteria;g__N;s__N x\n${bases}\n`);
  const { verdicts } = await classifyReads(
    await buildClassifier(createFiles(...records)),
    simulate('a', gonorrhoeae, 500),
  );
  expect(verdicts['N x']).toMatchObject({ genomeLength: 100_000, genome: { name } });
});

test('a species with an identical twin is reported at their genus', async () => {
  const fasta = ['x', 'y'].map((name) => `>${name} d__Bacteria;g__N;s__N ${name}\n${gonorrhoeae}\n`).join('');
  const result = await classifyReads(
    await buildClassifier({ 'twins.fasta': fasta }),
    simulate('a', gonorrhoeae, 200),
  );
  expect(await countCalls(result)).toEqual({ 'a > N': 200 });
  expect(await exportRows(result, 'profile')).toMatchObject([
    { lineage: 'Bacteria;N', flag: 'species cannot be told apart' },
  ]);
});

test.each([1500, 12_000])('%i reads of a strain between two species are one organism', async (count) => {
  const mosaic = core.replace(/.{1000}/g, (_, start) =>
    [coli, flexneri][(start / 1000) % 2].slice(start, start + 1000),
  );
  const result = await classifyReads(classifier, simulate('mosaic', mosaic, count));
  expect(await exportRows(result, 'profile')).toMatchObject([
    { lineage: 'Bacteria;Enterobacteriaceae', flag: 'species cannot be told apart', relative_abundance: '1' },
    { status: 'unsupported' },
  ]);
});

describe('a few reads of a species beside a shallow one', () => {
  const carrierReads = simulate('gonorrhoeae', gonorrhoeae, 700);

  test('are unsupported if they are scattered transposons at the other’s depth', async () => {
    const transposons = Array.from({ length: 8 }, (_, index) =>
      pneumoniae.slice(50_000 * index, 50_000 * index + 500),
    );
    const fastq = carrierReads + transposons.map((bases) => simulate('transposon', bases, 4)).join('');
    const { verdicts } = await classifyReads(classifier, fastq);
    expect(verdicts['Klebsiella pneumoniae']).toMatchObject({ status: 'unsupported', cause: 'mobile' });
  });

  test.each([1, 2])(
    'are present if they are spread, with each read of the sample %i times',
    async (copies) => {
      const fastq = (carrierReads + simulate('pneumoniae', pneumoniae, 14)).repeat(copies);
      expect((await classifyReads(classifier, fastq)).verdicts['Klebsiella pneumoniae'].status).toBe(
        'present',
      );
    },
  );
});

test('an organism that matches only in conserved genes stops at the domain', async () => {
  const genes = Array.from({ length: 20 }, (_, index) =>
    diverge(pneumoniae.slice(20_000 * index, 20_000 * index + 1000), 0.1),
  );
  const result = await classifyReads(classifier, genes.map((gene) => simulate('distant', gene, 8)).join(''));
  expect(await exportRows(result, 'profile')).toMatchObject([{ status: 'related', lineage: 'Bacteria' }]);
});

describe('long records without qualities', () => {
  const simulateLong = (genome: string) =>
    toFasta(simulate('long', genome, 100, { length: 2000, errorRate: 0.07 }));
  const relative = diverge(gonorrhoeae, 0.07);

  test('show their error rate, which is not taken for divergence', async () => {
    const { profile, verdicts } = await classifyReads(classifier, simulateLong(gonorrhoeae));
    expect(Math.abs(profile!.errorRate! - 0.07)).toBeLessThan(0.01);
    expect(verdicts['Neisseria gonorrhoeae'].status).toBe('present');
    const diverged = await classifyReads(classifier, simulateLong(relative));
    expect(diverged.verdicts['Neisseria gonorrhoeae'].status).toBe('related');
  });

  test('have no errors if they are contigs', async () => {
    const contigs = relative.replace(/.{2000}/g, (bases, start) => `>contig${start}\n${bases}\n`);
    const { profile, verdicts } = await classifyReads(classifier, contigs);
    expect(profile!.errorRate).toBeUndefined();
    expect(verdicts['Neisseria gonorrhoeae'].status).toBe('related');
  });
});

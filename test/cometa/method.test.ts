import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { estimateBuild } from '../../worker/methods/cometa/estimate.ts';
import { collectTaxonReads } from '../../worker/methods/cometa/evidence/read-evidence.ts';
import { readEvidence } from '../../worker/methods/cometa/index/stored.ts';
import { buildSchema } from '../../worker/contract/jobs/build.ts';
import { classifySchema } from '../../worker/contract/jobs/classify.ts';
import { exportSchema } from '../../worker/contract/jobs/export.ts';
import { sizesJob } from '../../worker/contract/jobs/sizes.ts';
import runBuildJob from '../../worker/jobs/kinds/build.ts';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import runExportJob from '../../worker/jobs/kinds/export.ts';
import runSizesJob from '../../worker/jobs/kinds/sizes.ts';
import { Random } from '../../worker/runtime/random.ts';
import { assertDiskSpace, getFreeBytes } from '../../worker/storage/disk.ts';
import { readCalls, readResult } from '../../worker/classifier/stored-result.ts';
import { reverseComplement } from '../support/dna.ts';
import { mutate, generateDna, createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

const random = new Random(1);
const sharedSequence = generateDna(random, 400);
const [alpha, beta, gamma] = [0, 1, 2].map(() => generateDna(random, 30_000));
const directory = createTemporaryDirectory({
  'reference.fasta': [
    `>a d__Life;g__Pair;s__Alpha\n${alpha}${sharedSequence}`,
    `>b d__Life;g__Pair;s__Beta\n${beta}${sharedSequence}`,
    `>c d__Life;g__Single;s__Gamma\n${gamma}${'G'.repeat(80)}${'CAG'.repeat(60)}`,
  ].join('\n'),
});
const reference = [join(directory, 'reference.fasta')];
const classifier = join(directory, 'classifier');
const createContext = () => createTestContext({ threads: 1 });

const buildClassifier = (out: string, params = {}, resources = {}) =>
  runBuildJob(buildSchema.parse({ reference, out, ...params }), { ...createContext(), ...resources });

async function classifyReads(reads: Record<string, string>, settings = {}, resources = {}) {
  const fasta = Object.entries(reads).map(([id, bases]) => `>${id}\n${bases}\n`);
  const workDirectory = createTemporaryDirectory({ 'reads.fasta': fasta.join('') });
  const samples = [{ name: 'S', lanes: [[join(workDirectory, 'reads.fasta')]] }];
  const params = classifySchema.parse({
    samples,
    with: classifier,
    out: join(workDirectory, 'run'),
    ...settings,
  });
  const [outcome] = await runClassifyJob(params, { ...createContext(), ...resources });
  if (outcome.failure) throw new Error(outcome.failure.message);
  return outcome.directory;
}

async function exportToFile(result: string, format: string, settings = {}) {
  const out = join(createTemporaryDirectory(), 'out');
  await runExportJob(exportSchema.parse({ results: [result], format, out, ...settings }), createContext());
  return out;
}

function readTsvRows(file: string) {
  const [header, ...rows] = readFileSync(file, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t'));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

const exportCalls = async (result: string, settings = {}) =>
  readTsvRows(await exportToFile(result, 'reads', settings)).map((row) =>
    [row.id, row.lineage, row.match_score, row.stopped_by].join(' '),
  );

beforeAll(() => buildClassifier(classifier));

describe('calls', () => {
  const reads = {
    reverse: reverseComplement(alpha.slice(500, 650)),
    tied: sharedSequence.slice(0, 150),
    weak: `${beta.slice(0, 25)}N${generateDna(random, 124)}`,
    short: 'ACGT',
    foreign: generateDna(random, 150),
    tail: `${generateDna(random, 89)}N${'G'.repeat(60)}`,
    repeat: `${generateDna(random, 89)}N${'CAG'.repeat(20)}`,
  };

  test('the default rule classifies matching reads and reports each stop reason', async () => {
    const result = await classifyReads(reads);
    expect(await exportCalls(result)).toEqual([
      'reverse Life;Pair;Alpha 150 ',
      'tied Life;Pair 150 tie',
      'weak  0 low-confidence',
      'short  0 too-short',
      'foreign  0 no-match',
      'tail  0 no-match',
      'repeat  0 low-complexity',
    ]);
    expect(await exportCalls(result, { confidence: 0 })).toContain('weak Life;Pair;Beta 25 ');
  });

  test('the paper rule applies no filters, and its cut-off cannot be lowered on export', async () => {
    expect(await exportCalls(await classifyReads(reads, { rule: 'paper' }), { confidence: 0 })).toEqual(
      expect.arrayContaining([
        'tail Life;Single;Gamma 60 ',
        'repeat Life;Single;Gamma 60 ',
        'weak  0 no-match',
      ]),
    );
  });

  test('match lists contain each group’s reads and every tied group', async () => {
    const lists = await exportToFile(await classifyReads(reads, { rule: 'paper', ties: 'all' }), 'matches');
    const readIds = (name: string) => readTsvRows(join(lists, name)).map(({ id }) => id);
    expect(readIds('S.species.Alpha.match.tsv')).toEqual(['reverse', 'tied']);
    expect(readIds('S.domain.Life.mismatch.tsv')).toEqual(['weak']);
    const tied = readTsvRows(join(lists, 'S.assigned.tsv')).filter(({ id }) => id === 'tied');
    expect(tied.map(({ lineage }) => lineage)).toEqual(['Life;Pair;Alpha', 'Life;Pair;Beta']);
    await expect(exportToFile(await classifyReads(reads), 'matches')).rejects.toThrow('--rule paper');
  });

  test('the table of reads shows every group that was followed', async () => {
    const exportReadTable = async (settings) =>
      readTsvRows(await exportToFile(await classifyReads(reads, settings), 'reads'));
    for (const settings of [{ ties: 'all' }, { compareOnly: true }]) {
      const [reverse, tied, weak] = await exportReadTable({ rule: 'paper', ...settings });
      expect(reverse).toMatchObject({ groups: 'Life;Pair;Alpha', stopped_by: '' });
      expect(tied.groups).toBe('Life;Pair;Alpha|Life;Pair;Beta');
      expect(weak).toMatchObject({ groups: '', stopped_by: 'no-match' });
    }
  });

  test('the score of a contig over 65,535 bases does not overflow', async () => {
    expect(
      await exportCalls(await classifyReads({ contig: [alpha, reverseComplement(alpha), alpha].join('N') })),
    ).toEqual(['contig Life;Pair;Alpha 90000 ']);
  });
});

describe('evidence', () => {
  test('reads from a single locus are flagged; dispersed reads are not, even from a distant relative', async () => {
    const reads = {};
    for (let i = 0; i < 60; i++) {
      reads[`a${i}`] = alpha.slice(400 * i, 400 * i + 150);
      reads[`b${i}`] = beta.slice(1000 + i, 1150 + i);
      reads[`c${i}`] = mutate(random, gamma.slice(400 * i, 400 * i + 150), 0.07);
    }
    const result = await classifyReads(reads);
    expect(readResult(result).info.notes).toEqual([expect.stringContaining('reads of Beta all match')]);
    const rows = readTsvRows(await exportToFile(result, 'evidence', { rank: 'species' }));
    expect(rows).toMatchObject([
      {
        lineage: 'Life;Pair;Alpha',
        reads: '60',
        kmers: '30377',
        kmers_seen: String(60 * 127),
        one_spot: 'no',
      },
      { lineage: 'Life;Pair;Beta', reads: '0', kmers_seen: String(59 + 127), one_spot: 'yes' },
      { lineage: 'Life;Single;Gamma', one_spot: 'no' },
    ]);
    expect(Number(rows[2].reads)).toBeGreaterThan(20);
  });

  test('a read stores its runner-up and the matched spans of both groups', async () => {
    const directory = await classifyReads({
      chimera: `${alpha.slice(0, 60)}N${beta.slice(0, 39)}N${alpha.slice(100, 149)}`,
    });
    expect(readTsvRows(await exportToFile(directory, 'read-evidence'))).toMatchObject([
      {
        best_guess: 'Life;Pair;Alpha',
        matched_bases: '1..60,102..150',
        runner_up: 'Life;Pair;Beta',
        runner_up_score: '39',
      },
    ]);
    const result = readResult(directory);
    const { rates, page } = collectTaxonReads(result, result.taxonomy.names.indexOf('Alpha'), {
      confidence: 0,
      offset: 0,
      limit: 5,
    });
    expect(rates.indexOf(1)).toBe(14);
    expect(page).toMatchObject([
      { id: 'chimera', guess: { score: 109 }, runnerUp: { name: 'Beta', spans: [[61, 100]] } },
    ]);
  });

  test('observed k-mers are reset between samples', async () => {
    const workDirectory = createTemporaryDirectory({ 'a.fasta': `>a\n${alpha}`, 'c.fasta': `>c\n${gamma}` });
    const samples = ['a', 'c'].map((name) => ({ name, lanes: [[join(workDirectory, `${name}.fasta`)]] }));
    await runClassifyJob(
      classifySchema.parse({ samples, with: classifier, out: join(workDirectory, 'run') }),
      createContext(),
    );
    const result = readResult(join(workDirectory, 'run/c'));
    expect(readEvidence(result).map(({ taxon }) => result.taxonomy.names[taxon])).toEqual([
      'Life',
      'Single',
      'Gamma',
    ]);
  });
});

describe('errors', () => {
  const getIndexPath = (copy: string) => join(copy, 'kmers.bin');
  test.each([
    ['truncated', (copy: string) => truncateSync(getIndexPath(copy), 5000)],
    [
      'changed in one bit',
      (copy: string) =>
        writeFileSync(
          getIndexPath(copy),
          readFileSync(getIndexPath(copy)).map((byte, offset) => byte ^ +(offset === 900)),
        ),
    ],
    [
      'that of another classifier',
      async (copy: string) => {
        await buildClassifier(`${copy}-other`, { k: 25 });
        cpSync(getIndexPath(`${copy}-other`), getIndexPath(copy));
      },
    ],
  ])('an index that is %s is rejected', async (_, corruptIndex) => {
    const copy = join(createTemporaryDirectory(), 'copy');
    cpSync(classifier, copy, { recursive: true });
    await corruptIndex(copy);
    await expect(classifyReads({ read: alpha }, { with: copy })).rejects.toThrow(/kmers\.bin: corrupt file/);
  });

  test('invalid settings are reported by name', async () => {
    const workDirectory = createTemporaryDirectory();
    await expect(buildClassifier(join(workDirectory, 'a'), { k: 11 })).rejects.toThrow('from 12 to 31');
    await expect(buildClassifier(join(workDirectory, 'b'), {}, { memory: 2 ** 26 })).rejects.toThrow(
      'the limit is 64 MB',
    );
    expect(readdirSync(workDirectory)).toEqual([]);
    await expect(classifyReads({ read: alpha }, {}, { memory: 2 ** 26 })).rejects.toThrow(
      'the limit is 64 MB',
    );
    await expect(classifyReads({ read: alpha }, { stride: 25 })).rejects.toThrow(
      '--stride (25) must be at most',
    );
    await expect(classifyReads({ read: alpha }, { fromRank: 'species', toRank: 'genus' })).rejects.toThrow(
      '--from-rank (species) must not be below',
    );
  });

  test('a build that exceeds the free disk space is rejected', () => {
    const { disk } = estimateBuild({ bases: getFreeBytes(directory) }, createContext());
    expect(() => assertDiskSpace(directory, disk)).toThrow('Free some space');
  });
});

test('sizes are measured at each k', async () => {
  const measured = await runSizesJob(
    sizesJob.params.parse({ reference, k: [24, 30], beside: join(createTemporaryDirectory(), 'x') }),
    createContext(),
  );
  expect(measured.map(({ k }) => k)).toEqual([24, 30]);
  expect(measured[0].bytes).toBe(readFileSync(join(classifier, 'kmers.bin')).length);
});

test('match lists of many sibling groups use small batches and preserve read order', async () => {
  const genes = Array.from({ length: 300 }, () => sharedSequence.slice(0, 40) + generateDna(random, 60));
  const workDirectory = createTemporaryDirectory({
    'genes.fasta': genes.map((gene, i) => `>${i} g__G${i}\n${gene}\n`).join(''),
  });
  const classifierDirectory = join(workDirectory, 'classifier');
  await buildClassifier(classifierDirectory, {
    reference: [join(workDirectory, 'genes.fasta')],
    method: 'cometa',
    calibrate: false,
  });
  const ids = Array.from({ length: 900 }, (_, i) => `r${i}`);
  const reads = Object.fromEntries(ids.map((id, i) => [id, genes[i % 300].slice(i % 7)]));
  const result = await classifyReads(reads, { with: classifierDirectory, rule: 'paper' });
  const blocks = [...readCalls(result)];
  expect(blocks.reduce((sum, { lists }) => sum + lists.byteLength, 0)).toBe(900 * 300 * 12);
  for (const { lists } of blocks) expect(lists.byteLength).toBeLessThan(1.01 * 2 ** 20);
  const rows = readTsvRows(await exportToFile(result, 'reads'));
  expect(rows.map(({ id, lineage }) => [id, lineage])).toEqual(ids.map((id, i) => [id, `G${i % 300}`]));
  expect(readResult(result).info.lengths.bases).toBe(Object.values(reads).join('').length);
});

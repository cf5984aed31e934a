import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buildSchema } from '../../worker/contract/jobs/build.ts';
import { classifySchema } from '../../worker/contract/jobs/classify.ts';
import { PRIMER_PRESETS } from '../../worker/contract/data/primers.ts';
import { scoreSchema } from '../../worker/contract/jobs/score.ts';
import { validateSchema } from '../../worker/contract/jobs/validate.ts';
import { toBuildSettings } from '../../worker/contract/data/validation.ts';
import { readBreakdown, readConfusedReads, readFold, readValidation } from '../../worker/evaluation/store.ts';
import buildValidationSection from '../../worker/export/sections/validation.ts';
import { LIGHT } from '../../worker/figures/common/theme.ts';
import runBuildJob from '../../worker/jobs/kinds/build.ts';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import score from '../../worker/jobs/kinds/score.ts';
import runValidateJob from '../../worker/jobs/kinds/validate.ts';
import runValidationPlanJob from '../../worker/jobs/kinds/validation-plan.ts';
import { Random } from '../../worker/runtime/random.ts';
import { runCli, generateDna, createTemporaryDirectory, createTestContext } from '../support/helpers.ts';
import { createReferenceFiles, createGenes, createReads, getReferencePaths } from './labelled.ts';

const GENES = createGenes();
const READS = createReads(GENES, 5);

function createParams(records, params = {}) {
  return validateSchema.parse({
    ...getReferencePaths(createTemporaryDirectory(createReferenceFiles(records))),
    model: ['nc-mean'],
    folds: 4,
    ...params,
  });
}
const runValidation = (records, params = {}, context = {}) =>
  runValidateJob(createParams(records, params), createTestContext({ threads: 1, ...context }));
const getScores = ({ runs }) => runs.map((configuration) => ({ ...configuration, seconds: undefined }));

describe('protocols', () => {
  it('random labels are learnt through leakage unless each source stays in one fold', async () => {
    const random = new Random(1);
    const unrelated = createGenes({ memberCount: 8 }).map((gene) => ({
      ...gene,
      dna: generateDna(random, 1200),
    }));
    const reads = createReads(unrelated, 6);
    const ungrouped = await runValidation(reads, { k: [12], groupBy: 'none' });
    expect(ungrouped.runs[0].accuracy).toBeGreaterThan(0.95);
    expect(ungrouped.runs[0].protocol).toMatchObject({ reads: 'given', sourcesKeptTogether: false });

    const grouped = await runValidation(reads, { k: [12] });
    expect(grouped.notes[0]).toContain('"Source" looks like');
    expect(grouped.runs[0].accuracy).toBeLessThan(0.35);
    expect(grouped.runs[0].protocol).toMatchObject({ sourcesKeptTogether: true, groupBy: 'Source' });

    const simulated = await runValidation(unrelated, { k: [12] });
    expect(simulated.runs[0].accuracy).toBeLessThan(0.35);
    expect(simulated.runs[0]).toMatchObject({
      reads: 48 * 30,
      protocol: { reads: 'shotgun', sourcesKeptTogether: true },
    });
  });

  it('simulates amplicons, and reports the number of sequences that are not amplified', async () => {
    const genesWithPrimers = GENES.map((gene, i) => ({
      ...gene,
      dna: i ? `GTGCCAGCAGCCGCGGTAA${gene.dna.slice(0, 250)}ATTAGATACCCTGGTAGTCC` : gene.dna,
    }));
    const { runs, notes } = await runValidation(genesWithPrimers, {
      primers: PRIMER_PRESETS[0].primers,
      readCount: 240,
      folds: 3,
    });
    expect(runs[0]).toMatchObject({ reads: 230, protocol: { reads: 'amplicon' } });
    expect(runs[0].accuracy).toBeGreaterThan(0.95);
    expect(notes).toEqual([expect.stringContaining('do not bind 1 sequence')]);
  });
});

describe('the grid', () => {
  const grid = {
    encoding: ['pcmer', 'fcgr', 'walkim'],
    k: [3, 7],
    model: ['nc-mean', 'gnb'],
    rank: ['Family', 'genus'],
  };

  it('emits every configuration, gives the same scores for any thread count, and produces a report section', async () => {
    const emitted = [];
    const out = join(createTemporaryDirectory(), 'validation');
    const parallel = await runValidation(
      READS,
      { ...grid, out },
      { threads: 2, emit: ({ id }) => emitted.push(id) },
    );
    expect(parallel.runs).toHaveLength(5 * 2 * 2);
    expect(emitted.toSorted()).toEqual(parallel.runs.map(({ id }) => id).sort());
    const singleRun = await runValidation(READS, { k: [7], model: ['gnb'] });
    expect(getScores(parallel)).toContainEqual(getScores(singleRun)[0]);

    const figures = buildValidationSection(out)!.blocks.flatMap((block) =>
      typeof block === 'function' ? block(LIGHT) : [],
    );
    expect(figures.map(({ title }) => title.split(':')[0])).toEqual([
      'Accuracy against k',
      'Memory and accuracy against k',
      'Confusion matrix',
    ]);
    const { vectors, accuracy } = parallel.runs
      .filter(
        (configuration) =>
          configuration.encoding === 'fcgr' && configuration.k === 7 && configuration.rank === 'genus',
      )
      .sort((a, b) => b.accuracy - a.accuracy)[0];
    expect(figures[1].table).toContainEqual([
      'FCGR',
      7,
      4 * READS.length * 4 ** 7,
      vectors!.usedBytes,
      accuracy,
    ]);
  });

  it('resumes from stored folds, and rejects a directory with another protocol', async () => {
    const out = join(createTemporaryDirectory(), 'validation');
    const params = createParams(READS, { k: [3], model: ['nc-mean', 'gnb'], perTaxon: true, out });
    const complete = await runValidateJob(params, createTestContext({ threads: 1 }));
    const [deletedRun] = complete.runs;
    const retainedFold = readFold(out, deletedRun.id, 0);
    const getDeletedRunPath = (subdirectory: string) =>
      join(
        out,
        subdirectory,
        readdirSync(join(out, subdirectory)).findLast((name) => name.startsWith(deletedRun.id))!,
      );
    for (const subdirectory of ['runs', 'folds'])
      rmSync(getDeletedRunPath(subdirectory), { recursive: true });
    expect(readValidation(out).runs).toHaveLength(1);

    const stages = [];
    const resumed = await runValidateJob(
      params,
      createTestContext({ progress: (_, stage) => stage.includes('fold') && stages.push(stage) }),
    );
    expect(stages).toEqual([expect.stringContaining('fold 4 of 4')]);
    expect(getScores(resumed)).toEqual(getScores(complete));
    expect(readFold(out, deletedRun.id, 0)).toEqual(retainedFold);
    await expect(runValidateJob({ ...params, seed: 2 }, createTestContext())).rejects.toThrow(
      'different fingerprint',
    );

    const { taxa, confusion } = readBreakdown(out, deletedRun.id);
    expect({ taxa, confusion }).toEqual({ taxa: deletedRun.taxa, confusion: deletedRun.confusion });
    const [truth, called, count] = confusion.find(([a, b]) => a !== b)!;
    const confusedReads = readConfusedReads(
      out,
      deletedRun.id,
      { truth: taxa[truth].taxon, called: taxa[called].taxon },
      100,
    );
    expect(confusedReads).toHaveLength(count);
    for (const { id, sequence } of confusedReads)
      expect(READS).toContainEqual(expect.objectContaining({ id, dna: sequence, genus: taxa[truth].name }));
  });

  it('gives CoMeta’s measures at each cut-off, as classifying with that cut-off does', async () => {
    const out = join(createTemporaryDirectory(), 'validation');
    const reads = createReads(GENES, 1);
    const { runs } = await runValidation(reads, {
      method: ['cometa', 'pcmer'],
      model: ['neighbours'],
      matchCutoff: [0, 70],
      folds: 2,
      out,
    });
    const [lenient, strict, neighbours] = runs;
    expect(runs.map(({ k }) => k)).toEqual([24, 24, 16]);
    expect(neighbours.accuracy).toBeGreaterThan(0.9);
    expect(lenient.sensitivity).toBeGreaterThan(0.8);
    expect(strict.classified).toBeLessThan(lenient.classified);

    const { records, called } = readFold(out, strict.id, 0)!;
    const training = createTemporaryDirectory(
      createReferenceFiles(reads.filter((_, read) => !records.includes(read))),
    );
    const test = createTemporaryDirectory(createReferenceFiles(Array.from(records, (read) => reads[read])));
    const [classifier, results] = [join(training, 'classifier'), join(test, 'results')];
    const context = createTestContext({ threads: 1 });
    await runBuildJob(
      buildSchema.parse({
        ...getReferencePaths(training),
        ...toBuildSettings(strict),
        calibrate: false,
        out: classifier,
      }),
      context,
    );
    const samples = [{ name: 'fold', lanes: [getReferencePaths(test).reference] }];
    await runClassifyJob(
      classifySchema.parse({ with: classifier, rule: 'paper', samples, out: results }),
      context,
    );
    const scored = await score(
      scoreSchema.parse({ result: results, truth: getReferencePaths(test).taxonomy }),
      context,
    );
    expect(scored.runs[0].accuracy).toBe(strict.foldAccuracies[0]);
    expect(scored.runs[0].classified).toBe(called.filter(Boolean).length / called.length);
    expect(scored.runs[0].protocol.reads).toBe('result');

    writeFileSync(join(test, 'other.tsv'), 'id\tgenus\nstranger\tBacillus\n');
    await expect(
      score(scoreSchema.parse({ result: results, truth: [join(test, 'other.tsv')] }), context),
    ).rejects.toThrow('None of the result’s reads');
  });
});

describe('bad input', () => {
  it('is reported before training, and the rest of the grid runs', async () => {
    const [singleton, short] = [
      { ...READS[0], id: 'lone', genus: 'Solus' },
      { ...READS[0], id: 'short', dna: 'ACGTA' },
    ];
    const undersizedClass = READS.slice(0, 2).map((read) => ({
      ...read,
      id: `few${read.id}`,
      genus: 'Paucus',
    }));
    const records = [...READS, singleton, short, ...undersizedClass].map((read) => ({
      ...read,
      family: 'One',
      source: '',
    }));
    const messages = [];
    const context = { warn: (text) => messages.push(text), progress: (_, stage) => messages.push(stage) };
    const { runs, skipped, notes } = await runValidation(
      records,
      { k: [8, 20], rank: ['family', 'genus'] },
      context,
    );
    expect(runs.map(({ id }) => id)).toEqual(['pcmer_pcmer_8_nc-mean_genus']);
    expect(runs[0].reads).toBe(records.length);
    expect(skipped).toHaveLength(3);
    expect(notes).toEqual([
      expect.stringMatching(/Paucus.*fewer sequences than the 4 folds/),
      expect.stringMatching(/Solus.*only one sequence/),
      expect.stringMatching(/Shorter than k = 8: 1 of/),
      expect.stringMatching(/rank family has only one \(One\)/),
      expect.stringMatching(/takes k up to 16/),
    ]);
    expect(messages.indexOf(notes.at(-1))).toBeLessThan(
      messages.findIndex((text) => text.includes('fold 1')),
    );
  });

  it('skips a configuration that exceeds the memory budget', async () => {
    const grid = { encoding: ['fcgr'], k: [3, 12], model: ['mlp'], folds: 2 };
    const context = createTestContext({ memory: 200 * 2 ** 20 });
    expect(await runValidationPlanJob(createParams(GENES, grid), context)).toMatchObject({
      grid: { configurationCount: 1 },
    });
    expect(context.notes).toEqual([
      expect.stringMatching(/k = 12.*needs about \d+ MB of memory, but the limit is 200 MB/),
    ]);
  });

  it.each([
    ['every sequence too short', READS.map((read) => ({ ...read, dna: 'ACGTA' })), {}, 'shorter than k = 8'],
    ['one class', READS.slice(0, 20), {}, 'at least two'],
    ['more folds than sources', READS, { folds: 30, groupBy: 'source' }, 'Use fewer folds'],
    ['groups that are the classes', READS, { groupBy: 'genus' }, 'no training data'],
    ['an unknown column', READS, { groupBy: 'plate' }, 'The columns are: id, family, genus, Source'],
    ['an unknown rank', READS, { rank: ['species'] }, 'The ranks are: family, genus'],
    ['primers that do not bind', GENES, { primers: PRIMER_PRESETS[0].primers }, 'bind none'],
    ['amplicons with no primers', GENES, { reads: 'amplicon' }, 'requires --primers'],
  ])('rejects %s, and leaves no directory', async (_, records, params, message) => {
    const out = join(createTemporaryDirectory(), 'validation');
    await expect(runValidation(records, { ...params, out })).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });
});

describe('metamer validate', () => {
  const directory = createTemporaryDirectory(createReferenceFiles(READS));
  const files = '--reference sequences.fasta --taxonomy labels.tsv'.split(' ');

  it('prints JSON, and nothing else, on standard output', () => {
    const { status, stdout } = runCli(
      ['validate', ...files, ...'--method pcmer -k 8 --model lr --rank genus --folds 4 --json'.split(' ')],
      directory,
    );
    expect(status).toBe(0);
    const [configuration] = JSON.parse(stdout).runs;
    expect(configuration).toMatchObject({
      method: 'pcmer',
      encoding: 'pcmer',
      k: 8,
      model: 'lr',
      rank: 'genus',
      reads: 120,
    });
    for (const measure of ['accuracy', 'precision', 'recall', 'f1'])
      expect(configuration[measure]).toBeCloseTo(1, 1);
    expect(configuration.taxa).toHaveLength(6);
  });

  it.each([
    ['--method cometa --model lr', '--model applies only to --method pcmer'],
    ['--match-cutoff 20', '--match-cutoff applies only to --method cometa'],
    ['--reads given --error-rate 0.1', '--error-rate applies only to simulated reads'],
  ])('rejects an inapplicable option: %s', (options, cause) => {
    const { status, stderr } = runCli(['validate', ...files, ...options.split(' ')], directory);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(cause) });
  });

  it('exits with 2 on bad usage', () => {
    expect(runCli(['validate'], directory)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--reference'),
    });
    expect(runCli(['validate', ...files, '--result', 'x'], directory).status).toBe(2);
  });
});

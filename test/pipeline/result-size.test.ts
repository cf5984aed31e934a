import { cpSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readClassifier } from '../../worker/classifier/stored-classifier.ts';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { buildSchema } from '../../worker/contract/jobs/build.ts';
import { classifySchema } from '../../worker/contract/jobs/classify.ts';
import runBuildJob from '../../worker/jobs/kinds/build.ts';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import { Random } from '../../worker/runtime/random.ts';
import { findStudyTaxon } from '../../worker/study/find-taxon.ts';
import { openStudy } from '../../worker/study/study.ts';
import { createTemporaryDirectory, createTestContext, generateDna } from '../support/helpers.ts';

test('a result names only the taxa that it uses, and results of one classifier combine', async () => {
  const random = new Random(4);
  const conserved = generateDna(random, 30);
  const genes = Array.from({ length: 5000 }, () => conserved + generateDna(random, 100));
  const formatReads = (indices) => indices.map((index) => `>read${index}\n${genes[index]}\n`).join('');
  const directory = createTemporaryDirectory({
    'genes.fa': genes
      .map((dna, i) => `>g${i} d__Bacteria;f__F${i >> 6};g__G${i >> 2};s__G${i >> 2} species${i}\n${dna}\n`)
      .join(''),
    'a.fa': formatReads([3, 4000]),
    'b.fa': formatReads([4001, 777]),
  });
  const getPath = (name) => join(directory, name);
  const context = createTestContext({ threads: 1 });
  const buildParams = {
    method: 'cometa',
    reference: [getPath('genes.fa')],
    calibrate: false,
    out: getPath('db'),
  };
  await runBuildJob(buildSchema.parse(buildParams), context);
  const samples = ['a', 'b'].map((name) => ({ name, lanes: [[getPath(`${name}.fa`)]] }));
  await runClassifyJob(classifySchema.parse({ with: getPath('db'), samples, out: getPath('run') }), context);

  const fileSizes = readdirSync(getPath('run/a')).map((name) => statSync(getPath(`run/a/${name}`)).size);
  expect(fileSizes.reduce((sum, size) => sum + size)).toBeLessThan(40_000);
  const complete = readClassifier(getPath('db')).taxonomy;
  const { names, taxids, ...shape } = readResult(getPath('run/a')).taxonomy;
  expect(complete).toMatchObject(shape);
  expect(
    names.filter(
      (name, taxon) => name && (name !== complete.names[taxon] || taxids[taxon] !== complete.taxids[taxon]),
    ),
  ).toEqual([]);

  const study = openStudy([getPath('run')]);
  expect(findStudyTaxon(study, 'G500')).toBeUndefined();
  expect(() => findStudyTaxon(study, 'G5000')).toThrow('There is no taxon "G5000"');
  cpSync(getPath('run/b'), getPath('copy'), { recursive: true });
  rmSync(getPath('db'), { recursive: true });
  const { taxonomy } = openStudy([getPath('run/a'), getPath('copy')]);
  expect(taxonomy.names.filter((_, taxon) => taxonomy.ranks[taxon] === 'genus').sort()).toEqual([
    'G0',
    'G1000',
    'G194',
  ]);
});

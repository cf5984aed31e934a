import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../worker/runtime/random.ts';
import { createTemporaryDirectory, generateDna, runCli } from '../support/helpers.ts';
import { exportToBuffers, exportToString, parseTsvRows } from '../support/results.ts';

test('ASVs, even unclassified ones, are the units of diversity and have one id in every phyloseq file', async () => {
  const random = new Random(1);
  const [gene, plastid, foreign] = [0, 1, 2].map(() => generateDna(random, 300));
  const directory = createTemporaryDirectory({
    'reference.fasta': `>a d__Bacteria;g__X\n${gene}\n>b d__Bacteria;g__Chloroplast\n${plastid}\n`,
    'asvs.fasta': `>v(1)\n${gene.slice(0, 250)}\n>v2\n${gene.slice(50)}\n>v3\n${foreign}\n>v4\n${plastid}\n`,
    'counts.tsv': 'id\ts1\ts2\nv(1)\t5\t9\nv2\t3\t0\nv3\t1\t0\nv4\t7\t7\n',
  });
  runCli(
    'build --method cometa --reference reference.fasta --no-calibrate --out index'.split(' '),
    directory,
  );
  runCli('classify asvs.fasta --counts counts.tsv --with index --out run'.split(' '), directory);
  const run = join(directory, 'run');

  const getRichness = async (options) => {
    const [header, first] = parseTsvRows(await exportToString(run, 'diversity', { depth: 0, ...options }));
    return [first[header.indexOf('richness')], header.includes('faith')];
  };
  expect(await getRichness({})).toEqual(['3', true]);
  expect(await getRichness({ rank: 'genus' })).toEqual(['1', false]);

  const files = await exportToBuffers(run, 'phyloseq');
  expect(String(files['counts.tsv'])).toBe('id\ts1\ts2\nv_1_\t5\t9\nv2\t3\t0\nv3\t1\t0\n');
  expect(parseTsvRows(String(files['taxonomy.tsv'])).map((row) => row.slice(0, 3).join())).toEqual([
    'id,domain,genus',
    'v_1_,Bacteria,X',
    'v2,Bacteria,X',
    'v3,,',
  ]);
  for (const name of ['tree.nwk', 'variants.fasta'])
    expect(String(files[name]).match(/v\w+/g).sort()).toEqual(['v2', 'v3', 'v_1_']);
}, 60_000);

import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Random } from '../../worker/runtime/random.ts';
import { CLI_PATH, runCli, generateDna, createTemporaryDirectory } from '../support/helpers.ts';
import { exportToString, exportToBuffers, parseTsvRows } from '../support/results.ts';

const random = new Random(1);
const [common, x, y, foreign] = [0, 1, 2, 3].map(() => generateDna(random, 150));
const directory = createTemporaryDirectory({
  'my genomes.fasta': `>x d__B;g__X\n${common}${x}\n>y d__B;g__Y\n${common}${y}\n`,
  'asv.fasta': `>tied\n${common}\n>x a note\n${x}\n>foreign\n${foreign}\n`,
  'counts.tsv': '#OTU ID\tA\tB\ntied\t2\t0\nx\t5\t7\nforeign\t1\t0\n',
});
const run = join(directory, 'run');

beforeAll(() => {
  runCli(
    ['build', '--method', 'cometa', '--reference', 'my genomes.fasta', '--no-calibrate', '--out', 'index'],
    directory,
  );
  runCli(
    'classify asv.fasta --counts counts.tsv --with index --rule paper --ties all --out run'.split(' '),
    directory,
  );
}, 60_000);

test('a read goes to each tied group’s file, and an ASV carries its count', async () => {
  const files = Object.entries(await exportToBuffers(run, 'sequences', { samples: ['A'] }));
  expect(Object.fromEntries(files.map(([name, bytes]) => [name, String(bytes).match(/^>.*/gm)]))).toEqual({
    'A.X.fasta': ['>tied;size=2', '>x;size=5 a note'],
    'A.Y.fasta': ['>tied;size=2'],
    'A.unassigned.fasta': ['>foreign;size=1'],
  });
});

test('the evidence format is rejected, with the cause, for samples from a count table', async () => {
  await expect(exportToString(run, 'evidence')).rejects.toThrow(/no evidence by taxon: a count table/);
});

test('ASVs are the features of biom and qiime2', async () => {
  expect(JSON.parse(await exportToString(run, 'biom')).data).toEqual([
    [0, 0, 2],
    [1, 0, 5],
    [1, 1, 7],
    [2, 0, 1],
  ]);
  expect(parseTsvRows(await exportToString(run, 'qiime2')).map((row) => row.join(' | '))).toEqual([
    'Feature ID | Taxon | Match rate',
    'tied | d__B | 1.00',
    'x | d__B; g__X | 1.00',
    'foreign | Unassigned | 0.00',
  ]);
});

test.skipIf(process.platform === 'win32')(
  'the report’s commands repeat the run, byte for byte',
  async () => {
    const exportTables = () =>
      Promise.all(['table', 'reads', 'kraken-report'].map((format) => exportToBuffers(run, format)));
    const before = await exportTables();
    const html = await exportToString(run, 'report', { title: 'It’s "mine"' });
    const commands = Array.from(html.matchAll(/<pre>(.*?)<\/pre>/g), ([, command]) =>
      command.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)),
    );
    expect(commands[0]).toMatch(/^metamer build .*--no-calibrate/);
    expect(commands[0]).not.toMatch(/--model|--encoding|--strand|--read-length/);
    for (const outputDirectory of ['index', 'run'])
      rmSync(join(directory, outputDirectory), { recursive: true });
    const script = ['metamer() { "$NODE" "$CLI" "$@"; }', ...commands].join('\n');
    const { status, stderr } = spawnSync('sh', ['-ec', script], {
      cwd: directory,
      env: { ...process.env, NODE: process.execPath, CLI: CLI_PATH },
      encoding: 'utf8',
    });
    expect(status, stderr).toBe(0);
    expect(await exportTables()).toEqual(before);
    expect(readFileSync(join(directory, 'report.html'), 'utf8')).toContain('<h1>It’s &#34;mine&#34;</h1>');
  },
  60_000,
);

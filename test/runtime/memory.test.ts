import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { resolvePackagePath } from '../../worker/package.ts';
import { getDefaultMemoryLimit } from '../../worker/runtime/memory.ts';
import { Random } from '../../worker/runtime/random.ts';
import { createTemporaryDirectory, generateDna } from '../support/helpers.ts';

test('the default limit is half of the memory, or most of a lower container limit', () => {
  expect([0, 2 ** 64, 1000].map((constrainedBytes) => getDefaultMemoryLimit(8000, constrainedBytes))).toEqual(
    [4000, 4000, 900],
  );
});

describe('the built command', () => {
  const CAP_MB = 260;
  const random = new Random(8);
  const genomes = [0, 1, 2].map(() => generateDna(random, 100_000));
  const createSample = (genome, readCount) =>
    Array.from(
      { length: readCount },
      (_, i) => `>r${i}\n${genome.slice(random.nextInt(99_000)).slice(0, 150)}\n`,
    ).join('');
  const directory = createTemporaryDirectory({
    'genomes.fa': genomes.map((dna, i) => `>g${i} d__Bacteria;g__G${i};s__G${i} species\n${dna}\n`).join(''),
    ...Object.fromEntries(
      genomes.map((dna, i) => [`study/${'abc'[i]}.fa.gz`, gzipSync(createSample(dna, 15_000), { level: 1 })]),
    ),
    'long.fa': `>chromosome\n${genomes[0].repeat(1500)}\n`,
    'contig.fa': `>contig\n${genomes[0].repeat(500)}\n`,
    'taxa.fa': Array.from({ length: 300_000 }, (_, i) => `>${i} d__Bacteria;s__S${i}\nACGT\n`).join(''),
    'wrong.tsv': 'x\t1\ty\n'.repeat(2_000_000),
    'peak.mjs': `import { isMainThread } from 'node:worker_threads';
      if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS / 1024));`,
  });
  function runCommand(command) {
    const args = ['--import', './peak.mjs', resolvePackagePath('bin/metamer.mjs'), ...command.split(' ')];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: directory,
      encoding: 'utf8',
    });
    return { status, stderr, peakMegabytes: parseFloat(stdout) };
  }

  beforeAll(() => {
    expect(runCommand('build --method cometa --reference genomes.fa --out db').status).toBe(0);
    expect(runCommand('classify study --with db --out serial --threads 1').status).toBe(0);
  });

  test('gives concurrent samples the results of serial ones', () => {
    expect(runCommand('classify study --with db --out parallel --threads 4').status).toBe(0);
    const [serial, parallel] = ['serial', 'parallel'].map((run) => {
      runCommand(`export ${run} --format evidence --out ${run}.tsv`);
      return [`${run}.tsv`, `${run}/b/calls.bin`].map((file) =>
        readFileSync(join(directory, file), 'latin1'),
      );
    });
    expect(parallel).toEqual(serial);
  });

  test.each([
    ['classify study --with db --out capped --threads 16', 0, 'classified'],
    ['classify long.fa --with db --out long', 2, 'needs more memory than the limit of 260 MB'],
    ['classify contig.fa --with db --out contig', 0, '100.0% classified'],
    ['build --method cometa --reference taxa.fa --out taxa', 2, 'reading the labels needs more memory'],
    ['export serial --format table --metadata wrong.tsv', 2, 'wrong.tsv: '],
  ])('stays under --memory: %s', (command, expectedStatus, message) => {
    const { status, stderr, peakMegabytes } = runCommand(`${command} --memory ${CAP_MB}M`);
    expect({ status, stderr }).toEqual({ status: expectedStatus, stderr: expect.stringContaining(message) });
    expect(peakMegabytes).toBeLessThan(CAP_MB);
  });
});

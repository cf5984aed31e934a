import { readdirSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { Random } from '../../worker/runtime/random.ts';
import { runCli, generateDna, createTemporaryDirectory } from '../support/helpers.ts';

const random = new Random(1);
const directory = createTemporaryDirectory({
  'genes.fasta': ['Alpha', 'Beta']
    .map((name) => `>${name} g__${name}\n${generateDna(random, 200)}\n`)
    .join(''),
});
const runCommand = (command: string) => runCli(command.split(' '), directory);

beforeAll(() => {
  for (const method of ['pcmer', 'cometa'])
    expect(
      runCommand(`build --method ${method} --reference genes.fasta --no-calibrate --out ${method}`).status,
    ).toBe(0);
});

test.each([
  ['build --method cometa --reference genes.fasta --rank genus --model lr', '--model or --rank'],
  ['build --reference genes.fasta --match-cutoff 50', '--match-cutoff'],
  ['classify genes.fasta --with pcmer --ties none --to-rank genus', '--to-rank'],
])('a setting of the other method is rejected: %s', (command, flags) => {
  const { status, stderr } = runCommand(`${command} --out refused`);
  expect(status).toBe(2);
  expect(stderr).toContain(`does not use ${flags}.`);
  expect(readdirSync(directory)).not.toContain('refused');
});

test('a compare-only run gives no reference warning, and every command accepts the common options', () => {
  const compared = runCommand('classify genes.fasta --with cometa --compare-only --out compared');
  expect(compared.status).toBe(0);
  expect(compared.stderr).not.toMatch(/no match|Warning/);
  const { stdout } = runCommand('export compared --format reads --threads 1 --memory 1G --seed 2 --out -');
  expect(stdout).toMatch(/^Alpha\t.*\tAlpha$/m);
});

import { expect, test } from 'vitest';
import { runCli, createTemporaryDirectory } from '../support/helpers.ts';

const directory = createTemporaryDirectory({
  'reads.fasta': '>first read\r\nacgu\r\nNAA\r\n>=short\r\nA\r\n',
  'cut.fastq': '@one\nACGT\n+\nIIII\n@two\nACGT\n',
  'late.fastq': `${'@one\nACGT\n+\nIIII\n'.repeat(40_000)}@two\nACGT\n`,
});
const runEncode = (options) => runCli(['encode', ...options.split(' ')], directory);

test('prints the forward vector of each sequence, and warns about empty vectors', () => {
  const { stdout, stderr, status } = runEncode('reads.fasta -k 2');
  expect(stdout.replaceAll('\t', ' ')).toBe(
    "first 1 1 2 0 2 0 1 1 1 1 1 1\n'=short 0 0 0 0 0 0 0 0 0 0 0 0\n",
  );
  expect(stderr).toContain('1 sequence had too few');
  expect(status).toBe(0);
});

test.each([
  ['-k 1 --count-warm-up', 'first 4 2 4 2 2 4'],
  ['-k 1 --strand both', 'first 6 6 2 4'],
  ['-k 2 --encoding fcgr --sparse', 'first 0:1 1:1 6:1 11:1'],
])('%s', (options, expectedLine) => {
  expect(runEncode(`reads.fasta ${options}`).stdout.split('\n')[0].replaceAll('\t', ' ')).toBe(expectedLine);
});

test.each([
  ['reads.fasta -k 17', '-k'],
  ['reads.fasta -k 16 --encoding fcgr', '--sparse'],
  ['reads.fasta --encoding walkim --count-warm-up', 'only to pcmer'],
  ['cut.fastq', 'record 2'],
  ['late.fastq -k 4', 'record 40'],
])('rejects %s', (options, cause) => {
  const { stdout, stderr, status } = runEncode(options);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(cause);
});

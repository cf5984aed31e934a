import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCalls } from '../../worker/classifier/stored-result.ts';
import { classifySchema } from '../../worker/contract/jobs/classify.ts';
import runClassifyJob from '../../worker/jobs/kinds/classify.ts';
import { Random } from '../../worker/runtime/random.ts';
import { buildTestClassifier } from '../calibration/support.ts';
import { generateGeneFamily } from '../support/genes.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

test('concurrent PC-mer samples get the calls that each gets alone, and a finished run loads no index', async () => {
  const random = new Random(2);
  const genes = generateGeneFamily({ seed: 2 }).genes.slice(0, 40);
  const classifier = await buildTestClassifier(genes, { calibrate: false });
  // The samples share reads, so one waits for the searches of another. The second spans two batches.
  const formatSample = (readCount: number) =>
    Array.from({ length: readCount }, (_, index) => {
      const read = genes[random.nextInt(genes.length)].bases.slice(5 * random.nextInt(30)).slice(0, 100);
      return `@r${index}\n${read}\n+\n${'I'.repeat(read.length)}\n`;
    }).join('');
  const directory = createTemporaryDirectory({
    'a.fastq': formatSample(400),
    'b.fastq': formatSample(6000),
    'corrupt.fastq': `${formatSample(6000)}@last\nACGT\n+\nII\n`,
    'd.fastq': formatSample(400),
  });
  const classifySamples = (out: string, names: string[], threads: number) => {
    const samples = names.map((name) => ({ name, lanes: [[join(directory, `${name}.fastq`)]] }));
    const params = classifySchema.parse({ samples, with: classifier.directory, out: join(directory, out) });
    return runClassifyJob(params, createTestContext({ threads }));
  };
  const readAllCalls = (out: string, name: string) => [...readCalls(join(directory, out, name))];

  const outcomes = await classifySamples('together', ['a', 'b', 'corrupt', 'd'], 2);
  expect(outcomes.map(({ failure }) => failure?.kind)).toEqual([undefined, undefined, 'input', undefined]);
  await classifySamples('serial', ['d', 'b', 'a'], 1);
  for (const name of ['a', 'b', 'd'])
    expect(readAllCalls('together', name)).toEqual(readAllCalls('serial', name));
  expect(readAllCalls('together', 'b').length).toBeGreaterThan(1);
  expect(new Set(readAllCalls('together', 'a')[0].taxa).size).toBeGreaterThan(5);

  // An index that is loaded fails its checksum.
  for (const name of readdirSync(classifier.directory).filter((name) => name.endsWith('.bin'))) {
    const content = readFileSync(join(classifier.directory, name));
    content[20] ^= 1;
    writeFileSync(join(classifier.directory, name), content);
  }
  expect(await classifySamples('serial', ['a', 'b'], 1)).toMatchObject([{ reused: true }, { reused: true }]);
  await expect(classifySamples('new', ['a'], 1)).rejects.toThrow(/corrupt file/);
});

/**
 * Tests Electron's memory limits, which Node does not have. Takes minutes, so it runs only if
 * METAMER_SCALE_MBP is set.
 */
import { join } from 'node:path';
import { computeDigest, prepareInputs } from '../bench/cometa-scale.ts';
import { formatBytes, formatDuration } from '../worker/contract/common/format.ts';
import { parseSize } from '../worker/contract/jobs/job.ts';
import { expect, test } from './support/app.ts';

const megabases = Number(process.env.METAMER_SCALE_MBP);
test.skip(!megabases, 'METAMER_SCALE_MBP is not set');

test('a large reference builds and classifies in the app, within its memory caps', async ({ app }) => {
  test.setTimeout(0);
  const directory = prepareInputs(1e6 * megabases);
  const [reference, reads] = ['reference.fasta', 'few.fasta'].map((name) => join(directory, name));
  await app.createProject();
  await app.allowPaths(reference, reads);
  const runWithMemoryLimit = async (memory, job, params, kind) => {
    const item = await app.createItem(job, { ...params, memory }, { kind, name: `${job} under ${memory}` });
    const report = await app.invokeCommand('itemReport', { id: item.id });
    const peakBytes = Math.max(...report.memory.map(({ bytes }) => bytes));
    console.log(`${item.name}: ${formatDuration(report.seconds)}, ${formatBytes(peakBytes)}`);
    expect.soft(peakBytes).toBeLessThan(parseSize(memory));
    return item.directory;
  };
  const classifier = await runWithMemoryLimit('4G', 'build', { reference: [reference] }, 'classifier');
  const digests = [];
  for (const memory of ['1G', '4G']) {
    const params = { with: classifier, samples: [{ name: 'few', lanes: [[reads]] }] };
    digests.push(
      await computeDigest(join(await runWithMemoryLimit(memory, 'classify', params, 'run'), 'few/calls.bin')),
    );
  }
  expect(digests[0]).toBe(digests[1]);
});

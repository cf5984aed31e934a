/** `npm run bench` prints the headline ratios; `npm run bench -- NAME [ARGUMENTS]` runs bench/NAME.ts in full. */
import { availableParallelism, cpus } from 'node:os';
import { BenchmarkSkippedError } from './harness.ts';

const HEADLINES = [
  ['cometa', 'headline'],
  ['learners', 'headline'],
];

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
const requested = process.argv.slice(2);
for (const [name, ...options] of requested.length ? [requested] : HEADLINES) {
  try {
    const benchmark: { default(options: string[]): Promise<void> | void } = await import(`./${name}.ts`);
    await benchmark.default(options);
  } catch (error) {
    if (!(error instanceof BenchmarkSkippedError)) throw error;
    console.log(`\nSkipped ${name}: ${error.message}`);
  }
}

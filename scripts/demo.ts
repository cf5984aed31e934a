/** Runs the example through the command line, and prints what it finds in one sample. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exampleJob } from '../worker/contract/jobs/example.ts';
import { runJob } from '../worker/jobs/run.ts';
import { resolvePackagePath } from '../worker/package.ts';

const directory = mkdtempSync(join(tmpdir(), 'metamer-demo-'));

function runCli(command: string): void {
  console.log(`\n$ metamer ${command}`);
  const args = [resolvePackagePath('dist/cli.js'), ...command.split(' ')];
  execFileSync(process.execPath, args, { cwd: directory, stdio: 'inherit' });
}

try {
  console.log('Simulating 16S reads, from genes that are kept out of the reference…');
  await runJob(exampleJob, { out: join(directory, 'example') });
  runCli('build --reference example/reference.fasta --out classifier');
  runCli('classify example/reads --with classifier --out results');
  runCli('export results/simulated-gut-1 --format kraken-report');
} finally {
  rmSync(directory, { recursive: true, force: true });
}

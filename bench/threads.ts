/**
 * How each long job divides its CPU time with `--threads 16`, on Linux. The options are a size of input, a seed, and names
 * from features/list.ts or `fastq` and `gzip` for the genome panel, which the `cometa` benchmark makes.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatPercent } from '../worker/contract/common/format.ts';
import { sum } from '../worker/contract/common/numbers.ts';
import { createCommand } from './features/command.ts';
import { findSeed, prepareInputs } from './features/inputs.ts';
import { FEATURES } from './features/list.ts';
import { clearPath, getWorkDirectory, METAMER, printTable } from './harness.ts';

const PANEL_FILES: Record<string, string> = { fastq: 'reads.fastq', gzip: 'reads.fastq.gz' };
const LONG_JOBS = [
  'neighbours',
  'marker',
  'panel',
  'study',
  'marker-study',
  'tiny-study',
  'variants',
  'shotgun',
  'validate',
  'compare',
];
const POLL_INTERVAL_MS = 20;

/** Returns the CPU seconds of each thread, in the order of their start. */
async function measureThreads([program, ...args]: string[]): Promise<{ name: string; seconds: number }[]> {
  const child = spawn(program, [...args, '--threads', '16'], { stdio: 'ignore' });
  const threads = new Map<number, { name: string; seconds: number }>();
  const timer = setInterval(() => {
    try {
      for (const id of readdirSync(`/proc/${child.pid}/task`)) {
        const readField = (name: string) => readFileSync(`/proc/${child.pid}/task/${id}/${name}`, 'utf8');
        threads.set(Number(id), {
          name: readField('comm').trim(),
          seconds: parseInt(readField('schedstat')) / 1e9,
        });
      }
    } catch (error) {
      // A thread may exit while it is being read.
      if (!['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code!)) throw error;
    }
  }, POLL_INTERVAL_MS);
  const [status] = await once(child, 'exit');
  clearInterval(timer);
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}.`);
  return [...threads.values()];
}

async function createRow(title: string, command: string[]): Promise<string[]> {
  const threads = await measureThreads(command);
  const seconds = threads.map((thread) => thread.seconds);
  const total = sum(seconds);
  const jobThread = threads.find(({ name }) => name === 'WorkerThread')!;
  return [
    title,
    total.toFixed(1),
    formatPercent(Math.max(...seconds) / total),
    formatPercent((seconds[0] + jobThread.seconds) / total),
  ];
}

export default async function benchmarkThreads(options: string[]): Promise<void> {
  const size = options.includes('large') ? 'large' : 'small';
  const seed = findSeed(options);
  const requested = options.filter((option) => option in FEATURES || option in PANEL_FILES);
  const panel = getWorkDirectory('panel');
  const rows = [];
  for (const name of requested.length ? requested : [...Object.keys(PANEL_FILES), ...LONG_JOBS]) {
    if (name in FEATURES) {
      const command = createCommand(
        name,
        await prepareInputs(size, seed),
        getWorkDirectory(`features/${size}-${seed}-made`),
      );
      rows.push(await createRow(FEATURES[name].title, command));
    } else if (existsSync(join(panel, 'cometa'))) {
      const paths = [
        join(panel, PANEL_FILES[name]),
        '--with',
        join(panel, 'cometa'),
        '--out',
        clearPath(join(panel, 'results')),
      ];
      rows.push(
        await createRow(`Classify the panel, ${PANEL_FILES[name]}`, [...METAMER, 'classify', ...paths]),
      );
    }
  }
  printTable(
    'CPU time with 16 threads',
    ['Job', 'CPU seconds', 'Busiest thread', 'Serial: main and job threads'],
    rows,
  );
}

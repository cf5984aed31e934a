/**
 * Shared benchmark helpers. A claim is a ratio between two programs whose rounds were interleaved in one run.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { formatBytes } from '../worker/contract/common/format.ts';

/** Public data and the tools that make inputs from it, beside the checkout. */
export const SHARED = resolve(import.meta.dirname, '../../shared');

/** The built command, as users run it. */
export const METAMER = [process.execPath, resolve(import.meta.dirname, '../bin/metamer.mjs')];

/** Debian's Python, which has the peers' modules. */
export const PYTHON = '/usr/bin/python3';

/** Thrown by a benchmark whose requirements are missing. The other benchmarks continue. */
export class BenchmarkSkippedError extends Error {}

/** Skips the benchmark unless ../shared and these Debian packages are present. */
export function requirePackages(...packages: string[]): void {
  if (!existsSync(SHARED)) throw new BenchmarkSkippedError('../shared is absent');
  const isInstalled = (name: string) => spawnSync('dpkg', ['-s', name]).status === 0;
  const missing = ['time', ...packages].filter((name) => !isInstalled(name));
  if (missing.length) throw new BenchmarkSkippedError(`it needs: apt-get install ${missing.join(' ')}`);
}

export function requireDisplay(): void {
  if (process.platform === 'linux' && !process.env.DISPLAY)
    throw new BenchmarkSkippedError('it needs a display: use xvfb-run');
}

/** A directory for generated inputs, kept between runs. METAMER_BENCH_DIR moves it. */
export function getWorkDirectory(name: string): string {
  const directory = join(process.env.METAMER_BENCH_DIR ?? join(tmpdir(), 'metamer-bench'), name);
  mkdirSync(directory, { recursive: true });
  return directory;
}

/** Removes whatever is at `path`, and returns `path`. */
export function clearPath(path: string): string {
  rmSync(path, { recursive: true, force: true });
  return path;
}

export interface Timing {
  seconds: number;
  cpuSeconds: number;
  peakBytes: number;
  stdout: string;
  /** The process was stopped at its timeout, so `seconds` is a lower bound. */
  timedOut: boolean;
  /** With `allowRefusal`: the last line of standard error, if the input was refused. */
  refusal?: string;
}

const TIMEOUT_EXIT_CODE = 124;
const BAD_INPUT_EXIT_CODE = 2;

/** Times a whole process. A failure throws. */
export function timeProcess(
  command: string[],
  { limitSeconds = 0, cwd = process.cwd(), allowRefusal = false } = {},
): Timing {
  const usageFile = join(getWorkDirectory('.'), `usage-${process.pid}`);
  // These two variables force OpenBLAS to use slow kernels, which would bias the ratio towards Metamer.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(
    '/usr/bin/time',
    ['-q', '-o', usageFile, '-f', '%U %S %M', 'timeout', String(limitSeconds), ...command],
    { cwd, env, encoding: 'utf8', maxBuffer: 1 << 29 },
  );
  const seconds = (performance.now() - started) / 1000;
  const refusal =
    allowRefusal && status === BAD_INPUT_EXIT_CODE ? stderr.trim().split('\n').at(-1) : undefined;
  if (status !== 0 && status !== TIMEOUT_EXIT_CODE && !refusal)
    throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  const [user, system, kilobytes] = readFileSync(usageFile, 'utf8').split(' ').map(Number);
  rmSync(usageFile);
  return {
    seconds,
    cpuSeconds: user + system,
    peakBytes: kilobytes * 1024,
    stdout,
    timedOut: status === TIMEOUT_EXIT_CODE,
    refusal,
  };
}

/** For an even number of items, the upper median. */
export function selectMedian<Item>(items: Item[], getValue: (item: Item) => number = Number): Item {
  return items.toSorted((a, b) => getValue(a) - getValue(b))[items.length >> 1];
}

/**
 * Interleaves the rounds of `candidates`, so that noise affects all alike, and returns each one's median
 * round.
 */
export function benchmarkInterleaved<Name extends string>(
  candidates: Record<Name, () => Timing>,
  rounds = 3,
): Record<Name, Timing> {
  const runs = Object.entries<() => Timing>(candidates).map(([name, run]) => ({
    name,
    run,
    timings: [] as Timing[],
  }));
  for (let round = 0; round < rounds; round++) for (const { run, timings } of runs) timings.push(run());
  return Object.fromEntries(
    runs.map(({ name, timings }) => [name, selectMedian(timings, ({ seconds }) => seconds)]),
  ) as Record<Name, Timing>;
}

export const formatTimeAndMemory = ({ seconds, peakBytes }: Timing) =>
  `${seconds.toFixed(1)} s, ${formatBytes(peakBytes)}`;

export function formatSpeedUp(metamer: Timing, peer: Timing): string {
  return `${peer.timedOut ? 'over ' : ''}${(peer.seconds / metamer.seconds).toFixed(1)}x`;
}

/** Prints a Markdown table, ready for the docs. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${title}\n\n${lines.join('\n')}`);
}

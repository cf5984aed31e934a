import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import type { JobContext } from '../../worker/runtime/context.ts';

export { mutate, generateDna } from './dna.ts';

/** Public data beside the checkout. Tests that read it are skipped where it is absent. */
export const SHARED_DIRECTORY = resolve(import.meta.dirname, '../../../shared');
export const hasShared = existsSync(SHARED_DIRECTORY);

export const CLI_PATH = resolve(import.meta.dirname, '../../cli/main.ts');

const directories: string[] = [];
afterAll(() =>
  directories.splice(0).forEach((directory) => rmSync(directory, { recursive: true, force: true })),
);

/** Creates a directory that contains `files` and is removed after the test file has run. */
export function createTemporaryDirectory(files: Record<string, string | Uint8Array> = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'metamer-test-'));
  directories.push(directory);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export function runCli(args: string[], cwd?: string) {
  return spawnSync(process.execPath, [CLI_PATH, ...args], { cwd, encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** Creates a context for calling engine functions outside a job. */
export function createTestContext(overrides: Partial<JobContext<unknown>> = {}) {
  const notes: string[] = [];
  const ignore = () => {};
  const warn = (text: string) => void notes.push(text);
  return {
    threads: 2,
    memory: 2 ** 31,
    progress: ignore,
    emit: ignore,
    registerCleanup: ignore,
    warn,
    notes,
    ...overrides,
  };
}

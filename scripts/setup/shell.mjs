import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const IS_WINDOWS = process.platform === 'win32';

/** Where runtimes fetched for this computer are kept. */
export const CACHE_DIRECTORY = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'metamer');

/** @param {string} message @returns {never} */
export function exitWithError(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a command in this terminal, and exits as it did if it fails. @param {string} command @param {string[]} args */
export function runCommand(command, args) {
  // On Windows npm is a batch file, which only the shell can start.
  const [file, ...commandArguments] =
    IS_WINDOWS && command === 'npm' ? ['cmd.exe', '/d', '/c', command, ...args] : [command, ...args];
  const { status, error } = spawnSync(file, commandArguments, { stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** A command's standard output. Throws if it fails. @param {string} command @param {string[]} args */
export function captureOutput(command, args) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: 1 << 26,
  });
  if (status !== 0)
    throw new Error(`${command} failed: ${error?.message ?? stderr.trim().split('\n').pop()}`);
  return stdout;
}

/** @param {string} program */
export function isOnPath(program) {
  const directories = (process.env.PATH ?? '').split(delimiter);
  return directories.some((directory) =>
    existsSync(join(directory, IS_WINDOWS ? `${program}.exe` : program)),
  );
}

export const findCondaClient = () => ['micromamba', 'mamba', 'conda'].find(isOnPath);

/** conda-forge alone, whatever channels the user has set. */
export const CONDA_FORGE = ['--override-channels', '-c', 'conda-forge'];

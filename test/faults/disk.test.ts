import { spawnSync } from 'node:child_process';
import { beforeAll, describe, expect, test } from 'vitest';
import { CLI_PATH, runCli, createTemporaryDirectory } from '../support/helpers.ts';
import { buildSmallPanel } from '../support/panel.ts';

/** Runs `command` with a private tmpfs mounted at ./disk, and prints the files left there. */
function runWithTmpfs(options, directory, command) {
  const script = `mkdir -p disk && mount -t tmpfs -o ${options} tmpfs disk && { "$@"; code=$?; find disk -type f ! -path "*/.metamer-run/*.json"; exit $code; }`;
  return spawnSync('unshare', ['-rm', 'sh', '-c', script, 'sh', ...command], {
    cwd: directory,
    encoding: 'utf8',
  });
}

const canMount = runWithTmpfs('size=4k', createTemporaryDirectory(), ['true']).status === 0;

describe.skipIf(!canMount)('an unwritable disk (needs Linux user namespaces)', () => {
  let directory;
  let commands;
  beforeAll(async () => {
    const panel = await buildSmallPanel();
    directory = createTemporaryDirectory({ 'a.fastq': panel.fastq({ Alpha: 4000 }) });
    runCli(['classify', 'a.fastq', '--with', panel.classifier, '--out', 'run'], directory);
    commands = {
      build: ['build', '--reference', panel.reference],
      classify: ['classify', 'a.fastq', '--with', panel.classifier],
      export: ['export', 'run', '--format', 'reads'],
    };
  });

  test.each([
    ['build', 'size=16k', /needs about .* which has 16 KB free/],
    ['classify', 'size=16k', /disk is full/],
    ['export', 'size=16k', /disk is full/],
    ['classify', 'ro', /read-only/],
  ])('%s on a disk mounted with %s reports the cause and leaves no files', (name, options, cause) => {
    const command = [process.execPath, CLI_PATH, ...commands[name], '--out', 'disk/new'];
    const { status, stdout, stderr } = runWithTmpfs(options, directory, command);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(status).toBeGreaterThan(0);
    expect(stdout).toBe('');
  });
});

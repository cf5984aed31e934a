/** METAMER_TEST_SLURM=1, as root with Debian's slurm-wlm installed, also runs the workflow on Slurm. */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import runImportResultsJob from '../../worker/jobs/kinds/import-results.ts';
import { runJob } from '../../worker/jobs/run.ts';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { buildJob } from '../../worker/contract/jobs/build.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { CLI_PATH, createTemporaryDirectory, createTestContext, runCli } from '../support/helpers.ts';
import { buildSmallPanel } from '../support/panel.ts';
import { exportToString } from '../support/results.ts';

const hasSnakemake = !spawnSync('snakemake', ['--version']).error;
const READS = '2025_01_15';

describe.skipIf(!hasSnakemake)('the Snakemake workflow (needs snakemake)', { timeout: 600_000 }, () => {
  let panel;
  let directory;
  let expectedTable;
  beforeAll(async () => {
    panel = await buildSmallPanel();
    const pair = panel.fastq({ Alpha: 9 });
    directory = createTemporaryDirectory({
      [`${READS}/pond_S1_L001_R1_001.fastq`]: pair,
      [`${READS}/pond_S1_L001_R2_001.fastq`]: pair,
      [`${READS}/a $(b);c.fastq`]: panel.fastq({ Beta: 4 }),
    });
    runCli(['classify', READS, '--with', panel.classifier, '--out', 'single'], directory);
    expectedTable = await exportToString(join(directory, 'single'), 'table');
  });

  function runWorkflow(settings, options = ['--cores', '2'], wrapper = []) {
    const config = Object.entries({
      reads: READS,
      classifier: panel.classifier,
      metamer: `"${process.execPath}" "${CLI_PATH}"`,
      threads: 1,
      mem_mb: 1024,
      ...settings,
    }).map(([key, value]) => `${key}=${value}`);
    const [command, ...args] = [
      ...wrapper,
      'snakemake',
      '-s',
      resolvePackagePath('workflow/Snakefile'),
      ...options,
      '--config',
      ...config,
    ];
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: directory, encoding: 'utf8' });
    expect(status, stderr).toBe(0);
    return stdout + stderr;
  }

  async function expectEqualToSingleRun(out) {
    const imported = join(createTemporaryDirectory(), 'run');
    await runImportResultsJob({ directories: [join(directory, out)], out: imported }, createTestContext());
    expect(expectedTable).toContain('a $(b);c');
    expect(await exportToString(imported, 'table')).toBe(expectedTable);
    expect(await exportToString(imported, 'reads')).toBe(
      await exportToString(join(directory, 'single'), 'reads'),
    );
  }

  test('equals a single run, keeps results when the classifier moves, and redoes them when it changes', async () => {
    expect(runWorkflow({ out: 'my run' })).toContain('runtime=31');
    await expectEqualToSingleRun('my run');

    const result = join(directory, 'my run', 'pond');
    const { mtimeMs } = statSync(join(result, 'calls.bin'));
    const classifier = join(directory, 'moved');
    cpSync(panel.classifier, classifier, { recursive: true });
    expect(runWorkflow({ out: 'my run', classifier })).not.toContain('rule classify');
    expect(statSync(join(result, 'calls.bin')).mtimeMs).toBe(mtimeMs);

    rmSync(classifier, { recursive: true });
    await runJob(buildJob, { reference: [panel.reference], k: 20, out: classifier });
    runWorkflow({ out: 'my run', classifier });
    expect(readResult(result).info.classifier.k).toBe(20);
  });

  test('plans one job for a study that is denoised, and passes the host classifier', () => {
    const plan = runWorkflow({ out: 'planned', denoise: true, host: panel.classifier }, [
      '--cores',
      '1',
      '--dry-run',
      '--printshellcmds',
    ]);
    expect(plan).toMatch(/rule denoise.*--host-classifier \S+ --denoise/s);
    expect(plan).not.toContain('rule classify');
    expect(existsSync(join(directory, 'planned'))).toBe(false);
  });

  test.runIf(process.env.METAMER_TEST_SLURM)('equals a single run on Slurm', async () => {
    const wrapper = ['bash', join(import.meta.dirname, 'with-slurm.sh')];
    runWorkflow({ out: 'cluster', runtime: 7 }, ['--slurm', '--jobs', '2'], wrapper);
    await expectEqualToSingleRun('cluster');
    const jobs = readFileSync(join(directory, 'slurm-jobs.txt'), 'utf8').trim().split('\n');
    expect(jobs).toEqual(Array(2).fill(expect.stringMatching(/JobState=COMPLETED .*TimeLimit=7 /)));
  });
});

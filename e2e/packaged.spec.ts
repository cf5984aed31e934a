import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { ROOT } from './support/app.ts';

/** Runs `command` in a new network namespace that has only a loopback device. */
const runOffline = (command: string[], cwd?: string) =>
  spawnSync('unshare', ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command], {
    cwd,
    encoding: 'utf8',
  });

test('the packaged app runs the example outside the checkout, with no network', () => {
  test.skip(process.platform !== 'linux', 'It starts the Linux package.');
  test.skip(!process.env.CI && runOffline(['true']).status !== 0, 'It needs user namespaces and iproute2.');
  execFileSync(process.execPath, ['scripts/package.ts', 'dir'], { cwd: ROOT });
  const home = mkdtempSync(join(tmpdir(), 'metamer-packaged-'));
  try {
    cpSync(join(ROOT, 'release/linux-unpacked'), join(home, 'app'), { recursive: true });
    const { stdout, stderr } = runOffline(
      [process.execPath, join(ROOT, 'e2e/support/packaged-example.ts')],
      home,
    );
    expect(stdout, stderr).toMatch(/Composition by genus/);
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
});

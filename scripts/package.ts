/** Packages the built app into release/. Arguments name the targets; the default is all for this system. */
import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { build, Platform, type CliOptions } from 'electron-builder';
import { buildDeb } from './deb.ts';
import { resolveElectronRuntime } from './setup/electron.mjs';

const LINUX_TARGETS = ['deb', 'zip', 'AppImage'];

const { directory, version } = resolveElectronRuntime();

function buildTargets(targets: string[], options: CliOptions = {}) {
  return build({
    targets: Platform.current().createTarget(targets.length ? targets : undefined),
    publish: 'never',
    config: { electronDist: directory, electronVersion: version },
    ...options,
  });
}

/** The launcher takes the executable's name only after electron-builder has set the executable's fuses. */
async function packageForLinux(targets: string[]): Promise<void> {
  await buildTargets(['dir']);
  const appDirectory =
    process.arch === 'x64' ? 'release/linux-unpacked' : `release/linux-${process.arch}-unpacked`;
  renameSync(join(appDirectory, 'metamer'), join(appDirectory, 'metamer-bin'));
  cpSync('resources/linux/launcher.sh', join(appDirectory, 'metamer'));
  if (targets.includes('deb')) buildDeb(appDirectory);
  const otherTargets = targets.filter((target) => target !== 'deb' && target !== 'dir');
  if (otherTargets.length) await buildTargets(otherTargets, { prepackaged: appDirectory });
}

const requestedTargets = process.argv.slice(2);
if (process.platform === 'linux')
  await packageForLinux(requestedTargets.length ? requestedTargets : LINUX_TARGETS);
else await buildTargets(requestedTargets);

/** Builds the Debian package from an unpacked Linux app, with dpkg-deb. */
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import manifest from '../package.json' with { type: 'json' };

/** The libraries that Electron links to. The t64 names are those of Ubuntu 24.04 and Debian 13. */
const DEPENDENCIES = [
  'libc6 (>= 2.34)',
  'libgtk-3-0t64 | libgtk-3-0',
  'libasound2t64 | libasound2',
  'libnss3',
  'libgbm1',
  'libnotify4',
  'xdg-utils',
];

export function buildDeb(appDirectory: string): void {
  const architecture = execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim();
  using root = mkdtempDisposableSync(resolve('release/deb-'));
  const files = {
    'opt/Metamer': appDirectory,
    'usr/share/applications/metamer.desktop': 'resources/linux/metamer.desktop',
    'usr/share/icons/hicolor/scalable/apps/metamer.svg': 'resources/icons/icon.svg',
    'usr/share/doc/metamer/copyright': 'LICENSE',
  };
  for (const [target, source] of Object.entries(files))
    cpSync(source, join(root.path, target), { recursive: true });
  const control = {
    Package: manifest.name,
    Version: manifest.version,
    Architecture: architecture,
    Maintainer: manifest.author,
    'Installed-Size': parseInt(execFileSync('du', ['-sk', root.path], { encoding: 'utf8' })),
    Depends: DEPENDENCIES.join(', '),
    Section: 'science',
    Priority: 'optional',
    Description: manifest.description,
  };
  mkdirSync(join(root.path, 'DEBIAN'));
  writeFileSync(
    join(root.path, 'DEBIAN/control'),
    Object.entries(control)
      .map(([field, value]) => `${field}: ${value}\n`)
      .join(''),
  );
  execFileSync('chmod', ['-R', 'u=rwX,go=rX', root.path]);
  // With a set-user-ID helper, Chromium's sandbox also starts where AppArmor restricts user namespaces.
  chmodSync(join(root.path, 'opt/Metamer/chrome-sandbox'), 0o4755);
  const output = `release/metamer-${manifest.version}-linux-${architecture}.deb`;
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zxz', '-z1', '--build', root.path, output], {
    stdio: 'inherit',
  });
}

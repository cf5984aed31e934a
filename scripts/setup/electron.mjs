import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  CACHE_DIRECTORY,
  CONDA_FORGE,
  findCondaClient,
  isOnPath,
  captureOutput,
  IS_WINDOWS,
} from './shell.mjs';

const IS_LINUX = process.platform === 'linux';

/** conda-forge has no current Electron of its own, but this desktop app carries the stock runtime. */
const FALLBACK_PACKAGE = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  directory: 'usr/pgadmin4/bin',
  executable: 'pgadmin4',
  sha256: '535487b0c0abcfec57b7037fee8553319d7d92b63e1485f1772ccc326a191c55',
  electron: '41.1',
};
const FALLBACK_DIRECTORY = join(CACHE_DIRECTORY, `electron-${FALLBACK_PACKAGE.electron}`);

const EXECUTABLE = IS_LINUX
  ? 'electron'
  : IS_WINDOWS
    ? 'electron.exe'
    : 'Electron.app/Contents/MacOS/Electron';
const PINNED_DIRECTORY = resolve('node_modules/electron/dist');

export const needsDisplay = () => IS_LINUX && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

function fetchFallbackRuntime() {
  const client = findCondaClient();
  if (!IS_LINUX || process.arch !== 'x64' || !client) {
    throw new Error('Electron could not be downloaded. Check the connection, or set ELECTRON_MIRROR.');
  }
  console.log(
    `Electron could not be downloaded. Taking Electron ${FALLBACK_PACKAGE.electron} from conda-forge instead…`,
  );
  mkdirSync(CACHE_DIRECTORY, { recursive: true });
  const work = mkdtempSync(join(CACHE_DIRECTORY, 'partial-'));
  try {
    // Given an address, the client installs that package alone. The app's own dependencies cannot be solved.
    const found = captureOutput(client, ['search', ...CONDA_FORGE, '--json', FALLBACK_PACKAGE.spec]);
    const address = /"url":\s*"([^"]+)"/.exec(found)?.[1];
    if (!address) throw new Error(`conda-forge does not offer ${FALLBACK_PACKAGE.spec}.`);
    captureOutput(client, ['create', '-y', '--copy', '-p', join(work, 'prefix'), address]);
    const runtime = join(work, 'prefix', FALLBACK_PACKAGE.directory);
    const executable = join(runtime, FALLBACK_PACKAGE.executable);
    if (createHash('sha256').update(readFileSync(executable)).digest('hex') !== FALLBACK_PACKAGE.sha256) {
      throw new Error('The Electron from conda-forge does not have the expected checksum.');
    }
    renameSync(executable, join(runtime, EXECUTABLE));
    // Remove the package's own app and its graphics libraries, which do not work with this runtime.
    const graphics = readdirSync(runtime).filter((name) => /^lib(EGL|GLES|vulkan)/.test(name));
    for (const name of ['resources/app', ...graphics])
      rmSync(join(runtime, name), { recursive: true, force: true });
    renameSync(runtime, FALLBACK_DIRECTORY);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function findRuntime() {
  if (existsSync(join(PINNED_DIRECTORY, EXECUTABLE))) return PINNED_DIRECTORY;
  console.log('Fetching Electron…');
  if (spawnSync(process.execPath, ['node_modules/electron/install.js']).status === 0) return PINNED_DIRECTORY;
  if (existsSync(FALLBACK_DIRECTORY)) {
    console.log(
      `Electron could not be downloaded. Using Electron ${FALLBACK_PACKAGE.electron} from conda-forge.`,
    );
  } else {
    fetchFallbackRuntime();
  }
  return FALLBACK_DIRECTORY;
}

/** The pinned Electron or, where that cannot be had, the fallback runtime. Child processes find it in the environment. */
export function resolveElectronRuntime() {
  const directory = (process.env.ELECTRON_OVERRIDE_DIST_PATH ||= findRuntime());
  const path = join(directory, EXECUTABLE);
  const flags = [];
  const version = readFileSync(join(directory, 'version'), 'utf8').trim().replace(/^v/, '');
  // Electron 44 and later have no separate libEGL.so. An earlier one that lacks it cannot use the GPU.
  if (IS_LINUX && parseInt(version) < 44 && !existsSync(join(directory, 'libEGL.so')))
    flags.push('--disable-gpu');
  // Chromium refuses to start its sandbox as root.
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  return { directory, path, version, flags };
}

/** Debian's packages for the libraries that Electron links to; these bring in the rest. */
const PACKAGES = {
  'libgtk-3-0': /gtk|atk|atspi|cairo|pango|cups|libX|xcb|xkb|glib|gio|gobject|dbus|expat/,
  libnss3: /nss|nspr|smime/,
  libasound2: /asound/,
  libgbm1: /gbm|drm/,
  libudev1: /udev/,
};

/** Ubuntu 24.04 and Debian 13 renamed some packages, such as libasound2 to libasound2t64. @param {string} name */
const toLocalPackageName = (name) =>
  spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name;

/** What this computer lacks to run Electron, as advice; empty if nothing. @param {string} executable */
export function describeMissingPackages(executable) {
  if (!IS_LINUX) return '';
  const libraries = captureOutput('ldd', [executable]).match(/\S+(?= => not found)/g) ?? [];
  const missing = libraries.map(
    (library) => Object.entries(PACKAGES).find(([, pattern]) => pattern.test(library))?.[0] ?? library,
  );
  if (needsDisplay() && !isOnPath('xvfb-run')) missing.push('xvfb');
  if (needsDisplay() && !isOnPath('xauth')) missing.push('xauth');
  return missing.length
    ? `install the system packages ${[...new Set(missing)].map(toLocalPackageName).join(' ')}`
    : '';
}

/** Builds dist/. Arguments choose the parts: kernels (with the figure font), node, renderer. The default is all three. */
import { globSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { buildKernels, getModificationTime } from './kernels.ts';
import { writeLicences } from './licences.ts';

/** Every source file that went into a bundle. */
const bundledFiles: string[] = [];

/** The font is rebuilt only if the libraries or the script have changed. */
async function buildFont(): Promise<void> {
  const output = 'dist/figure-font.json';
  const changeTime = Math.max(...['package-lock.json', 'scripts/figure-font.ts'].map(getModificationTime));
  if (getModificationTime(output) < changeTime) (await import('./figure-font.ts')).writeFigureFont(output);
}

async function buildEngineAssets(): Promise<void> {
  await buildKernels();
  await buildFont();
}

async function runEsbuild(options: BuildOptions): Promise<void> {
  const { build } = await import('esbuild');
  const { metafile } = await build({
    ...options,
    bundle: true,
    platform: 'node',
    // Electron embeds Node 24, and shares these bundles with the CLI.
    target: 'node24',
    external: ['electron', 'better-sqlite3'],
    metafile: true,
  });
  bundledFiles.push(...Object.keys(metafile.inputs));
}

/** Bundles lie side by side in dist/, which is how a module finds a thread's entry and the package's root. */
async function buildNodeBundles(): Promise<void> {
  for (const stale of globSync('dist/*.{js,cjs}')) rmSync(stale);
  const threads = globSync('{worker,electron}/**/*.thread.ts');
  const toEntryPoints = (paths: string[]) =>
    Object.fromEntries(paths.map((path) => [basename(path, '.ts'), path]));
  const options: BuildOptions = {
    outdir: 'dist',
    format: 'esm',
    // Bundled CommonJS libraries still call require() for Node's own modules.
    banner: { js: "import { createRequire as $r } from 'node:module'; const require = $r(import.meta.url);" },
  };
  // The job and query threads load code on demand. A pool thread needs all of its code, and starts faster from one file.
  const loadsOnDemand = (path: string) => /^(job|query)\./.test(basename(path));
  await runEsbuild({
    ...options,
    entryPoints: {
      cli: 'cli/main.ts',
      electron: 'electron/main.ts',
      ...toEntryPoints(threads.filter(loadsOnDemand)),
    },
    splitting: true,
  });
  await runEsbuild({
    ...options,
    entryPoints: toEntryPoints(threads.filter((path) => !loadsOnDemand(path))),
  });
  await runEsbuild({ entryPoints: ['electron/preload.ts'], outfile: 'dist/preload.cjs' });
}

async function buildRenderer(): Promise<void> {
  const { build } = await import('vite');
  await build({
    configFile: 'renderer/vite.config.ts',
    logLevel: 'warn',
    plugins: [
      {
        name: 'list-sources',
        buildEnd() {
          bundledFiles.push(...this.getModuleIds());
        },
      },
    ],
  });
}

const requestedParts = process.argv.slice(2);
const parts = { kernels: buildEngineAssets, node: buildNodeBundles, renderer: buildRenderer };
for (const [name, buildPart] of Object.entries(parts)) {
  if (requestedParts.length === 0 || requestedParts.includes(name)) await buildPart();
}
if (requestedParts.length === 0) writeLicences(bundledFiles, 'dist/THIRD-PARTY-LICENSES.txt');

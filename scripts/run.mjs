/**
 * The entry point of every npm script. It installs and builds what is missing, then runs the task, so it
 * imports only Node's built-in modules.
 */
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { resolveElectronRuntime, describeMissingPackages, needsDisplay } from './setup/electron.mjs';
import { runCommand, exitWithError } from './setup/shell.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** @param {string[]} args */
const runNode = (...args) => runCommand(process.execPath, args);

function installLibraries() {
  const stampFile = 'node_modules/.metamer-lock';
  const lockHash = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === lockHash) return;
  console.log('Installing libraries…');
  // Every library ships ready to use, so none of their install scripts needs to run.
  runCommand('npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
  writeFileSync(stampFile, lockHash);
}

/** @param {string[]} parts */
function build(...parts) {
  installLibraries();
  runNode('scripts/build.ts', ...parts);
}

/** Runs a command that opens the app's window, on a virtual display where there is no other. @param {string[]} args */
function runNodeWithDisplay(...args) {
  if (!needsDisplay()) runNode(...args);
  else runCommand('xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', process.execPath, ...args]);
}

/** @type {Record<string, (args: string[]) => void>} */
const tasks = {
  build: (parts) => build(...parts),

  start(args) {
    if (needsDisplay())
      exitWithError('There is no display to open Metamer on. `npm run demo` runs the example here instead.');
    build();
    const { path, flags } = resolveElectronRuntime();
    const advice = describeMissingPackages(path);
    if (advice) exitWithError(`Electron cannot start: ${advice}`);
    process.env.METAMER_EXECUTABLE = path;
    runCommand(process.platform === 'linux' ? 'resources/linux/launcher.sh' : path, [...flags, '.', ...args]);
  },

  test() {
    build();
    runNode('node_modules/vitest/vitest.mjs', 'run');
    let advice;
    try {
      advice = describeMissingPackages(resolveElectronRuntime().path);
    } catch (error) {
      advice = /** @type {Error} */ (error).message;
    }
    if (!advice) return runNodeWithDisplay('node_modules/@playwright/test/cli.js', 'test');
    const message = `The desktop tests were skipped, because Electron cannot start: ${advice}`;
    if (process.env.CI === 'true') exitWithError(message);
    console.log(message);
  },

  check() {
    installLibraries();
    runNode('node_modules/eslint/bin/eslint.js', '--max-warnings=0', '.');
    runNode('node_modules/typescript/bin/tsc');
    runNode('node_modules/vue-tsc/bin/vue-tsc.js', '-p', 'renderer');
    runNode(
      'node_modules/dependency-cruiser/bin/dependency-cruiser.mjs',
      'worker',
      'renderer',
      'electron',
      'cli',
    );
    runNode('node_modules/knip/bin/knip.js');
    runNode('node_modules/prettier/bin/prettier.cjs', '--check', '--log-level=warn', '.');
  },

  package(targets) {
    build();
    runNode('scripts/package.ts', ...targets);
  },

  screenshots() {
    build();
    resolveElectronRuntime();
    process.env.TUTORIAL_PICTURES = 'true';
    runNodeWithDisplay('node_modules/@playwright/test/cli.js', 'test', 'tutorial');
  },

  demo() {
    build('kernels', 'node');
    runNode('scripts/demo.ts');
  },

  bench(args) {
    build('kernels', 'node');
    runNode('bench/run.ts', ...args);
  },
};

try {
  tasks[process.argv[2]](process.argv.slice(3));
} catch (error) {
  exitWithError(/** @type {Error} */ (error).message);
}

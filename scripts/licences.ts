import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_DIRECTORY = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function readLicenceNotice(directory: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const texts = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(directory, entry.name), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Writes the licence of the starter reference and of every library that one of `bundled` comes from. */
export function writeLicences(bundled: string[], path: string): void {
  const directories = bundled.flatMap(
    (file) => PACKAGE_DIRECTORY.exec(file.replace('\0', '').replaceAll('\\', '/'))?.[0] ?? [],
  );
  const notices = new Set(
    [...new Set(['node_modules/better-sqlite3', ...directories])].map(readLicenceNotice).sort(),
  );
  const starter = readFileSync('resources/starter/LICENSE', 'utf8').trim();
  writeFileSync(path, `${[starter, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

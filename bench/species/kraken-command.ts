/** Runs Kraken 2 behind the three Metamer commands that score-community calls, so that it scores both alike. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';

const stringOption = { type: 'string' } as const;
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(
    ['reference', 'taxonomy', 'out', 'with', 'format', 'rank'].map((name) => [name, stringOption]),
  ),
});
const [command, input] = positionals;
const runCommand = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 29, stdio: ['ignore', 'pipe', 'ignore'] });

function buildDatabase(database: string): void {
  if (existsSync(join(database, 'hash.k2d'))) return;
  runCommand(
    'kraken2-build',
    '--db',
    database,
    '--add-to-library',
    join(database, 'library.fasta'),
    '--no-masking',
  );
  runCommand('kraken2-build', '--db', database, '--build', '--threads', '2');
}

/** Writes the table that `export --format reads` would print. */
function classifySamples(readDirectory: string, outputDirectory: string): void {
  const database = join(dirname(readDirectory), 'kraken');
  const readDump = (file: string, column: number) =>
    new Map(
      readFileSync(join(database, 'taxonomy', file), 'utf8')
        .split('\n')
        .map((line) => line.split('\t|\t'))
        .map((fields) => [fields[0], fields[column]]),
    );
  const [names, ranks] = [readDump('names.dmp', 1), readDump('nodes.dmp', 2)];
  const rows = ['id\tlineage\trank\tsample'];
  for (const [sample, files] of Map.groupBy(readdirSync(readDirectory).sort(), (file) =>
    file.replace(/(_R[12])?\.fastq$/, ''),
  )) {
    const paths = files.map((file) => join(readDirectory, file));
    const output = runCommand(
      'kraken2',
      '--db',
      database,
      ...(files.length > 1 ? ['--paired'] : []),
      ...paths,
    );
    for (const line of output.trimEnd().split('\n')) {
      const [, id, taxid] = line.split('\t', 3);
      rows.push([id, names.get(taxid), ranks.get(taxid), sample].join('\t'));
    }
  }
  mkdirSync(outputDirectory);
  writeFileSync(join(outputDirectory, 'reads.tsv'), `${rows.join('\n')}\n`);
}

if (command === 'build') buildDatabase(join(dirname(String(values.reference)), 'kraken'));
else if (command === 'classify') classifySamples(input, String(values.out));
else if (values.format === 'reads') process.stdout.write(readFileSync(join(input, 'reads.tsv')));

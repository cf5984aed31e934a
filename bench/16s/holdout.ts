/** The gold 16S genes with 1,000 held out as queries, and each program's genus calls for them. */
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getAncestorsAtRank, ROOT } from '../../worker/contract/data/taxonomy.ts';
import { getRecordId } from '../../worker/io/batch.ts';
import { readCalls, readResult } from '../../worker/classifier/stored-result.ts';
import { clearPath, METAMER, SHARED, timeProcess, getWorkDirectory } from '../harness.ts';

export const REGIONS = ['v4', 'v3v4', 'full'] as const;

export interface Query {
  taxon: string;
  /** The reference has its taxon. */
  known: boolean;
  /** The program's prediction and its confidence, from 0 to 1. */
  call?: { taxon: string; confidence: number };
}

export interface Holdout {
  directory: string;
  /** By region, then by id, which begins with the region. */
  truth: Map<string, Query>[];
}

export type Calls = Map<string, Query['call']>;

const readTsvRows = (file: string) =>
  readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));

/** One seed's reference is the same for every region, so the regions' queries go in one file. */
export function createHoldout(seed: number): Holdout {
  const directory = getWorkDirectory(`16s/holdout-${seed}`);
  let queries = '';
  const truth = REGIONS.map((region) => {
    timeProcess([join(SHARED, 'tools/make-16s-holdout'), directory, String(seed), region]);
    queries += readFileSync(join(directory, 'queries.fasta'), 'utf8').replaceAll('>', `>${region}_`);
    const rows = readTsvRows(join(directory, 'truth.tsv'));
    return new Map(
      rows.map(([id, genus, known]) => [`${region}_${id}`, { taxon: genus, known: known === '1' }]),
    );
  });
  writeFileSync(join(directory, 'all.fasta'), queries);
  return { directory, truth };
}

/** A peer's calls are deterministic, so it runs only if they are not cached. */
function runPeerCached(directory: string, name: string, output: string, command: string[]): string[][] {
  const cachePath = join(directory, `${name}.calls`);
  if (!existsSync(cachePath)) {
    timeProcess(command, { cwd: directory });
    renameSync(join(directory, output), cachePath);
  }
  return readTsvRows(cachePath);
}

export const buildSintaxCommand = (queries: string, database: string, out: string) => [
  'vsearch',
  '--sintax',
  queries,
  '--db',
  database,
  '--tabbedout',
  out,
  '--strand',
  'both',
  '--quiet',
];

export function runSintax({ directory }: Pick<Holdout, 'directory'>, rank = 'genus'): Calls {
  const rows = runPeerCached(
    directory,
    'sintax',
    'sintax.out',
    buildSintaxCommand('all.fasta', 'sintax.fasta', 'sintax.out'),
  );
  return new Map(
    rows.map(([id, lineage = '']) => {
      const match = new RegExp(String.raw`(?:^|,)${rank[0]}:(\w+)\(([\d.]+)\)`).exec(lineage);
      return [id, match ? { taxon: match[1], confidence: Number(match[2]) } : undefined];
    }),
  );
}

export function runMothur({ directory }: Holdout): Calls {
  const script = '#classify.seqs(fasta=all.fasta, reference=reference.fasta, taxonomy=mothur.tax, cutoff=0)';
  const rows = runPeerCached(directory, 'mothur', 'all.mothur.wang.taxonomy', ['mothur', script]);
  return new Map(
    rows.map(([id, lineage]) => {
      const match = /(\w+)\(([\d.]+)\);$/.exec(lineage);
      return [id, match ? { taxon: match[1], confidence: Number(match[2]) / 100 } : undefined];
    }),
  );
}

/** Builds with `options` and otherwise the defaults, and classifies `all.fasta`. */
export function runMetamer({ directory }: Pick<Holdout, 'directory'>, options: string[]) {
  const [classifier, out] = ['classifier', 'results'].map((name) => clearPath(join(directory, name)));
  timeProcess([...METAMER, 'build', '--reference', 'sintax.fasta', ...options, '--out', classifier], {
    cwd: directory,
  });
  timeProcess([...METAMER, 'classify', 'all.fasta', '--with', classifier, '--out', out], { cwd: directory });
  const { taxonomy, info } = readResult(join(out, 'all'));
  function getCalls(rank: string): Calls {
    const ancestors = getAncestorsAtRank(taxonomy, rank);
    const calls: Calls = new Map();
    for (const block of readCalls(join(out, 'all'))) {
      block.taxa.forEach((prediction, record) => {
        const taxon = ancestors[prediction];
        const confidence = block.confidence[record * taxonomy.height + taxonomy.depths[taxon] - 1] / 100;
        if (taxon !== ROOT)
          calls.set(getRecordId(block, record), { taxon: taxonomy.names[taxon], confidence });
      });
    }
    return calls;
  }
  return { getCalls, info, threshold: info.confidenceMetric.threshold };
}

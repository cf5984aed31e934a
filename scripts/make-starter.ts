/**
 * Rebuilds the starter reference and its list of dropped records. Needs built kernels and Debian's
 * microbiomeutil-data, ncbi-rrna-data, ncbi-blast+ and emboss-data.
 */
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { STARTER } from '../worker/contract/data/starter.ts';
import { updateNames } from './starter/current-names.ts';
import { NcbiTaxonomy, RANKS } from './starter/ncbi-taxonomy.ts';
import { findContradictions } from './starter/screening.ts';
import {
  readGoldRecords,
  readNcbiRecords,
  readOrganelleRecords,
  type StarterRecord,
} from './starter/sources.ts';

function formatLineage({ lineage }: StarterRecord): string {
  const names = updateNames(lineage);
  return RANKS.map((rank) => `${rank[0]}__${names[rank] ?? ''}`).join(';');
}

const ncbi = new NcbiTaxonomy();
const gold = readGoldRecords(ncbi);
const candidates = [...gold, ...readNcbiRecords(ncbi, gold), ...readOrganelleRecords(ncbi)];
const records = [...new Map(candidates.map((record) => [record.id, record])).values()];
const causes = findContradictions(records);
// Sorting by lineage puts similar sequences within gzip's window.
const entries = records
  .filter((record) => !causes.has(record))
  .map((record) => ({ ...record, label: formatLineage(record) }))
  .sort((a, b) => (a.label + a.id < b.label + b.id ? -1 : 1));

const fasta = entries.map(({ id, label, bases }) => `>${id} ${label}\n${bases}\n`).join('');
writeFileSync(STARTER.file, gzipSync(fasta, { level: 9 }));
const droppedRows = Array.from(
  causes,
  ([record, cause]) => `${record.id}\t${formatLineage(record)}\t${cause}\n`,
);
writeFileSync(join(dirname(STARTER.file), 'dropped.tsv'), `id\tlineage\tcause\n${droppedRows.join('')}`);
for (const [source, { length }] of Map.groupBy(entries, (entry) => entry.source)) console.log(source, length);
console.log('dropped', causes.size);

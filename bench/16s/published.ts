/** Hold-outs of RDP 19 and UNITE. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../worker/runtime/random.ts';
import { formatSintaxRecord } from '../generated/genes.ts';
import { getWorkDirectory, SHARED } from '../harness.ts';
import { readGzippedText } from '../sequences.ts';

interface LabelledGene {
  id: string;
  names: string[];
  bases: string;
}

const REFERENCES = join(SHARED, 'data/references');
const QUERY_COUNT = 1000;
const MIN_ITS_LENGTH = 100;
/** Between the primers 515F and 806R. */
const V4 = /GTG[CT]CAGC[AC]GCCGCGGTAA(.{230,280}?)ATTAGA[AT]ACCC[CGT][ACGT]GTAGTCC/;

function readFastaRecords(name: string): [header: string, bases: string][] {
  const records = readGzippedText(join(REFERENCES, name)).split(/^>/m).slice(1);
  return records.map((record) => {
    const [header, ...lines] = record.split('\n');
    return [header, lines.join('').toUpperCase()];
  });
}

export function readRdpGenes(): LabelledGene[] {
  return readFastaRecords('rdp19.fasta.gz').map(([header, bases], index) => ({
    id: `s${index}`,
    names: header
      .replace(/^\S+ /, '')
      .replace(/[^\w;]/g, '_')
      .split(';'),
    bases,
  }));
}

/** The sequences of 100 bases or more that are identified to species. */
function readUniteGenes(): LabelledGene[] {
  const rows = readFileSync(join(REFERENCES, 'unite7-its1.taxonomy.tsv'), 'utf8').split('\n');
  const lineages = new Map(rows.map((row) => row.split('\t') as [string, string]));
  return readFastaRecords('unite7-its1.fasta.gz').flatMap(([id, bases], index) => {
    const lineage = lineages.get(id)!;
    if (bases.length < MIN_ITS_LENGTH || /unidentified|_sp$/.test(lineage)) return [];
    return {
      id: `s${index}`,
      names: lineage.split(';').map((name) => name.slice(3).replace(/\W/g, '_')),
      bases,
    };
  });
}

/** Writes `sintax.fasta`, which is the reference of both programs, and the queries in `all.fasta`. */
export function createPublishedHoldout(database: string, seed: number) {
  const directory = getWorkDirectory(`16s/${database}-${seed}`);
  const genes = new Random(seed).shuffle(database === 'rdp' ? readRdpGenes() : readUniteGenes());
  const [heldOut, reference] = [genes.slice(0, QUERY_COUNT), genes.slice(QUERY_COUNT)];
  const cutV4 = (gene: LabelledGene) => ({
    ...gene,
    id: `v4_${gene.id}`,
    bases: V4.exec(gene.bases)?.[1] ?? '',
  });
  const queriesByRegion: Record<string, LabelledGene[]> =
    database === 'unite'
      ? { 'UNITE ITS1': heldOut }
      : { 'RDP V4': heldOut.map(cutV4).filter(({ bases }) => bases), 'RDP whole gene': heldOut };
  writeFileSync(
    join(directory, 'sintax.fasta'),
    reference.map(({ id, names, bases }) => formatSintaxRecord(id, names, bases)).join(''),
  );
  const queries = Object.values(queriesByRegion).flat();
  writeFileSync(join(directory, 'all.fasta'), queries.map(({ id, bases }) => `>${id}\n${bases}\n`).join(''));
  return { directory, reference, queriesByRegion };
}

/** Candidate records for the starter reference, from Debian's microbiomeutil-data and ncbi-rrna-data. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Random } from '../../worker/runtime/random.ts';
import type { NcbiTaxonomy, RankedNames } from './ncbi-taxonomy.ts';

export interface StarterRecord {
  id: string;
  bases: string;
  lineage: RankedNames;
  source: 'gold' | 'named' | 'uncultured' | 'organelle';
}

const GOLD_FILE = '/usr/share/microbiomeutil-data/RESOURCES/rRNA16S.gold.fasta';
const BLAST_DIRECTORY = '/usr/share/ncbi/data';
const GENE_LENGTHS = { min: 1300, max: 1650 };
const ORGANELLE_LENGTHS = { min: 750, max: 2200 };
const MAX_AMBIGUOUS_BASES = 3;
const MEDOID_SAMPLE_SIZE = 12;
const MEDOID_K = 16;
/** A species that the gold set has gets a second sequence if NCBI has this many records to take a medoid of. */
const MIN_RECORDS_FOR_SECOND_SEQUENCE = 5;
/** Phyla with fewer named records are filled up to this count with uncultured ones. */
const MIN_PHYLUM_SIZE = 50;

/** Model-labelled: genera whose named species span several families. */
const POLYPHYLETIC_GENERA = ['Clostridium', 'Eubacterium', 'Ruminococcus', 'Bacteroides'];

/** Organelles are placed as SILVA places them. */
const CHLOROPLAST = { domain: 'Bacteria', phylum: 'Cyanobacteria', order: 'Chloroplast' };
const MITOCHONDRION = {
  domain: 'Bacteria',
  phylum: 'Proteobacteria',
  class: 'Alphaproteobacteria',
  order: 'Rickettsiales',
  family: 'Mitochondria',
};

/** Labels each gold record by its organism name. The lineage in its header is a 2010 classifier's prediction. */
export function readGoldRecords(ncbi: NcbiTaxonomy): StarterRecord[] {
  const records = readFileSync(GOLD_FILE, 'utf8')
    .split(/^>/m)
    .slice(1)
    .flatMap((text) => {
      const [header, ...lines] = text.split('\n');
      const [, id, title] = /^(\S+)\s+([^\t;]*)/.exec(header)!;
      const lineage = ncbi.resolveTitle(title);
      const predictedFamily = header.split(';').at(-2)!.trim();
      const bases = lines.join('').toUpperCase();
      return lineage?.phylum ? { id, bases, lineage, predictedFamily, source: 'gold' as const } : [];
    });
  // As NCBI now does, a species of a polyphyletic genus that lies outside the
  // genus's own family moves to the family of its sequence, with its genus name in brackets.
  return records.map(({ predictedFamily, ...record }) => {
    const { phylum, family, genus, species } = record.lineage;
    if (family === predictedFamily || !POLYPHYLETIC_GENERA.includes(genus ?? '')) return record;
    const placement = ncbi.resolveTitle(predictedFamily);
    if (placement?.family !== predictedFamily || placement.phylum !== phylum) return record;
    return { ...record, lineage: { ...placement, species: species?.replace(/^(\w+) /, '[$1] ') } };
  });
}

function readBlastDatabase(name: string, { min, max }: typeof GENE_LENGTHS) {
  const args = ['-db', `${BLAST_DIRECTORY}/${name}`, '-entry', 'all', '-outfmt', '%s %t'];
  const lines = execFileSync('blastdbcmd', args, { maxBuffer: 2 ** 29, encoding: 'latin1' }).split('\n');
  const records = lines.flatMap((line) => {
    const [, bases, key, title] = /^(\S+) (\S+) (.*)/.exec(line) ?? [];
    if (!bases || bases.length < min || bases.length > max) return [];
    if ((bases.match(/[^ACGT]/g)?.length ?? 0) > MAX_AMBIGUOUS_BASES) return [];
    const [database, accession] = key.split(/[|:]/);
    return { id: database === 'gi' ? `gi${accession}` : accession, bases, title };
  });
  return new Random(1).shuffle(records);
}

/** Returns the record that shares the most k-mers with the others, which is unlikely to be mislabelled. */
function findMedoid(records: StarterRecord[]): StarterRecord {
  const sample = records.slice(0, MEDOID_SAMPLE_SIZE);
  if (sample.length === 1) return sample[0];
  const kmerSets = sample.map(
    ({ bases }) =>
      new Set(Array.from({ length: bases.length - MEDOID_K }, (_, i) => bases.slice(i, i + MEDOID_K))),
  );
  const scores = kmerSets.map((kmers) =>
    kmerSets.reduce((sum, other) => sum + kmers.intersection(other).size, 0),
  );
  return sample[scores.indexOf(Math.max(...scores))];
}

/** Returns one record for each named species, and uncultured records of phyla that have few species. */
export function readNcbiRecords(ncbi: NcbiTaxonomy, gold: StarterRecord[]): StarterRecord[] {
  const goldSequences = new Set(gold.map(({ bases }) => bases));
  const goldSpecies = new Map(gold.map(({ lineage }) => [lineage.species?.replace(/[[\]]/g, ''), lineage]));
  const [named, uncultured]: StarterRecord[][] = [[], []];
  for (const { id, bases, title } of readBlastDatabase('Combined16SrRNA', GENE_LENGTHS)) {
    const lineage = ncbi.resolveTitle(title);
    if (!lineage?.phylum || goldSequences.has(bases)) continue;
    const { domain, phylum, species } = lineage;
    if (/^un(cultured|identified)/i.test(title))
      uncultured.push({ id, bases, lineage: { domain, phylum }, source: 'uncultured' });
    else if (species) named.push({ id, bases, lineage, source: 'named' });
  }
  const medoids = [...Map.groupBy(named, ({ lineage }) => lineage.species!)].flatMap(([species, records]) => {
    const goldLineage = goldSpecies.get(species.replace(/[[\]]/g, ''));
    if (!goldLineage) return findMedoid(records);
    return records.length < MIN_RECORDS_FOR_SECOND_SEQUENCE
      ? []
      : { ...findMedoid(records), lineage: goldLineage };
  });
  const namedByPhylum = Map.groupBy([...gold, ...medoids], ({ lineage }) => lineage.phylum);
  const fillers = [...Map.groupBy(uncultured, ({ lineage }) => lineage.phylum)].flatMap(([phylum, records]) =>
    records.slice(0, Math.max(0, MIN_PHYLUM_SIZE - (namedByPhylum.get(phylum)?.length ?? 0))),
  );
  return [...medoids, ...fillers];
}

/** Returns one record for each host family; for animals other than mammals, one for each class. */
export function readOrganelleRecords(ncbi: NcbiTaxonomy): StarterRecord[] {
  const databases = {
    SSU_chloro_rRNA: CHLOROPLAST,
    SSU_plast_rRNA: CHLOROPLAST,
    'SSU-mito-rRNA': MITOCHONDRION,
  };
  const recordsByHost = new Map<string, StarterRecord>();
  for (const [name, lineage] of Object.entries(databases)) {
    for (const { id, bases, title } of readBlastDatabase(name, ORGANELLE_LENGTHS)) {
      const host = ncbi.resolveTitle(title, ['Eukaryota']);
      if (!host?.genus) continue;
      const isOtherAnimal =
        /^(Chordata|Arthropoda|Mollusca)$/.test(host.phylum ?? '') && host.class !== 'Mammalia';
      const group = isOtherAnimal ? (host.class ?? host.phylum) : (host.family ?? host.genus);
      recordsByHost.getOrInsert(`${lineage.order} ${group}`, { id, bases, lineage, source: 'organelle' });
    }
  }
  return [...recordsByHost.values()];
}

/** Resolves organism names to lineages with the NCBI taxonomy dump in Debian's emboss-data. */
import { readFileSync } from 'node:fs';

export const RANKS = ['domain', 'phylum', 'class', 'order', 'family', 'genus', 'species'] as const;
export type Rank = (typeof RANKS)[number];
export type RankedNames = Partial<Record<Rank, string>>;

const DUMP_DIRECTORY = '/usr/share/EMBOSS/data/TAXONOMY';
const BINOMIAL =
  /^(Candidatus )?(\[[A-Z][a-z]+\]|[A-Z][a-z]+) (?!bacterium|archaeon|endosymbiont|symbiont)[a-z]{3,}$/;
/** A formal name, or a numbered group such as "Clostridiales Family XI". */
const UNINOMIAL = /^(Candidatus )?[A-Z][A-Za-z-]+( Family [IVX]+)?$/;

function readDumpRows(name: string): string[][] {
  const lines = readFileSync(`${DUMP_DIRECTORY}/${name}`, 'utf8').trimEnd().split('\n');
  return lines.map((line) => line.slice(0, -2).split('\t|\t', 4));
}

export class NcbiTaxonomy {
  private readonly nodes = new Map<string, { parent: string; rank: string }>();
  private readonly scientificNames = new Map<string, string>();
  /** Includes synonyms, misspellings and former strain names. */
  private readonly taxidsByName = new Map<string, string[]>();

  constructor() {
    for (const [taxid, parent, rank] of readDumpRows('nodes.dmp')) this.nodes.set(taxid, { parent, rank });
    for (const [taxid, name, , nameClass] of readDumpRows('names.dmp')) {
      if (nameClass === 'scientific name') this.scientificNames.set(taxid, name.replace(/ <.*>$/, ''));
      this.taxidsByName.getOrInsert(name.toLowerCase(), []).push(taxid);
    }
  }

  /** Returns the lineage of the longest prefix of `title` that names a taxon in one of `domains`. */
  resolveTitle(title: string, domains = ['Bacteria', 'Archaea']): RankedNames | undefined {
    const words = title.toLowerCase().split(/[\s,;]+/);
    for (let wordCount = words.length; wordCount > 0; wordCount--) {
      for (const taxid of this.taxidsByName.get(words.slice(0, wordCount).join(' ')) ?? []) {
        const lineage = this.getLineage(taxid);
        if (domains.includes(lineage.domain ?? '')) return lineage;
      }
    }
  }

  private getLineage(taxid: string): RankedNames {
    const lineage: RankedNames = {};
    for (let node = taxid; node !== '1'; node = this.nodes.get(node)!.parent) {
      const ncbiRank = this.nodes.get(node)!.rank;
      const rank = RANKS.find((name) => name === (ncbiRank === 'superkingdom' ? 'domain' : ncbiRank));
      const name = this.scientificNames.get(node)!.replace(/\. Incertae Sedis$/, '');
      if (rank && (rank === 'species' ? BINOMIAL : UNINOMIAL).test(name)) lineage[rank] = name;
    }
    return lineage;
  }
}

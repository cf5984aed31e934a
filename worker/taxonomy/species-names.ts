/** Converts the ways in which references write a species to a binomial. */
import type { Lineage } from '../contract/data/taxonomy.ts';
import type { Level } from './label.ts';

const EPITHET = /^(?!unidentified|uncultured|unclassified|unknown|metagenome|none$|null$)[a-z][a-z/-]*$/;
/** DADA2's GTDB files end each species with the accession of its genome. */
const ASSEMBLY_SUFFIX = /\((?:(?:RS|GB)_)?GC[AF]_\d+(?:\.\d+)?\)?$/;
const BINOMIAL = /^((?:Candidatus )?[A-Z][a-z]+) ([a-z][a-z-]+)\b/;
/** Viruses have no binomials: their first word is a host or a disease. */
const VIRUS_NAME = /virus|phage|viroid|satellite/i;

/** Modifies the species of `lineage` in place. */
export function normalizeSpecies(lineage: Lineage): void {
  const species = lineage.find(([rank]) => rank === 'species');
  if (!species) return;
  if (ASSEMBLY_SUFFIX.test(species[1]))
    species[1] = species[1].replace(ASSEMBLY_SUFFIX, '').replace(/_(?=[a-z])/, ' ');
  const genus = lineage.find(([rank]) => rank === 'genus')?.[1];
  if (genus && /^[A-Z]/.test(genus) && EPITHET.test(species[1])) species[1] = `${genus} ${species[1]}`;
}

/** Returns the genus and species of an organism name, which may end with a strain. */
export function parseOrganismName(name: string): Level[] {
  const [binomial, genus, epithet] = BINOMIAL.exec(name) ?? [];
  if (!binomial || VIRUS_NAME.test(name) || /^(bacterium|archaeon)$/.test(epithet))
    return [['species', name]];
  return [
    ['genus', genus],
    ['species', epithet === 'sp' ? name : binomial],
  ];
}

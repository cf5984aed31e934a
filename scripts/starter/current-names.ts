/** Model-labelled updates to the 2013 NCBI names. */
import type { RankedNames } from './ncbi-taxonomy.ts';

/** Phylum names as validly published since 2021. */
const PHYLA: Record<string, string> = {
  Acidobacteria: 'Acidobacteriota',
  Actinobacteria: 'Actinomycetota',
  Aquificae: 'Aquificota',
  Armatimonadetes: 'Armatimonadota',
  Bacteroidetes: 'Bacteroidota',
  Caldiserica: 'Caldisericota',
  Chlamydiae: 'Chlamydiota',
  Chlorobi: 'Chlorobiota',
  Chloroflexi: 'Chloroflexota',
  Chrysiogenetes: 'Chrysiogenota',
  Crenarchaeota: 'Thermoproteota',
  Cyanobacteria: 'Cyanobacteriota',
  Deferribacteres: 'Deferribacterota',
  'Deinococcus-Thermus': 'Deinococcota',
  Dictyoglomi: 'Dictyoglomerota',
  Elusimicrobia: 'Elusimicrobiota',
  Euryarchaeota: 'Methanobacteriota',
  Fibrobacteres: 'Fibrobacterota',
  Firmicutes: 'Bacillota',
  Fusobacteria: 'Fusobacteriota',
  Gemmatimonadetes: 'Gemmatimonadota',
  Ignavibacteriae: 'Ignavibacteriota',
  Korarchaeota: 'Candidatus Korarchaeota',
  Lentisphaerae: 'Lentisphaerota',
  Nanoarchaeota: 'Nanobdellota',
  Nitrospinae: 'Nitrospinota',
  Nitrospirae: 'Nitrospirota',
  Planctomycetes: 'Planctomycetota',
  Poribacteria: 'Candidatus Poribacteria',
  Proteobacteria: 'Pseudomonadota',
  Spirochaetes: 'Spirochaetota',
  Synergistetes: 'Synergistota',
  Tenericutes: 'Mycoplasmatota',
  Thaumarchaeota: 'Nitrososphaerota',
  Thermodesulfobacteria: 'Thermodesulfobacteriota',
  Thermotogae: 'Thermotogota',
  Verrucomicrobia: 'Verrucomicrobiota',
};

export function updateNames(lineage: RankedNames): RankedNames {
  const updated = { ...lineage, phylum: PHYLA[lineage.phylum!] ?? lineage.phylum };
  if (lineage.phylum === 'Cyanobacteria' && (lineage.order || lineage.genus)) updated.class = 'Cyanophyceae';
  if (lineage.class === 'Epsilonproteobacteria') updated.phylum = 'Campylobacterota';
  // No 16S region separates Shigella from Escherichia, and GTDB merges the two.
  if (lineage.genus === 'Shigella') updated.genus = 'Escherichia';
  if (lineage.species === '[Clostridium] difficile')
    return { ...updated, genus: 'Clostridioides', species: 'Clostridioides difficile' };
  return updated;
}

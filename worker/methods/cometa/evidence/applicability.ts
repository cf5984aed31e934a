import type { StoredClassifier } from '../../../classifier/method.ts';
import { getSpeciesTaxa } from '../../../classifier/species-evidence.ts';
import type { ClassifySettings } from '../../../contract/jobs/classify.ts';
import type { Reporter } from '../../../runtime/context.ts';
import type { Index } from '../index/index-file.ts';
import { isPlainDescent } from '../score/rule.ts';

/** Above this probability that a random k-mer is in a typical species, matches say little about identity. */
const MAX_KMER_DENSITY = 0.004;

/**
 * Returns, by taxon, the probability that it contains a random k-mer; or undefined if a run with `settings` gets no
 * species verdicts.
 */
export function getKmerDensities(
  { info, taxonomy }: StoredClassifier,
  { k, summary }: Index,
  settings: ClassifySettings,
  context: Reporter,
): Float64Array | undefined {
  const { verdicts, counts, toRank, useMismatches } = settings;
  if (
    !verdicts ||
    info.reference.kind !== 'genomes' ||
    !isPlainDescent(settings) ||
    counts ||
    toRank ||
    useMismatches
  )
    return undefined;
  const densities = summary.totalKmers.map((kmerCount) => (2 * kmerCount) / 4 ** k);
  const speciesTaxa = getSpeciesTaxa(taxonomy);
  const leafDensities = densities
    .map((_, taxon) => densities[speciesTaxa[taxon]])
    .filter((_, taxon) => taxonomy.ends[taxon] === taxon + 1);
  if (leafDensities.sort()[leafDensities.length >> 1] <= MAX_KMER_DENSITY) return densities;
  context.warn(
    `Species get no verdict, because k-mers of ${k} bases match these genomes too often by chance. Build with a larger -k.`,
  );
  return undefined;
}

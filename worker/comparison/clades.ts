import { COMPARE_LIMITS } from '../contract/jobs/compare.ts';
import type { Clade } from '../contract/queries/comparison.ts';
import { InputError } from '../contract/common/failure.ts';
import type { ReferenceParams } from '../contract/data/reference.ts';
import { formatLineage, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { resolveResources, SILENT_REPORTER } from '../runtime/context.ts';
import { findTaxonByName } from '../taxonomy/find-taxon.ts';
import { openReference } from '../taxonomy/open-reference.ts';
import { estimateAlignment } from './alignments.ts';

export function findClade(taxonomy: Taxonomy, requestedName: string): number {
  const taxon = findTaxonByName(taxonomy, requestedName);
  if (taxon !== undefined) return taxon;
  throw new InputError(`The labels have no taxon "${requestedName}".`);
}

export async function listClades(params: ReferenceParams): Promise<Clade[]> {
  const { threads } = resolveResources({});
  const { taxonomy, taxa, lengths } = await openReference(params, SILENT_REPORTER, { labels: 'optional' });
  const sums = taxonomy.names.map(() => ({ sequences: 0, bases: 0, cells: 0 }));
  lengths.forEach((length, sequence) => {
    for (let taxon = taxa[sequence]; taxon >= ROOT; taxon = taxonomy.parents[taxon]) {
      sums[taxon].sequences++;
      sums[taxon].cells += length * sums[taxon].bases;
      sums[taxon].bases += length;
    }
  });
  return sums.flatMap(({ sequences, cells }, taxon) => {
    if (taxon !== ROOT && sequences < COMPARE_LIMITS.minSequences) return [];
    const alignment = estimateAlignment(sequences, cells, threads);
    return {
      lineage: formatLineage(taxonomy, taxon),
      name: taxonomy.names[taxon],
      rank: taxonomy.ranks[taxon],
      sequences,
      alignment,
    };
  });
}

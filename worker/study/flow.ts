import type { Flow, StudySettings } from '../contract/data/study.ts';
import { truncateAtRank, formatLineage, getTaxonPath, ROOT } from '../contract/data/taxonomy.ts';
import { getSampleCounts, type Study, type StudySample } from './study.ts';
import { buildExclusionMask } from './taxon-table.ts';

const TAXA_PER_RANK = 10;

/** Returns a sample's most abundant taxa at each rank, with their ancestors, without excluded reads. */
export function buildSankeyFlow(
  study: Study,
  sample: StudySample,
  settings: StudySettings,
  isExcluded = buildExclusionMask(study, settings),
): Flow {
  const { taxonomy } = study;
  const cut = truncateAtRank(taxonomy, settings.rank);
  const { clade, unclassified } = getSampleCounts(taxonomy, sample, cut, settings.confidence, isExcluded);
  const presentTaxa = [...clade.keys()]
    .filter((taxon) => taxon !== ROOT && clade[taxon] > 0)
    .sort((a, b) => clade[b] - clade[a]);
  const byRank = [...Map.groupBy(presentTaxa, (taxon) => taxonomy.ranks[taxon]).values()];
  const selectedTaxa = new Set(
    byRank.flatMap((taxa) => taxa.slice(0, TAXA_PER_RANK)).flatMap((taxon) => getTaxonPath(taxonomy, taxon)),
  );

  // Depth-first order, most abundant child first, so that no Sankey links cross.
  const nodes: Flow['nodes'] = [];
  const children = Map.groupBy(
    presentTaxa.filter((taxon) => selectedTaxa.has(taxon)),
    (taxon) => taxonomy.parents[taxon],
  );
  const ranks = taxonomy.rankOrder.filter((name) => byRank.some(([taxon]) => taxonomy.ranks[taxon] === name));
  const appendChildNodes = (parentTaxon: number, parent: number) => {
    for (const taxon of children.get(parentTaxon) ?? []) {
      const level = Math.max(ranks.indexOf(taxonomy.ranks[taxon]), parent < 0 ? 0 : nodes[parent].level + 1);
      const [name, lineage] = [taxonomy.names[taxon], formatLineage(taxonomy, taxon)];
      appendChildNodes(
        taxon,
        nodes.push({ name, rank: taxonomy.ranks[taxon], lineage, level, parent, reads: clade[taxon] }) - 1,
      );
    }
  };
  appendChildNodes(ROOT, -1);
  return { sample: sample.name, reads: clade[ROOT] + unclassified, nodes };
}

/** Reads the true labels of a result's reads, and merges their taxonomy with the classifier's. */
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import type { ScoreParams } from '../contract/jobs/score.ts';
import { getLineage, ROOT, type Lineage, type Taxonomy } from '../contract/data/taxonomy.ts';
import { buildLabelTree } from '../taxonomy/label-tree.ts';
import { labelEntries, type ReferenceEntry } from '../taxonomy/labelling.ts';
import { isPlaceholder } from '../taxonomy/placeholders.ts';
import { listTaxonomyFiles } from '../taxonomy/reference-files.ts';
import { readRankFiles } from '../taxonomy/rank-files.ts';
import { groupTaxonomyFiles } from '../taxonomy/taxonomy-files.ts';
import { buildTree } from '../taxonomy/tree.ts';

/** Accepts any table that can label a reference. An unlabelled read is assigned the root. */
export async function readTruth(ids: string[], params: ScoreParams, warn: (message: string) => void) {
  const files: FileFingerprint[] = [];
  const options = { note: warn, onFile: (fingerprint: FileFingerprint) => void files.push(fingerprint) };
  const ranks = params.ranks?.map((rank) => rank.toLowerCase());
  const entries = ids.map((id, index): ReferenceEntry => ({
    file: params.result,
    record: index + 1,
    id,
    header: id,
    length: 0,
  }));
  const tables = await groupTaxonomyFiles(await listTaxonomyFiles(params.truth));
  await labelEntries(entries, tables, { ranks }, options);
  const { taxonomy, taxa, labelErrors } = buildLabelTree(
    entries,
    await readRankFiles(tables, options),
    ranks,
    (name, parentName) => isPlaceholder(name, parentName, 'genomes'),
  );
  if (labelErrors.length === ids.length) {
    const [{ entry, cause }] = labelErrors;
    throw new InputError(
      `None of the result’s reads has a true label. The first is ${entry.id}, and ${cause}.`,
    );
  }
  return { taxonomy, taxa, files };
}

const getTaxonKey = ({ ranks, names }: Taxonomy, taxon: number) =>
  `${ranks[taxon]}\0${names[taxon].replaceAll('_', ' ')}`.toLowerCase();

const groupTaxaByName = (taxonomy: Taxonomy) =>
  Map.groupBy(taxonomy.names.keys(), (taxon) => getTaxonKey(taxonomy, taxon));

/**
 * Taxonomies often disagree on higher taxa, so taxa are matched by rank and name. A name that occurs more
 * than once, such as "uncultured", must also match by parent. Returns the merged taxonomy, and a map into it
 * from each input.
 */
export function mergeTaxonomies(truth: Taxonomy, classifier: Taxonomy) {
  const [trueTaxa, classifierTaxa] = [groupTaxaByName(truth), groupTaxaByName(classifier)];
  const trueLineages = truth.names.map((_, taxon) => getLineage(truth, taxon));
  const lineages: Lineage[] = [[]];
  for (let taxon = ROOT + 1; taxon < classifier.names.length; taxon++) {
    const [key, parent] = [getTaxonKey(classifier, taxon), classifier.parents[taxon]];
    const candidates = trueTaxa.get(key) ?? [];
    const isUnique = candidates.length === 1 && classifierTaxa.get(key)!.length === 1;
    const match = candidates.find(
      (candidate) =>
        isUnique || getTaxonKey(truth, truth.parents[candidate]) === getTaxonKey(classifier, parent),
    );
    lineages.push(
      match ? trueLineages[match] : [...lineages[parent], [classifier.ranks[taxon], classifier.names[taxon]]],
    );
  }
  const { taxonomy, taxa } = buildTree([...trueLineages, ...lineages]);
  return {
    taxonomy,
    truthToMerged: taxa.subarray(0, trueLineages.length),
    classifierToMerged: taxa.subarray(trueLineages.length),
  };
}

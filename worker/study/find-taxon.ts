import { InputError } from '../contract/common/failure.ts';
import { findTaxaByName, findTaxonByName } from '../taxonomy/find-taxon.ts';
import { readClassifier } from '../classifier/stored-classifier.ts';
import { containsDatabase } from '../storage/documents.ts';
import type { Study } from './study.ts';

function classifierHasTaxon(directory: string, text: string): boolean {
  return (
    containsDatabase(directory, 'classifier') &&
    findTaxaByName(readClassifier(directory).taxonomy, text).length > 0
  );
}

/**
 * Finds a taxon of the study by lineage or name. Returns undefined if a classifier has the taxon but no read
 * is assigned to it.
 */
export function findStudyTaxon({ taxonomy, samples }: Study, text: string): number | undefined {
  const taxon = findTaxonByName(taxonomy, text);
  if (taxon !== undefined) return taxon;
  const trees = new Set(samples.map(({ result }) => result.taxonomy));
  if ([...trees].some((tree) => findTaxaByName(tree, text).length)) return undefined;
  // A result names only the taxa that it refers to, so the others are looked up in its classifier.
  const results = new Map(samples.map(({ result }) => [result.taxonomy, result.info])).values();
  if (results.some((info) => !info.imported && classifierHasTaxon(info.settings.with, text)))
    return undefined;
  throw new InputError(`There is no taxon "${text}" in these results.`);
}

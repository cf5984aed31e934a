import { basename, resolve } from 'node:path';
import { FailureError, InputError, toFailure } from '../contract/common/failure.ts';
import { Reason } from '../contract/data/reason.ts';
import { getCountsAtThreshold, type TaxonCounts, type ConfidenceHistogram } from '../contract/data/result.ts';
import { ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { findResults, readResult, type StoredResult } from '../classifier/stored-result.ts';
import { createNameAllocator } from '../contract/common/names.ts';
import { pluralize } from '../contract/common/format.ts';
import { assertMemoryAvailable, MB } from '../runtime/memory.ts';
import { countRemovedReads } from '../contract/data/variants.ts';
import { mergeTaxonomies } from './merge-taxonomies.ts';
import { listIncompleteSamples } from '../classifier/sample-records.ts';
import type { SampleFailure } from '../contract/queries/results.ts';

export interface StudySample {
  /** Unique in the study. */
  name: string;
  result: StoredResult;
  /** The result's counts, with taxa indexed as in the study's taxonomy. */
  histogram: ConfidenceHistogram;
  /** Maps a taxon index of the result's taxonomy to the study's; unobserved taxa map to the root. */
  studyTaxonIndices: Int32Array;
}

/** Samples on one merged taxonomy, which contains only observed taxa. */
export interface Study {
  taxonomy: Taxonomy;
  samples: StudySample[];
}

/**
 * Opens the results at `paths`, each the directory of a sample or of a run. `failures` has the samples that a
 * run expects but has no result for, and the results that cannot be read.
 */
export function openStudy(paths: string[]): Study & { failures: SampleFailure[] } {
  const taxonomies = new Map<string, Taxonomy>();
  const uniquePaths = [...new Set(paths.map((path) => resolve(path)))];
  const directories = new Set(uniquePaths.flatMap(findResults));
  const failures = uniquePaths.flatMap(listIncompleteSamples);
  const results = [...directories].flatMap((directory) => {
    assertMemoryAvailable(MB, `Opening ${pluralize(directories.size, 'sample')}`);
    try {
      return readResult(directory, taxonomies);
    } catch (error) {
      failures.push({ ...toFailure(error), sample: basename(directory), directory });
      return [];
    }
  });
  if (results.length === 0) throw new FailureError(failures.at(-1)!);
  return { ...createStudy(results), failures };
}

export function createStudy(results: StoredResult[]): Study {
  const { taxonomy, mappings } = mergeTaxonomies(results);
  const makeUnique = createNameAllocator();
  const samples = results.map((result) => {
    const studyTaxonIndices = mappings.get(result.taxonomy)!;
    const histogram = {
      ...result.histogram,
      taxa: result.histogram.taxa.map((taxon) => studyTaxonIndices[taxon]),
    };
    return { name: makeUnique(result.info.sample), result, histogram, studyTaxonIndices };
  });
  return { taxonomy, samples };
}

export function getSampleByName({ samples }: Study, name: string): StudySample {
  const sample = samples.find((candidate) => candidate.name === name);
  if (sample) return sample;
  throw new InputError(`There is no sample "${name}" in these results.`);
}

/** Counts the reads that a host classifier removed. They are stored as unclassified. */
export const countHostReads = ({ result }: StudySample) => result.info.unclassifiedByReason[Reason.host] ?? 0;

export function resolveThreshold({ result }: StudySample, confidence?: number): number {
  return confidence ?? result.info.confidenceMetric.threshold;
}

/**
 * Returns a sample's counts on the study's taxonomy. Reads below the rank of `cut` are added to their
 * ancestor at that rank. With `isExcluded`, reads assigned to its taxa and reads removed as host or by denoising are in no count.
 */
export function getSampleCounts(
  taxonomy: Taxonomy,
  sample: StudySample,
  cut: Int32Array,
  confidence?: number,
  isExcluded?: Uint8Array,
): TaxonCounts {
  const { reads } = sample.result.info;
  const { clade, direct } = getCountsAtThreshold(
    taxonomy,
    sample.histogram,
    reads,
    resolveThreshold(sample, confidence),
  );
  let includedReads = isExcluded
    ? reads - countHostReads(sample) - countRemovedReads(sample.result.info)
    : reads;
  isExcluded?.forEach((excluded, taxon) => {
    if (!excluded || !direct[taxon]) return;
    for (let ancestor = taxon; ancestor >= ROOT; ancestor = taxonomy.parents[ancestor])
      clade[ancestor] -= direct[taxon];
    includedReads -= direct[taxon];
    direct[taxon] = 0;
  });
  for (let taxon = 1; taxon < cut.length; taxon++) {
    if (cut[taxon] === taxon) continue;
    if (cut[taxon] === ROOT) clade[ROOT] -= direct[taxon];
    else direct[cut[taxon]] += direct[taxon];
    clade[taxon] = direct[taxon] = 0;
  }
  return { clade, direct, unclassified: includedReads - clade[ROOT] };
}

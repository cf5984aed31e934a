/** Sequence variants as the lowest rank of a study. */
import { getCalledTaxon } from '../classifier/calls.ts';
import type { StoredResult } from '../classifier/stored-result.ts';
import { readVariants, type StoredVariants } from '../classifier/stored-variants.ts';
import { InputError } from '../contract/common/failure.ts';
import { createNameAllocator } from '../contract/common/names.ts';
import { toMinPercent, type ConfidenceHistogram } from '../contract/data/result.ts';
import { getTaxonPath, ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { VARIANT_RANK } from '../contract/data/variants.ts';
import type { VariantDetails } from '../contract/queries/variants.ts';
import { getRecordId, getSequenceText } from '../io/batch.ts';
import { Dereplicator } from '../sequence/dereplicator.ts';
import { findTaxaByName } from '../taxonomy/find-taxon.ts';
import { createStudy, resolveThreshold, type Study } from './study.ts';

/** Above every taxid of NCBI and of a classifier. */
const FIRST_VARIANT_TAXID = 2_100_000_000;

export interface VariantStudy extends Study {
  /** By taxon of rank `asv`. */
  variantSequences: Map<number, string>;
}

interface VariantLeaf {
  parent: number;
  name: string;
  taxid: number;
  sequence: string;
}

export const hasVariants = ({ samples }: Study) =>
  samples.every(({ result }) => result.info.variantCount !== undefined);

/**
 * Appends `leaves`, so that the stored calls' taxa keep their indices. `ends` does not cover the leaves and
 * `height` is still that of the calls; `createStudy` reads neither, and makes a proper tree.
 */
function appendLeaves(taxonomy: Taxonomy, leaves: VariantLeaf[]): Taxonomy {
  const { parents, depths, taxids, names, ranks, rankOrder } = taxonomy;
  return {
    ...taxonomy,
    parents: Int32Array.from([...parents, ...leaves.map(({ parent }) => parent)]),
    depths: Uint8Array.from([...depths, ...leaves.map(({ parent }) => depths[parent] + 1)]),
    taxids: Int32Array.from([...taxids, ...leaves.map(({ taxid }) => taxid)]),
    names: [...names, ...leaves.map(({ name }) => name)],
    ranks: [...ranks, ...leaves.map(() => VARIANT_RANK)],
    rankOrder: [...rankOrder, VARIANT_RANK],
  };
}

/** Returns counts that are the same at every threshold. `cladeCounts` is a buffer by taxon, -1 before and after. */
function createHistogram(
  { parents }: Taxonomy,
  leaves: Int32Array,
  readCounts: Uint32Array,
  cladeCounts: Float64Array,
): ConfidenceHistogram {
  const countedTaxa: number[] = [];
  for (let variant = 0; variant < leaves.length; variant++) {
    for (let taxon = leaves[variant]; taxon !== ROOT; taxon = parents[taxon]) {
      if (cladeCounts[taxon] < 0) countedTaxa.push(taxon);
      cladeCounts[taxon] = Math.max(0, cladeCounts[taxon]) + readCounts[variant];
    }
  }
  const taxa = new Int32Array(countedTaxa).sort();
  const starts = new Uint32Array(taxa.length + 1);
  const cumulativeCounts = new Float64Array(taxa.length);
  for (let row = 0; row < taxa.length; row++) {
    starts[row + 1] = row + 1;
    cumulativeCounts[row] = cladeCounts[taxa[row]];
    cladeCounts[taxa[row]] = -1;
  }
  return { taxa, starts, percents: new Uint8Array(taxa.length).fill(100), cumulativeCounts };
}

/** Numbers the distinct pairs of id and sequence. Separate tables may give one id to different sequences. */
class VariantRegistry {
  readonly variants: Omit<VariantLeaf, 'parent'>[] = [];
  private readonly ids = new Dereplicator();
  private readonly sequences = new Dereplicator();
  /** By sequence, and then by id. */
  private readonly indices: Map<number, number>[] = [];
  private readonly allocateName = createNameAllocator();

  /** Returns an index into `variants`. */
  addVariant(stored: StoredVariants, variant: number): number {
    const id = this.ids.addRange(stored.ids, stored.idStarts[variant], stored.idStarts[variant + 1]);
    const sequence = this.sequences.addRange(
      stored.bases,
      stored.starts[variant],
      stored.starts[variant + 1],
    );
    const index = (this.indices[sequence] ??= new Map()).getOrInsert(id, this.variants.length);
    this.variants[index] ??= {
      name: this.allocateName(getRecordId(stored, variant)),
      taxid: FIRST_VARIANT_TAXID + index,
      sequence: getSequenceText(stored, variant),
    };
    return index;
  }
}

function buildVariantStudy(study: Study, confidence?: number): VariantStudy {
  const registry = new VariantRegistry();
  const leavesByTree = new Map<Taxonomy, Map<number, VariantLeaf & { taxon: number }>>();
  const placements = study.samples.map((sample) => {
    const { taxonomy, directory, info } = sample.result;
    if (info.variantCount === undefined) {
      throw new InputError(
        `Sample "${sample.name}" has no rank "${VARIANT_RANK}": classify it with --denoise, or from an ASV table with --counts.`,
      );
    }
    const variants = readVariants(directory);
    const minPercent = toMinPercent(resolveThreshold(sample, confidence));
    const leaves = leavesByTree.getOrInsertComputed(taxonomy, () => new Map());
    const variantTaxa = variants.taxa.map((_, variant) => {
      const index = registry.addVariant(variants, variant);
      const parent = getCalledTaxon(taxonomy, variants, variant, minPercent);
      return leaves.getOrInsertComputed(index * taxonomy.parents.length + parent, () => ({
        ...registry.variants[index],
        parent,
        taxon: taxonomy.parents.length + leaves.size,
      })).taxon;
    });
    return { variantTaxa, readCounts: variants.readCounts };
  });
  const trees = new Map(
    Array.from(leavesByTree, ([tree, leaves]) => [tree, appendLeaves(tree, [...leaves.values()])]),
  );
  const cladeCounts = new Float64Array(Math.max(...trees.values().map(({ parents }) => parents.length))).fill(
    -1,
  );
  const results = study.samples.map(({ result }, index): StoredResult => {
    const { variantTaxa, readCounts } = placements[index];
    const taxonomy = trees.get(result.taxonomy)!;
    return {
      ...result,
      taxonomy,
      variantTaxa,
      histogram: createHistogram(taxonomy, variantTaxa, readCounts, cladeCounts),
    };
  });
  const { taxonomy, samples } = createStudy(results);
  const variantSequences = new Map<number, string>();
  for (const [tree, leaves] of leavesByTree) {
    const { studyTaxonIndices } = samples.find(({ result }) => result.taxonomy === trees.get(tree))!;
    for (const { taxon, sequence } of leaves.values())
      variantSequences.set(studyTaxonIndices[taxon], sequence);
  }
  return {
    ...study,
    taxonomy,
    samples: samples.map((sample, index) => ({
      ...study.samples[index],
      ...sample,
      name: study.samples[index].name,
    })),
    variantSequences,
  };
}

const cache = new WeakMap<Study['samples'], { confidence?: number; study: VariantStudy }>();

/**
 * Returns `study` with each variant as a leaf of rank `asv`, under the taxon that it is classified to at
 * `confidence` (the root if none). Reads that denoising removed stay unclassified.
 */
export function toVariantStudy(study: Study, confidence?: number): VariantStudy {
  if ('variantSequences' in study) return study as VariantStudy;
  const cached = cache.get(study.samples);
  if (cached && cached.confidence === confidence) return cached.study;
  const variantStudy = buildVariantStudy(study, confidence);
  cache.set(study.samples, { confidence, study: variantStudy });
  return variantStudy;
}

/** Returns the study of the variants if `rank` is `asv` or `taxon` names a variant, and otherwise `study`. */
export function resolveRankStudy(
  study: Study,
  { rank, taxon, confidence }: { rank?: string; taxon?: string; confidence?: number },
): Study {
  if (study.taxonomy.rankOrder.includes(VARIANT_RANK)) return study;
  if (rank?.toLowerCase() === VARIANT_RANK) return toVariantStudy(study, confidence);
  if (taxon === undefined || !hasVariants(study) || findTaxaByName(study.taxonomy, taxon).length)
    return study;
  const variantStudy = toVariantStudy(study, confidence);
  return findTaxaByName(variantStudy.taxonomy, taxon).length ? variantStudy : study;
}

/** Returns the sequence and the full prediction of the variant named `id`. */
export function describeVariant({ samples }: VariantStudy, id: string): VariantDetails {
  for (const { result } of samples) {
    const { taxonomy, directory } = result;
    const variant = result.variantTaxa!.findIndex((taxon) => taxonomy.names[taxon] === id);
    if (variant < 0) continue;
    const variants = readVariants(directory);
    const prediction = getTaxonPath(taxonomy, variants.taxa[variant]).map((taxon, depth) => ({
      rank: taxonomy.ranks[taxon],
      name: taxonomy.names[taxon],
      confidence: variants.confidence[variant * taxonomy.height + depth] / 100,
    }));
    return { sequence: getSequenceText(variants, variant), prediction };
  }
  throw new InputError(`There is no variant "${id}" in these results.`);
}

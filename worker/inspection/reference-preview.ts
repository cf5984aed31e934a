import type { ReferencePreview } from '../contract/jobs/inspect.ts';
import { getRange } from '../contract/common/numbers.ts';
import type { ReferenceParams } from '../contract/data/reference.ts';
import { getLineage, ROOT, countTaxaPerRank } from '../contract/data/taxonomy.ts';
import type { JobContext } from '../runtime/context.ts';
import { openReference, createUnlabelledError } from '../taxonomy/open-reference.ts';
import { describeFile } from './describe-file.ts';

const EXAMPLE_COUNT = 5;

export async function previewReference(
  params: ReferenceParams,
  context: JobContext,
): Promise<ReferencePreview> {
  const reference = await openReference(params, context, { labels: 'optional' });
  const { taxonomy, ids, taxa, dialects, kind, bases, rankSource, columns, unlabelled } = reference;
  const [shortest, longest] = getRange(reference.lengths);
  const labelledIndices = [...taxa.keys()].filter((sequence) => taxa[sequence] !== ROOT);
  const { format, firstHeader } = await describeFile(reference.files[0].path);
  const words = firstHeader.split(firstHeader.includes('\t') ? '\t' : /\s+/).slice(1);
  const step = Math.ceil(labelledIndices.length / EXAMPLE_COUNT);
  return {
    reference: params.reference,
    taxonomy: params.taxonomy,
    format,
    firstHeader,
    dialects,
    kind,
    sequences: ids.length,
    bases,
    lengths: { shortest, mean: bases / ids.length, longest },
    ranks: countTaxaPerRank(taxonomy),
    rankSource,
    levels: labelledIndices.length ? reference.levels : words.map((_, index) => `level ${index + 1}`),
    examples: labelledIndices
      .filter((_, index) => index % step === 0)
      .map((sequence) => ({ id: ids[sequence], lineage: getLineage(taxonomy, taxa[sequence]) })),
    columns,
    unlabelled,
    refusal:
      unlabelled.count && !(params.skipUnlabelled && labelledIndices.length)
        ? createUnlabelledError(unlabelled, ids.length).message
        : undefined,
  };
}

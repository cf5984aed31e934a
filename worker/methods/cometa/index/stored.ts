/** CoMeta's documents in classifier.sqlite and result.sqlite. */
import * as z from 'zod';
import type { StoredClassifier } from '../../../classifier/method.ts';
import { taxonEvidenceSchema, type TaxonEvidence } from '../../../contract/queries/cometa.ts';
import { InputError } from '../../../contract/common/failure.ts';
import { readDocuments } from '../../../storage/documents.ts';
import { createCorruptFileError } from '../../../storage/format.ts';
import type { StoredResult } from '../../../classifier/stored-result.ts';
import { getIndexFilePath, withIndexFile, type Index, type IndexSummary } from './index-file.ts';
import { cometaCalibrationSchema } from '../calibration-features.ts';

/** The `cometa` document of a classifier. */
const indexMetadataSchema = z.object({
  kmers: z.number(),
  checksum: z.number(),
  calibrated: z.object({ model: cometaCalibrationSchema, threshold: z.number() }).optional(),
});
export type IndexMetadata = z.output<typeof indexMetadataSchema>;

export function openIndex({ directory, info }: StoredClassifier): Index & IndexMetadata {
  const file = getIndexFilePath(directory);
  const metadata = readDocuments(directory, 'classifier', (documents) =>
    documents.readRequired('cometa', indexMetadataSchema),
  );
  const summary = withIndexFile(file, (reader) => reader.read<IndexSummary>(reader.blockCount - 1));
  if (summary.checksum?.[0] !== metadata.checksum) throw createCorruptFileError(file);
  return { file, k: info.k, summary, ...metadata };
}

export function assertCometaResult({ info }: StoredResult): void {
  if (info.classifier?.method !== 'cometa')
    throw new InputError(`${info.sample} was not classified by CoMeta.`);
  if (info.qc?.steps)
    throw new InputError(
      `${info.sample} was denoised, so its reads have their variants’ calls and no k-mer evidence.`,
    );
}

/** Empty for a sample whose calls were copied from another sample of the same count table. */
export function readEvidence(result: StoredResult): TaxonEvidence[] {
  assertCometaResult(result);
  return readDocuments(
    result.directory,
    'result',
    (documents) => documents.readOptional('cometa', z.array(taxonEvidenceSchema)) ?? [],
  );
}

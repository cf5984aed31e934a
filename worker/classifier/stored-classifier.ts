import { join } from 'node:path';
import { globSync, statSync } from 'node:fs';
import { createHash } from 'node:crypto';
import type { StoredClassifier } from './method.ts';
import { readDocuments, writeDocuments, type Documents } from '../storage/documents.ts';
import { classifierInfoSchema, type ClassifierInfo } from '../contract/jobs/build.ts';
import { sum } from '../contract/common/numbers.ts';
import { readArrayFileChecksums } from '../storage/array-file.ts';
import { createCorruptFileError } from '../storage/format.ts';

/** Build parameters that the content of the classifier already accounts for, or that do not affect it. */
const UNHASHED_PARAMS = {
  reference: undefined,
  taxonomy: undefined,
  out: undefined,
  threads: undefined,
  memory: undefined,
};

/** Writes classifier.sqlite after the method's .bin files. Returns `info` with its checksum. */
export function writeClassifier(
  { directory, info, taxonomy }: StoredClassifier,
  documents: Documents,
): ClassifierInfo {
  const { parents, taxids, names, ranks } = taxonomy;
  const params = { ...info.params, ...UNHASHED_PARAMS };
  const checksum = createHash('sha256')
    .update(JSON.stringify([params, documents, readArrayFileChecksums(directory), names, ranks]))
    .update(parents)
    .update(taxids)
    .digest('hex');
  writeDocuments(directory, 'classifier', { ...documents, info: { ...info, checksum } }, taxonomy);
  return { ...info, checksum };
}

/** Format version 1 recorded only the total size of the .bin files. */
function assertTotalBytes(directory: string, { bytes }: ClassifierInfo): void {
  const files = globSync('*.bin', { cwd: directory });
  const actualBytes = sum(files.map((name) => statSync(join(directory, name)).size));
  if (actualBytes === bytes) return;
  throw createCorruptFileError(
    join(directory, files.length === 1 ? files[0] : '*.bin'),
    `it is truncated or belongs to another classifier (${actualBytes} bytes; classifier.sqlite expects ${bytes})`,
  );
}

export function readClassifier(directory: string): StoredClassifier {
  return readDocuments(directory, 'classifier', (documents) => {
    const info = documents.readRequired('info', classifierInfoSchema);
    if (!documents.verifyArrayFiles()) assertTotalBytes(directory, info);
    return { directory, info, taxonomy: documents.readTaxonomy() };
  });
}

/** Skips the taxonomy, which can be large. */
export function readClassifierInfo(directory: string): ClassifierInfo {
  return readDocuments(directory, 'classifier', (documents) =>
    documents.readRequired('info', classifierInfoSchema),
  );
}

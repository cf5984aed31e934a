/** Moving classifiers between the project, the library and files. */
import type { ClassifierInfo } from '../../../worker/contract/jobs/build.ts';
import { formatBytes, pluralize } from '../../../worker/contract/common/format.ts';
import {
  importClassifierJob,
  PACKED_CLASSIFIER_EXTENSION,
  packClassifierJob,
  unpackClassifierJob,
} from '../../../worker/contract/jobs/transfer-classifier.ts';
import type { LibraryEntry } from '../../../worker/contract/queries/library.ts';
import { chooseDirectories, chooseFiles, chooseOutput, getBaseName } from '../../composables/files.ts';
import { launchJob, runJob } from '../../composables/job.ts';
import { formatDate } from '../../dates.ts';

export const createImportOptions = (name: string) =>
  ({ title: `Import ${name}`, outputItem: { kind: 'classifier', name } }) as const;

export const getPackedName = (file: string) => getBaseName(file).replace(PACKED_CLASSIFIER_EXTENSION, '');

export const describeClassifier = ({ summary, reference, bytes, created }: ClassifierInfo) =>
  `${summary} · ${pluralize(reference.sequences, 'sequence')} · ${formatBytes(bytes)} · built ${formatDate(created)}`;

export async function importClassifierDirectory(): Promise<void> {
  const [directory] = await chooseDirectories('A classifier’s directory', { many: false });
  if (directory)
    await launchJob(importClassifierJob, { directory }, createImportOptions(getBaseName(directory)));
}

export async function importClassifierFile(): Promise<void> {
  const [file] = await chooseFiles(`A ${PACKED_CLASSIFIER_EXTENSION} file`, { many: false });
  if (file) await launchJob(unpackClassifierJob, { file }, createImportOptions(getPackedName(file)));
}

export function importFromLibrary({ name, directory }: LibraryEntry): Promise<void> {
  return launchJob(importClassifierJob, { directory, preferLinks: true }, createImportOptions(name));
}

export async function saveClassifierFile({ name, directory }: Omit<LibraryEntry, 'info'>): Promise<void> {
  const out = await chooseOutput(`${name}${PACKED_CLASSIFIER_EXTENSION}`);
  if (out)
    await runJob(
      packClassifierJob,
      { directory, out, overwrite: true },
      { title: `Save ${getBaseName(out)}` },
    );
}

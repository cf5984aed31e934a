/** Report sections that are read from directories other than the results. */
import { InputError } from '../../contract/common/failure.ts';
import type { Section } from '../../figures/common/section.ts';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import { containsDatabase } from '../../storage/documents.ts';
import type { Study } from '../../study/study.ts';

type SectionBuilder = (directory: string) => Section | undefined;

const SECTION_BUILDERS = {
  validation: () => import('../sections/validation.ts'),
  comparison: () => import('../sections/comparison.ts'),
  'report-card': () => import('../sections/report-card.ts'),
} satisfies Record<string, () => Promise<{ default: SectionBuilder }>>;

const EXPERIMENT_KINDS = ['validation', 'comparison'] as const;

async function loadSection(
  kind: keyof typeof SECTION_BUILDERS,
  directory: string,
): Promise<Section | undefined> {
  return (await SECTION_BUILDERS[kind]()).default(directory);
}

export async function buildExperimentSection(directory: string): Promise<Section | undefined> {
  const kind = EXPERIMENT_KINDS.find((name) => containsDatabase(directory, name));
  if (kind) return loadSection(kind, directory);
  throw new InputError('this is not the directory of a validation or a comparison.', { file: directory });
}

/**
 * Builds one section per classifier of the results. Each is searched for in `movedDirectory`, then at its
 * original path.
 */
export async function buildReportCardSections(
  { samples }: Study,
  movedDirectory?: string,
): Promise<Section[]> {
  const infos = samples.map(({ result }) => result.info).filter((info) => !info.imported);
  const directoryById = new Map(infos.map(({ classifier, settings }) => [classifier.id, settings.with]));
  const cards = Array.from(directoryById, async ([id, originalDirectory]) => {
    const directory = [movedDirectory ?? originalDirectory, originalDirectory].find(
      (path) => containsDatabase(path, 'classifier') && readClassifier(path).info.id === id,
    );
    const missingMessage = directory
      ? 'This classifier has no report card.'
      : `The classifier that made these results is no longer at ${originalDirectory}.`;
    const card = directory && (await loadSection('report-card', directory));
    return card || { title: 'Report card', blocks: [missingMessage] };
  });
  return Promise.all(cards);
}

/** The ways in which a planned analysis can get its classifier. */
import { pluralize } from '../../../worker/contract/common/format.ts';
import type { ClassifierItem, ReferenceItem } from '../../../worker/contract/data/project.ts';
import type { ReferenceKind } from '../../../worker/contract/data/reference.ts';
import { STARTER } from '../../../worker/contract/data/starter.ts';
import {
  buildJob,
  METHOD_TITLES,
  RECOMMENDED_METHOD,
  type ClassifierInfo,
} from '../../../worker/contract/jobs/build.ts';
import { inspectJob, type ReferencePreview } from '../../../worker/contract/jobs/inspect.ts';
import type { AnalysisPlan } from '../../../worker/contract/jobs/plan-analysis.ts';
import {
  importClassifierJob,
  unpackClassifierJob,
} from '../../../worker/contract/jobs/transfer-classifier.ts';
import { invokeCommand } from '../../bridge.ts';
import { getFileStem } from '../../composables/files.ts';
import { runJob } from '../../composables/job.ts';
import { useAppStore } from '../../stores/app.ts';
import { useLibraryStore } from '../../stores/library.ts';
import { fetchItems, useProjectStore } from '../../stores/project.ts';
import { createImportOptions, describeClassifier, getPackedName } from '../classifiers/transfer.ts';

export interface ClassifierSource {
  /** Unique among the sources. That of an existing classifier is its directory. */
  key: string;
  label: string;
  description: string;
  kind?: ReferenceKind;
  /** Whether it is an existing CoMeta classifier of genomes, as a host classifier must be. */
  canBeHost?: boolean;
  /** Builds or imports the classifier if needed, and resolves to its item's id. */
  obtain(): Promise<Pick<ClassifierItem, 'id'>>;
}

const STARTER_KEY = 'starter';
const DROPPED_KEY = 'dropped';
const BUILD_NOTE = 'It is built now, and kept in the library for later projects.';

const canBeHost = ({ method, reference }: ClassifierInfo) =>
  method === 'cometa' && reference.kind === 'genomes';

async function buildClassifier(referenceId: string) {
  const references = await fetchItems<ReferenceItem>('reference');
  const { name, params, summary } = references.find(({ id }) => id === referenceId)!;
  const classifierName = summary ? `${name}, ${METHOD_TITLES[RECOMMENDED_METHOD[summary.kind]]}` : name;
  return runJob(buildJob, params, {
    title: `Build ${classifierName}`,
    outputItem: { kind: 'classifier', name: classifierName, uses: [referenceId] },
  });
}

function addReference(summary: ReferencePreview, name = getFileStem(summary.reference[0])): Promise<string> {
  const params = { reference: summary.reference, taxonomy: summary.taxonomy };
  return invokeCommand('addReference', { name, params, summary });
}

const hasReference = (file?: string) =>
  useProjectStore().references.some(({ params }) => params.reference[0] === file);

/** Adds the dropped reference to the project without building it, if it is usable and new. */
export async function addDroppedReference({ reference }: AnalysisPlan): Promise<void> {
  if (reference && !reference.refusal && !hasReference(reference.reference[0])) await addReference(reference);
}

function listDroppedSources({ classifier, reference }: AnalysisPlan): ClassifierSource[] {
  if (classifier) {
    const { path, isPacked } = classifier;
    const options = createImportOptions(getPackedName(path));
    const obtain = () =>
      isPacked
        ? runJob(unpackClassifierJob, { file: path }, options)
        : runJob(importClassifierJob, { directory: path }, options);
    return [
      { key: DROPPED_KEY, label: options.title, description: 'The classifier that you dropped.', obtain },
    ];
  }
  if (!reference || reference.refusal) return [];
  const name = getFileStem(reference.reference[0]);
  const caveat = reference.rankSource === 'files' ? '' : ' (the ranks are assumed)';
  return [
    {
      key: DROPPED_KEY,
      label: `Build from ${name}`,
      description: `${pluralize(reference.sequences, 'sequence')}, labelled to ${reference.ranks.at(-1)?.rank}${caveat}. ${BUILD_NOTE}`,
      kind: reference.kind,
      obtain: async () => buildClassifier(await addReference(reference)),
    },
  ];
}

function createStarterSource(starterFile: string): ClassifierSource {
  return {
    key: STARTER_KEY,
    label: `Build from ${STARTER.name}`,
    description: `${STARTER.description} ${BUILD_NOTE}`,
    kind: 'marker-genes',
    async obtain() {
      const { outcome } = await runJob(inspectJob, { files: [starterFile], as: 'reference' });
      return buildClassifier(await addReference(outcome as ReferencePreview, STARTER.name));
    },
  };
}

export function listClassifierSources(plan: AnalysisPlan): ClassifierSource[] {
  const project = useProjectStore();
  const { starterFile } = useAppStore().state;
  return [
    ...(hasReference(plan.reference?.reference[0]) ? [] : listDroppedSources(plan)),
    ...project.classifiers.toReversed().map(({ id, name, directory, report: { outcome } }) => ({
      key: directory,
      label: name,
      description: describeClassifier(outcome),
      kind: outcome.reference.kind,
      canBeHost: canBeHost(outcome),
      obtain: async () => ({ id }),
    })),
    ...useLibraryStore().unusedEntries.map(({ name, directory, info }) => ({
      key: directory,
      label: `${name} (library)`,
      description: describeClassifier(info),
      kind: info.reference.kind,
      canBeHost: canBeHost(info),
      obtain: () => runJob(importClassifierJob, { directory, preferLinks: true }, createImportOptions(name)),
    })),
    ...project.references.toReversed().map(({ id, name, summary, params }) => ({
      key: params.reference[0] === starterFile ? STARTER_KEY : id,
      label: `Build from ${name}`,
      description: BUILD_NOTE,
      kind: summary?.kind,
      obtain: () => buildClassifier(id),
    })),
    ...(hasReference(starterFile) ? [] : [createStarterSource(starterFile)]),
  ];
}

/** What the user dropped comes first. The starter never stands in for a dropped reference that is unusable. */
export function getDefaultSourceKey(plan: AnalysisPlan): string | undefined {
  if (plan.classifier) return DROPPED_KEY;
  if (plan.recommendedClassifier) return plan.recommendedClassifier;
  if (plan.referencePaths.length === 0) return plan.fitsStarter ? STARTER_KEY : undefined;
  const addedReference = useProjectStore().references.findLast(({ params }) =>
    plan.referencePaths.includes(params.reference[0]),
  );
  return addedReference?.id ?? DROPPED_KEY;
}

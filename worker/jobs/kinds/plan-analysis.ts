import { basename } from 'node:path';
import { InputError } from '../../contract/common/failure.ts';
import type { Sample } from '../../contract/data/files.ts';
import { STARTER } from '../../contract/data/starter.ts';
import { inspectSchema } from '../../contract/jobs/inspect.ts';
import {
  describeReadType,
  type AnalysisPlan,
  type PlanAnalysisParams,
} from '../../contract/jobs/plan-analysis.ts';
import { detectReference } from '../../inspection/detect-reference.ts';
import { detectReadType, isGeneInReference, listComparedReads } from '../../inspection/read-type.ts';
import {
  findClassifierOfFiles,
  findClassifierOfGene,
  findGenomeClassifier,
  readCandidates,
} from '../../inspection/recommend-classifier.ts';
import { previewReference } from '../../inspection/reference-preview.ts';
import {
  catchInputError,
  isSmallFile,
  listAdjacentTables,
  sortInputs,
} from '../../inspection/sort-inputs.ts';
import { findSamples } from '../../io/samples.ts';
import { resolvePackagePath } from '../../package.ts';
import { surveySample } from '../../denoise/sample-plan.ts';
import type { JobContext } from '../../runtime/context.ts';
import { readMetadataOrQuestion } from '../../study/metadata.ts';
import { MIN_PROBE_READS } from '../../denoise/read-kind.ts';

const MAX_PROBED_SAMPLES = 6;

/** Returns the commonest read type among evenly spaced samples, and the reads of the deepest sample with it. */
async function probeSamples(samples: Sample[], context: JobContext) {
  const stride = Math.ceil(samples.length / MAX_PROBED_SAMPLES);
  const probes = [];
  for (const sample of samples.filter((_, index) => index % stride === 0)) {
    const survey = await catchInputError(surveySample(sample));
    if (survey instanceof InputError || survey.probe.count < MIN_PROBE_READS) continue;
    probes.push({ name: sample.name, probe: survey.probe, readType: detectReadType(survey) });
  }
  probes.sort((a, b) => b.probe.count - a.probe.count);
  const groups = [...Map.groupBy(probes, ({ readType }) => describeReadType(readType))];
  groups.sort(([, a], [, b]) => b.length - a.length);
  if (groups.length > 1) {
    const examples = groups.map(([description, [{ name }]]) => `${name} has ${description}`);
    context.warn(`The samples differ in type: ${examples.join(', and ')}. Analyse each type on its own.`);
  }
  const { readType, probe } = groups.at(0)?.[1][0] ?? {};
  return { readType, reads: probe && readType?.isAmplicon ? listComparedReads(probe) : undefined };
}

/** A dropped table is metadata if it names any sample. One that merely lies beside the reads must name half. */
async function sortTables(
  droppedTables: string[],
  readPaths: string[],
  sampleNames: string[],
  context: JobContext,
) {
  const metadata: AnalysisPlan['metadata'] = [];
  const otherTables: { file: string; cause: string }[] = [];
  for (const file of new Set([...droppedTables, ...listAdjacentTables(readPaths)])) {
    const isDropped = droppedTables.includes(file);
    const minRowCount = isDropped ? 1 : Math.max(1, sampleNames.length / 2);
    const table = isSmallFile(file)
      ? await catchInputError(readMetadataOrQuestion(file, sampleNames))
      : new InputError('It has no FASTQ, FASTA or BAM reads, and is not a metadata table.');
    if (table instanceof InputError) {
      if (isDropped) otherTables.push({ file, cause: table.message });
    } else if ('idColumns' in table) {
      context.warn(
        `Several columns of ${basename(file)} could hold the sample ids. Read it on the Metadata tab of Samples, which asks.`,
      );
    } else if (table.columns.length && table.rows.length >= minRowCount) {
      metadata.push({ ...table, file });
    } else if (isDropped) {
      otherTables.push({ file, cause: 'It describes none of the samples.' });
    }
  }
  return { metadata, otherTables };
}

export default async function runPlanAnalysisJob(
  { paths, chosenReferences, classifiers }: PlanAnalysisParams,
  context: JobContext,
): Promise<AnalysisPlan> {
  context.progress(0, 'Finding samples');
  const { readPaths, referencePaths, tables, classifier } = await sortInputs(paths, chosenReferences);
  const discovery = readPaths.length ? await catchInputError(findSamples(readPaths)) : undefined;
  const samples = discovery instanceof InputError ? [] : (discovery?.samples ?? []);
  const { readType, reads } = await probeSamples(samples, context);
  const { metadata, otherTables } = await sortTables(
    tables,
    readPaths,
    samples.map(({ name }) => name),
    context,
  );
  const starterFile = resolvePackagePath(STARTER.file);
  const fitsStarter = reads !== undefined && (await isGeneInReference(reads, starterFile));
  const plan: AnalysisPlan = { readPaths, readType, fitsStarter, metadata, referencePaths, classifier };
  const candidates = readCandidates(classifiers);

  if (referencePaths.length) {
    const files = [...referencePaths, ...otherTables.map(({ file }) => file)];
    const recommendedClassifier = await findClassifierOfFiles(candidates, files);
    if (recommendedClassifier) return { ...plan, referencePaths: files, recommendedClassifier };
    const params = await detectReference(inspectSchema.parse({ files, as: 'reference' }));
    const reference = await catchInputError(previewReference(params!, context));
    if (!(reference instanceof InputError)) return { ...plan, referencePaths: files, reference };
    context.warn(reference.message);
    return { ...plan, referencePaths: files };
  }
  for (const { file, cause } of otherTables) context.warn(`${basename(file)} is not used. ${cause}`);
  const recommendedClassifier = reads
    ? ((await findClassifierOfGene(candidates, reads)) ??
      (fitsStarter ? await findClassifierOfFiles(candidates, [starterFile]) : undefined))
    : readType && findGenomeClassifier(candidates);
  return { ...plan, recommendedClassifier };
}

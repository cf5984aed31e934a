/** Turns metadata columns into the design of a test, or explains why the samples cannot be tested. */
import { formatPercent, formatTruncatedList, pluralize } from '../contract/common/format.ts';
import { compareNatural } from '../contract/common/names.ts';
import { sum } from '../contract/common/numbers.ts';
import { getColumnType, getNumericValues } from '../contract/data/metadata-types.ts';
import { getSampleGroups, type Metadata } from '../contract/data/metadata.ts';
import type { StudySettings } from '../contract/data/study.ts';
import { InputError } from '../contract/common/failure.ts';
import {
  computeExplainedFraction,
  extendBasis,
  LinearModel,
  type Design,
} from '../statistics/linear-model.ts';
import { averageByCluster } from '../statistics/vectors.ts';
import { findMetadataColumn } from './select-samples.ts';

const MIN_GROUP_SIZE = 3;
const MIN_RESIDUAL_DF = 2;
/** Fractions of the tested term's variance that the covariates explain. */
const COLLINEARITY = { warning: 0.8, confounded: 0.99 };
export const MAX_LISTED_NAMES = 12;
const CONTROL_GROUP_PATTERN =
  /^(control|ctrl|ctl|wt|wild.?type|healthy|placebo|vehicle|sham|baseline|untreated|before|pre)s?$/i;

/** A metadata column, indexed like the samples of the analysis. */
interface Variable {
  name: string;
  isNumeric: boolean;
  values: (string | number | undefined)[];
}

export interface Variables {
  sampleNames: string[];
  tested: Variable;
  covariates: Variable[];
  subject?: Variable;
  referenceGroup?: string;
}

export interface StudyDesign extends Design {
  /** The samples of each observation: one, or all of a subject if the tested column is constant in it. */
  observations: number[][];
  termNames: string[];
  variables: Variables;
  /** The observations of each group, with the reference group first. Absent for a numeric column. */
  groups?: { name: string; members: number[] }[];
  /** Whether the tested column varies within subjects or only between them. */
  repeatedMeasures?: 'within' | 'between';
  notes: string[];
}

function readVariable(
  metadata: Metadata,
  name: string,
  sampleNames: string[],
  allowNumeric = true,
): Variable {
  const column = findMetadataColumn(metadata, name);
  const numbers =
    allowNumeric && getColumnType(metadata, column) !== 'categorical' && getNumericValues(metadata, column);
  // Two numbers, such as 0 and 1, are two groups.
  const isNumeric = numbers && new Set(sampleNames.flatMap((sample) => numbers.get(sample) ?? [])).size > 2;
  const values = isNumeric ? numbers : getSampleGroups(metadata, column);
  return {
    name: metadata.columns[column],
    isNumeric,
    values: sampleNames.map((sample) => values.get(sample)),
  };
}

/** Returns undefined if the samples are not grouped. */
export function readVariables(
  sampleNames: string[],
  { groupBy, covariates, subject, referenceGroup }: StudySettings,
  metadata: Metadata,
): Variables | undefined {
  if (groupBy === undefined) return undefined;
  const tested = readVariable(metadata, groupBy, sampleNames);
  const allGroups = [...new Set(getSampleGroups(metadata, findMetadataColumn(metadata, groupBy)).values())];
  const reference =
    allGroups.find((group) => group === referenceGroup) ??
    allGroups.find((group) => group.toLowerCase() === referenceGroup?.toLowerCase());
  if (referenceGroup !== undefined && reference === undefined) {
    const groupList = formatTruncatedList(allGroups, MAX_LISTED_NAMES);
    throw new InputError(
      `--reference-group "${referenceGroup}" is not a value of ${tested.name}: ${groupList}.`,
    );
  }
  return {
    sampleNames,
    tested,
    covariates: [...new Set(covariates)].map((name) => readVariable(metadata, name, sampleNames)),
    subject: subject === undefined ? undefined : readVariable(metadata, subject, sampleNames, false),
    referenceGroup: reference,
  };
}

/** Returns the distinct values of `samples` in natural order, with the reference level first. */
function listLevels({ values }: Variable, samples: number[], referenceGroup?: string): string[] {
  const levels = [...new Set(samples.map((sample) => String(values[sample])))].sort(compareNatural);
  const reference =
    levels.find((level) => level === referenceGroup) ??
    levels.find((level) => CONTROL_GROUP_PATTERN.test(level));
  return reference ? [reference, ...levels.filter((level) => level !== reference)] : levels;
}

/** Returns the model matrix columns of `variable`: its values, or an indicator per non-reference level. */
function encodeVariable(variable: Variable, observations: number[][], referenceGroup?: string) {
  const { isNumeric, values } = variable;
  const columns = isNumeric
    ? [values.map(Number)]
    : listLevels(variable, observations.flat(), referenceGroup)
        .slice(1)
        .map((level) => values.map((value) => Number(value === level)));
  return columns.map((column) => averageByCluster(column, observations));
}

const groupByValue = (indices: Iterable<number>, getValue: (index: number) => unknown) => [
  ...Map.groupBy(indices, getValue).values(),
];

/** Omits the samples with a missing value and the groups that are too small, and adds a note for each. */
function selectObservations(variables: Variables, candidates: number[], notes: string[]) {
  const { sampleNames, tested, covariates, subject } = variables;
  let samples = candidates;
  for (const { name, values } of [tested, ...covariates, ...(subject ? [subject] : [])]) {
    const missing = samples.flatMap((sample) => (values[sample] === undefined ? sampleNames[sample] : []));
    if (missing.length)
      notes.push(`Not tested, with no value for ${name}: ${formatTruncatedList(missing, MAX_LISTED_NAMES)}.`);
    samples = samples.filter((sample) => values[sample] !== undefined);
  }
  const subjects = groupByValue(samples, (sample) => (subject ? subject.values[sample] : sample));
  const mixedSubjects = subjects.filter((members) =>
    members.some((sample) => tested.values[sample] !== tested.values[members[0]]),
  );
  const isWithin = mixedSubjects.length > 0;
  const repeatedMeasures = isWithin ? 'within' : subjects.length < samples.length ? 'between' : undefined;
  let observations = isWithin ? samples.map((sample) => [sample]) : subjects;
  // Within subjects, a subject with one value of the tested column carries no information about it.
  const informative = isWithin ? mixedSubjects.flat() : observations.map(([sample]) => sample);
  if (!tested.isNumeric) {
    const sizes = Map.groupBy(informative, (sample) => tested.values[sample]);
    const getSize = (level: unknown) => sizes.get(level as string)?.length ?? 0;
    const smallGroups = listLevels(tested, samples).filter((level) => getSize(level) < MIN_GROUP_SIZE);
    if (smallGroups.length) {
      const unit = { within: `samples matched by ${subject?.name}`, between: `values of ${subject?.name}` };
      const groupList = smallGroups.map((level) => `${level} (${getSize(level)})`);
      notes.push(
        `Groups with fewer than ${MIN_GROUP_SIZE} ${repeatedMeasures ? unit[repeatedMeasures] : 'samples'} are not tested: ${formatTruncatedList(groupList, MAX_LISTED_NAMES)}.`,
      );
    }
    observations = observations.filter(([sample]) => getSize(tested.values[sample]) >= MIN_GROUP_SIZE);
  }
  return { observations, repeatedMeasures } as const;
}

/** Returns why the tested term cannot be estimated, or undefined. Adds a note if it barely can. */
function findConfounding({ terms, strata, termNames, variables, notes }: StudyDesign): string | undefined {
  const subjectName = variables.subject?.name;
  const [[tested, ...covariates], [testedName, ...covariateNames]] = [terms, termNames];
  const getOverlap = (others: Float64Array[]) =>
    Math.max(
      ...tested.map((column, index) => {
        const otherLevels = extendBasis(tested.toSpliced(index, 1), strata);
        const unexplained = 1 - computeExplainedFraction(column, strata, otherLevels);
        const basis = [...otherLevels, ...extendBasis(others, strata, otherLevels)];
        return 1 - (1 - computeExplainedFraction(column, strata, basis)) / unexplained;
      }),
    );
  if (extendBasis(tested, strata).length < tested.length)
    return `${testedName} is confounded with ${subjectName}: some of its groups never share a value of ${subjectName}. Select the samples of groups that do.`;
  const overlap = getOverlap(covariates.flat());
  if (overlap < COLLINEARITY.warning) return undefined;
  const culprit = covariateNames.find((_, index) => getOverlap(covariates[index]) > 0.99 * overlap);
  const overlapText = `${culprit ?? covariateNames.join(' and ')} (${formatPercent(overlap)} of its variance)`;
  if (overlap >= COLLINEARITY.confounded)
    return `${testedName} is confounded with ${overlapText}, so their effects cannot be separated.`;
  notes.push(
    `${testedName} is nearly confounded with ${overlapText}, so the adjusted tests have little power.`,
  );
  return undefined;
}

/** `candidates` are indices of `variables.sampleNames`. If they cannot be tested, `notes` says why. */
export function createDesign(
  variables: Variables | undefined,
  candidates: number[],
): { design?: StudyDesign; notes: string[] } {
  const notes: string[] = [];
  const skipTest = (reason: string) => ({ notes: [`No test: ${reason}`, ...notes] });
  if (!variables) return skipTest('group the samples by a metadata column to test for a difference.');
  const { tested, covariates, subject, referenceGroup } = variables;
  const { observations, repeatedMeasures } = selectObservations(variables, candidates, notes);
  const getObservedValue = ({ values }: Variable, observation: number) =>
    values[observations[observation][0]];
  const levels = listLevels(tested, observations.flat(), referenceGroup);
  if (levels.length < 2)
    return skipTest(`too few samples. ${tested.name} needs two groups of at least ${MIN_GROUP_SIZE}.`);
  const indices = [...observations.keys()];
  const design: StudyDesign = {
    observations,
    terms: [tested, ...covariates].map((variable) => encodeVariable(variable, observations, referenceGroup)),
    termNames: [tested, ...covariates].map(({ name }) => name),
    strata: groupByValue(
      indices,
      (index) => repeatedMeasures === 'within' && getObservedValue(subject!, index),
    ),
    groups: tested.isNumeric
      ? undefined
      : levels.map((name) => ({
          name,
          members: indices.filter((index) => getObservedValue(tested, index) === name),
        })),
    variables,
    repeatedMeasures,
    notes,
  };
  const confounding = findConfounding(design);
  if (confounding) return skipTest(confounding);
  const pooledDf = new LinearModel({ terms: design.terms, strata: [indices] }).residualDf;
  if (Math.min(pooledDf, new LinearModel(design).residualDf) < MIN_RESIDUAL_DF) {
    const parameterCount = design.strata.length + sum(design.terms.map(({ length }) => length));
    return skipTest(
      `too few samples. The model has ${parameterCount} parameters for ${pluralize(indices.length, 'observation')}.`,
    );
  }
  return { design, notes };
}

/** Returns the clause of a methods sentence that names the covariates and the subjects of `design`. */
export function describeDesign({ termNames, repeatedMeasures, variables }: StudyDesign): string {
  const subjectName = variables.subject?.name;
  const covariates = termNames.length > 1 ? `, adjusted for ${termNames.slice(1).join(', ')}` : '';
  const subjects = {
    within: `, within each value of ${subjectName}`,
    between: `, on the mean of each value of ${subjectName}`,
  };
  return covariates + (repeatedMeasures ? subjects[repeatedMeasures] : '');
}

/** A positive effect means higher in `group`. */
export const formatContrast = (group: string, reference: string) => `${group} vs ${reference}`;

/** Returns the tested column, with the contrast if it has two groups. */
export function describeTerm({ termNames: [name], groups }: StudyDesign): string {
  return groups?.length === 2 ? `${name} (${formatContrast(groups[1].name, groups[0].name)})` : name;
}

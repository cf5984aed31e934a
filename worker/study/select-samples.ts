/** Selects a study's samples by metadata and by depth. */
import { InputError } from '../contract/common/failure.ts';
import { formatCount, formatTruncatedList } from '../contract/common/format.ts';
import { getNumericValues } from '../contract/data/metadata-types.ts';
import { getSampleGroups, type Metadata } from '../contract/data/metadata.ts';
import type { StudySettings } from '../contract/data/study.ts';
import { ROOT, truncateAtRank } from '../contract/data/taxonomy.ts';
import { findExcludedClades, toCladeMask } from './exclusions.ts';
import { getSampleCounts, type Study, type StudySample } from './study.ts';

const MAX_LISTED_VALUES = 12;

/** Returns the index of the column `name`, ignoring case if there is no exact match. */
export function findMetadataColumn({ columns }: Metadata, name: string): number {
  const index = columns.includes(name)
    ? columns.indexOf(name)
    : columns.findIndex((column) => column.toLowerCase() === name.toLowerCase());
  if (index >= 0) return index;
  const hint = columns.length ? `The columns are: ${columns.join(', ')}.` : 'No metadata was given.';
  throw new InputError(`There is no column "${name}" in the metadata. ${hint}`);
}

const COMPARISONS: Record<string, (value: number, limit: number) => boolean> = {
  '<': (value, limit) => value < limit,
  '<=': (value, limit) => value <= limit,
  '>': (value, limit) => value > limit,
  '>=': (value, limit) => value >= limit,
};

/** Parses `diet=fat,lean`, `site!=A` or `day>=10`. A sample with no value satisfies only `!=`. */
function parseCondition(condition: string, metadata: Metadata) {
  // A column name may itself contain an operator.
  const knownName = metadata.columns.findLast((name) => condition.startsWith(`${name}=`)) ?? '';
  const match = /^(.*?)(!=|<=|>=|==?|<|>)(.*)$/s.exec(condition.slice(knownName.length));
  if (!match) throw new InputError(`--where "${condition}" is not a condition such as diet=fat or day>=10.`);
  const [operator, operand] = [match[2], match[3].trim()];
  const column = findMetadataColumn(metadata, knownName || match[1].trim());
  if (operator in COMPARISONS) {
    const numbers = getNumericValues(metadata, column);
    if (!operand || Number.isNaN(Number(operand)) || numbers.size === 0)
      throw new InputError(`--where "${condition}": ${operator} needs a numeric column and a number.`);
    const test = (sample: string) => COMPARISONS[operator](numbers.get(sample) ?? NaN, Number(operand));
    return { key: condition, test };
  }
  const groups = getSampleGroups(metadata, column);
  const levels = [...new Set(groups.values())];
  const findLevel = (text: string) =>
    levels.find((level) => level === text) ??
    levels.find((level) => level.toLowerCase() === text.toLowerCase());
  const selected = (findLevel(operand) ? [operand] : operand.split(',')).map((text) => {
    const level = findLevel(text.trim());
    if (level !== undefined) return level;
    throw new InputError(
      `--where "${condition}": no sample has the value "${text}". The values are: ${formatTruncatedList(levels, MAX_LISTED_VALUES)}.`,
    );
  });
  const test = (sample: string) => selected.includes(groups.get(sample)!) !== (operator === '!=');
  return { key: operator === '!=' ? condition : column, test };
}

/**
 * Returns the study without the samples that fail `where` or `minReads`, and a sentence for each criterion
 * that omitted any. Negative controls are kept, because the contaminant test needs them.
 */
export function selectSamples(study: Study, settings: StudySettings, metadata: Metadata) {
  const { where, minReads, controls, confidence } = settings;
  const notes: string[] = [];
  let { samples } = study;
  const applyFilter = (criterion: string, test: (sample: StudySample) => boolean) => {
    const omitted = new Set(samples.filter((sample) => !controls.includes(sample.name) && !test(sample)));
    if (omitted.size === 0) return;
    samples = samples.filter((sample) => !omitted.has(sample));
    if (samples.every(({ name }) => controls.includes(name)))
      throw new InputError(`The selection is empty: every sample is omitted ${criterion}.`);
    const names = Array.from(omitted, ({ name }) => name);
    notes.push(`Samples omitted ${criterion}: ${formatTruncatedList(names, MAX_LISTED_VALUES)}.`);
  };
  // Several `=` conditions on one column are alternatives.
  const conditions = where.map((condition) => parseCondition(condition, metadata));
  const requirements = [...Map.groupBy(conditions, ({ key }) => key).values()];
  applyFilter(`by the condition ${where.join('; ')}`, ({ name }) =>
    requirements.every((alternatives) => alternatives.some(({ test }) => test(name))),
  );
  if (minReads) {
    const { taxonomy } = study;
    const [cut, isExcluded] = [
      truncateAtRank(taxonomy),
      toCladeMask(taxonomy, findExcludedClades(study, settings)),
    ];
    applyFilter(
      `with fewer than ${formatCount(minReads)} classified reads`,
      (sample) => getSampleCounts(taxonomy, sample, cut, confidence, isExcluded).clade[ROOT] >= minReads,
    );
  }
  return { study: { ...study, samples }, notes };
}

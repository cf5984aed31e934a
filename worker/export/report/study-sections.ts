/** The report sections that describe the study itself. */
import { formatCount, formatPercent, pluralize, divideOrZero } from '../../contract/common/format.ts';
import { sum } from '../../contract/common/numbers.ts';
import { detectReferenceMismatch, REFERENCE_MISMATCH_MESSAGES } from '../../contract/data/reference-fit.ts';
import { CONFIDENCE_METRIC_TITLES, describeResultSource } from '../../contract/data/result.ts';
import { formatRank, type StudyDiversity } from '../../contract/data/statistics.ts';
import type { RunComparison, TableRow, TaxonTable } from '../../contract/data/study.ts';
import type { Cell } from '../../figures/common/figure.ts';
import {
  createConflictTable,
  createRunComparisonFigure,
  formatAgreementFractions,
  type RunNames,
} from '../../figures/study/run-comparison.ts';
import { getGroupName } from '../../figures/common/sample-groups.ts';
import type { Section } from '../../figures/common/section.ts';
import { resolveThreshold, type Study, type StudySample } from '../../study/study.ts';
import { computeColumnSums, CONTAMINANT_CRITERIA } from '../../study/taxon-table.ts';

const MAX_TAXA = 25;
const MAX_CONFLICTS = 10;
const countReadsByKind = ({ rows }: TaxonTable, kind: TableRow['kind']) =>
  sum(rows.filter((row) => row.kind === kind).map((row) => sum(row.counts)));

/** Returns each distinct warning once, prefixed with the affected samples unless it applies to all. */
function collectWarnings(samples: StudySample[]): string[] {
  const warnings = samples.flatMap(({ name, result }) => {
    const { classifier, notes } = result.info;
    const referenceMismatch = detectReferenceMismatch(result);
    const texts = [...(classifier?.notes ?? []), ...notes];
    if (referenceMismatch)
      texts.push(`The reference does not seem to fit. ${REFERENCE_MISMATCH_MESSAGES[referenceMismatch]}`);
    return [...new Set(texts)].map((text) => ({ name, text }));
  });
  return Array.from(
    Map.groupBy(warnings, ({ text }) => text),
    ([text, affectedSamples]) =>
      affectedSamples.length === samples.length
        ? text
        : `${affectedSamples.map(({ name }) => name).join(', ')}: ${text}`,
  );
}

export function buildSummarySection(
  { samples }: Study,
  table: TaxonTable,
  confidence: number | undefined,
  notes: string[],
): Section {
  const totalReads = sum(table.samples.map((sample) => sample.reads));
  const formatKindPercent = (kind: TableRow['kind']) =>
    formatPercent(divideOrZero(countReadsByKind(table, kind), totalReads));
  const taxa = table.rows.filter((row) => row.kind === 'taxon');
  const sources = samples.map((sample) => {
    const { info } = sample.result;
    const measure = CONFIDENCE_METRIC_TITLES[info.confidenceMetric.measure].toLowerCase();
    const threshold = `, with ${measure} at least ${formatPercent(resolveThreshold(sample, confidence), 0)}`;
    return describeResultSource(info) + (info.imported ? '' : threshold);
  });
  const topTaxa = taxa
    .slice(0, 3)
    .map(({ label, meanFraction }) => `${label} (${formatPercent(meanFraction)})`);
  const contaminantCount = taxa.filter((row) => row.contaminant).length;
  const stats = [
    { label: 'Samples', value: formatCount(samples.length) },
    { label: 'Reads', value: formatCount(totalReads) },
    { label: `Classified at ${table.rank}`, value: formatKindPercent('taxon') },
    { label: 'Higher ranks only', value: formatKindPercent('unresolved') },
    { label: 'Unclassified', value: formatKindPercent('unclassified') },
    ...(countReadsByKind(table, 'excluded')
      ? [{ label: 'Excluded', value: formatKindPercent('excluded') }]
      : []),
    { label: `Taxa at ${table.rank}`, value: formatCount(taxa.length) },
  ];
  const sentences = [
    `Classified by: ${[...new Set(sources)].join('; ')}.`,
    topTaxa.length > 0 &&
      `The most abundant taxa, as a mean percentage of ${table.denominator}: ${topTaxa.join(', ')}.`,
    contaminantCount > 0 &&
      `The negative controls point to ${pluralize(contaminantCount, 'likely contaminant')}. No read was removed.`,
  ];
  return {
    title: 'Summary',
    blocks: [
      { stats },
      sentences.filter(Boolean).join(' '),
      { notes: [...notes, ...collectWarnings(samples)] },
    ],
  };
}

export function buildSamplesSection(
  { samples }: Study,
  table: TaxonTable,
  diversity: StudyDiversity,
): Section {
  const infos = new Map(samples.map(({ name, result }) => [name, result.info]));
  const unclassified = table.rows.find((row) => row.kind === 'unclassified')!.counts;
  const classified = computeColumnSums(
    table.rows.filter((row) => row.kind === 'taxon'),
    table.samples.length,
  );
  const isGrouped = table.groupBy !== undefined || table.samples.some((sample) => sample.control);
  const rows = diversity.samples.map((sample, column) => {
    const { lengths, meanQuality } = infos.get(sample.name)!;
    return [
      sample.name,
      ...(isGrouped ? [getGroupName(sample, table.groupBy)] : []),
      sample.reads,
      lengths ? Math.round(divideOrZero(lengths.bases, lengths.sequences)) : '–',
      meanQuality?.toFixed(1) ?? '–',
      formatPercent(divideOrZero(unclassified[column], sample.reads)),
      formatPercent(divideOrZero(classified[column], sample.reads)),
      sample.richness?.toFixed(1) ?? '–',
      sample.shannon?.toFixed(2) ?? '–',
      sample.simpson?.toFixed(2) ?? '–',
    ];
  });
  const header = [
    'Sample',
    ...(isGrouped ? [table.groupBy ?? 'Kind'] : []),
    'Reads',
    'Mean length',
    'Mean quality',
  ];
  header.push('Unclassified', `Classified at ${table.rank}`, 'Richness', 'Shannon', 'Simpson');
  const depthText = diversity.depth ? `at ${formatCount(diversity.depth)} reads` : 'from all reads';
  return {
    title: 'Samples',
    blocks: [`Diversity is by ${formatRank(diversity.rank)}, ${depthText}.`, { table: [header, ...rows] }],
  };
}

export function buildTaxaSection({ rank, denominator, samples, rows }: TaxonTable): Section {
  const hasControls = samples.some((sample) => sample.control);
  const nonControlColumns = [...samples.keys()].filter((column) => !samples[column].control);
  const taxa = rows.filter((row) => row.kind === 'taxon');
  const header = [
    'Taxon',
    'Within',
    'Reads',
    'Mean abundance',
    'Samples',
    ...(hasControls ? ['In controls'] : []),
  ];
  const toCells = ({ label, lineage, counts, meanFraction, controlReads, contaminant }: TableRow): Cell[] => [
    contaminant ? `${label} *` : label,
    lineage.split(';').at(-2) ?? '',
    sum(nonControlColumns.map((column) => counts[column])),
    formatPercent(meanFraction, 2),
    nonControlColumns.filter((column) => counts[column]).length,
    ...(hasControls ? [controlReads] : []),
  ];
  const listedTaxa = taxa.filter((row, index) => index < MAX_TAXA || row.contaminant);
  const scopeText =
    listedTaxa.length < taxa.length
      ? `${listedTaxa.length} of the ${formatCount(taxa.length)} taxa`
      : 'Every taxon';
  const contaminantRuleText =
    ` * marks a likely contaminant: it has ${CONTAMINANT_CRITERIA.minReads} reads or more in the controls, and at least ` +
    `${CONTAMINANT_CRITERIA.enrichment} times the fraction of classified reads there that it has in the other samples.`;
  return {
    title: 'Taxa',
    blocks: [
      `${scopeText} at ${rank}, most abundant first. Relative abundances are fractions of ${denominator}.${hasControls ? contaminantRuleText : ''}`,
      { table: [header, ...listedTaxa.map(toCells)] },
    ],
  };
}

export function buildRunComparisonSection(
  sources: string[],
  comparison: RunComparison | string,
  names: RunNames,
): Section {
  if (typeof comparison === 'string') return { title: 'Two runs side by side', blocks: [comparison] };
  const { byRead } = comparison;
  const conflicts = createConflictTable(comparison, names).slice(0, MAX_CONFLICTS + 1);
  return {
    title: 'Two runs side by side',
    blocks: [
      `This report’s run (${sources[0]}) against another (${sources[1]}), which keeps its default threshold.`,
      ...(byRead.samples ? [{ stats: formatAgreementFractions(comparison, names) }] : []),
      () => createRunComparisonFigure(comparison, names),
      ...(byRead.conflicts.length ? [{ title: 'Most frequent conflicts', table: conflicts }] : []),
    ],
  };
}

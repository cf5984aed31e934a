import { METHOD_TITLES } from '../../contract/jobs/build.ts';
import { formatCitation } from '../../contract/common/citations.ts';
import { REPORT_PARTS, getDefaultReportParts, type ReportPart } from '../../contract/jobs/export.ts';
import { pluralize } from '../../contract/common/format.ts';
import { describeResultSource } from '../../contract/data/result.ts';
import { getDefaultRank, type TaxonTable } from '../../contract/data/study.ts';

import { createRarefactionFigure } from '../../figures/study/diversity.ts';
import { createTaxonColourScale, assignTaxonColours } from '../../figures/common/taxon-colours.ts';
import { createSankeyFigure } from '../../figures/study/sankey.ts';
import type { Section } from '../../figures/common/section.ts';
import { createCompositionFigure } from '../../figures/study/stacked-bars.ts';
import { createTaxonHeatmap } from '../../figures/study/taxon-heatmap.ts';
import { VERSION } from '../../package.ts';
import { assertMemoryAvailable, MB } from '../../runtime/memory.ts';
import { compareRuns } from '../../study/compare-runs.ts';
import { computeStudyDiversity } from '../../study/diversity.ts';
import { buildDiversityTable, buildFeatureTable } from '../../study/feature-table.ts';
import { buildSankeyFlow } from '../../study/flow.ts';
import { computeOrdination } from '../../study/ordination.ts';
import { openStudy, type Study } from '../../study/study.ts';
import { buildExclusionMask, buildTaxonTable } from '../../study/taxon-table.ts';
import type { FileFormat, FormatSettings } from '../format.ts';
import { buildExperimentSection, buildReportCardSections } from '../report/included.ts';
import { buildFindingsSection } from '../report/findings.ts';
import { hideLocalPaths } from '../report/local-paths.ts';
import { buildMethodsSection } from '../report/methods.ts';
import { buildReadQcSections } from '../report/read-qc-section.ts';
import { renderPage } from '../report/page.ts';
import { buildProvenanceSection } from '../report/provenance.ts';
import {
  buildDifferentialSection,
  buildDiversitySection,
  buildOrdinationSection,
} from '../report/statistics-sections.ts';
import {
  buildRunComparisonSection,
  buildSamplesSection,
  buildSummarySection,
  buildTaxaSection,
} from '../report/study-sections.ts';

type Settings = FormatSettings & { rank: string };

/** Memory of one part's analysis, or of drawing the figures. */
const STEP_BYTES = 24 * MB;
const assertStepFits = () => assertMemoryAvailable(STEP_BYTES, 'The report');

function createPartBuilders(
  study: Study,
  table: TaxonTable,
  settings: Settings,
): Record<ReportPart, () => Section | Promise<Section[]>> {
  const countedSamples = study.samples.map(({ histogram, result }) => ({ histogram, info: result.info }));
  const colours = createTaxonColourScale(
    assignTaxonColours(settings.colours, study.taxonomy, countedSamples),
  );
  const diversityTable = buildDiversityTable(study, settings, settings.sampleData);
  assertStepFits();
  const diversity = computeStudyDiversity(diversityTable, settings);
  const chartTable =
    settings.abundance === 'cells' ? buildTaxonTable(study, settings, settings.sampleData) : table;
  const isExcluded = buildExclusionMask(study, settings);
  return {
    samples: () => buildSamplesSection(study, table, diversity),
    'read-qc': async () => buildReadQcSections(study),
    bars: () => ({
      title: 'Composition',
      blocks: [(theme) => createCompositionFigure(chartTable, colours, theme)],
    }),
    heatmap: () => ({ title: 'Composition', blocks: [(theme) => createTaxonHeatmap(chartTable, theme)] }),
    sankey: () => ({
      title: 'Composition',
      blocks: study.samples.map(
        (sample) => (theme) =>
          createSankeyFigure(buildSankeyFlow(study, sample, settings, isExcluded), colours, theme),
      ),
    }),
    taxa: () => buildTaxaSection(table),
    diversity: () => buildDiversitySection(diversity),
    rarefaction: () => ({
      title: 'Alpha diversity',
      blocks: [(theme) => createRarefactionFigure(diversity, theme)],
      methods: `Rarefaction curves give the expected number of taxa ${formatCitation('Hurlbert 1971')}.`,
    }),
    ordination: () => buildOrdinationSection(computeOrdination(diversityTable, settings)),
    differential: () => buildDifferentialSection(buildFeatureTable(study, settings, settings.sampleData)),
    'report-card': () => buildReportCardSections(study, settings.classifier),
  };
}

function buildOtherRunSection({ samples }: Study, against: string, settings: Settings): Section {
  const runs = [samples, openStudy([against]).samples].map((run) => run.map(({ result }) => result));
  const [firstName, secondName] = runs.map(([{ info }]) =>
    info.imported ? info.imported.program : METHOD_TITLES[info.classifier.method],
  );
  const sources = runs.map(([{ info }]) => describeResultSource(info));
  return buildRunComparisonSection(
    sources,
    compareRuns(runs[0], runs[1], settings),
    firstName === secondName ? ['Run 1', 'Run 2'] : [firstName, secondName],
  );
}

export default (async function* writeReport(study, requestedSettings, context) {
  const settings = {
    ...requestedSettings,
    rank: requestedSettings.rank ?? getDefaultRank(study.taxonomy.rankOrder),
  };
  const table = buildTaxonTable(study, { ...settings, abundance: 'reads' }, settings.sampleData);
  const partBuilders = createPartBuilders(study, table, settings);
  const requestedParts =
    settings.sections ?? getDefaultReportParts(study.samples.length, table.groupBy !== undefined);
  const builtSections = await Promise.all([
    ...REPORT_PARTS.filter((part) => requestedParts.includes(part)).map((part) => {
      assertStepFits();
      return partBuilders[part]();
    }),
    settings.against && buildOtherRunSection(study, settings.against, settings),
    ...settings.include.map(buildExperimentSection),
  ]);
  const body = builtSections.flatMap((section) => section || []);
  const controlCount = table.samples.filter((sample) => sample.control).length;
  const { selectionNotes } = settings;
  const findings = buildFindingsSection(study);
  const sentences = [
    ...(findings?.methods ? [findings.methods] : []),
    ...selectionNotes,
    `Relative abundances are fractions of ${table.denominator}.`,
    ...(controlCount
      ? [`Taxa enriched in the ${pluralize(controlCount, 'negative control')} were flagged, not removed.`]
      : []),
    ...body.flatMap(({ methods }) => methods ?? []),
  ];
  const sections = [
    ...(findings ? [findings] : []),
    buildSummarySection(study, table, settings.confidence, [
      ...settings.omissions.map((cause) => `A sample is left out. ${cause}`),
      ...selectionNotes,
    ]),
    ...body,
    buildMethodsSection(study, settings.confidence, sentences),
    await buildProvenanceSection(study, settings, body),
  ].map((section) => (settings.fullPaths ? section : hideLocalPaths(section)));
  const subtitle = `${pluralize(study.samples.length, 'sample')} · Metamer ${VERSION}`;
  assertStepFits();
  yield* renderPage(settings.title ?? 'Classification report', subtitle, sections, (completedCount) =>
    context.progress(completedCount / sections.length, 'Drawing the report'),
  );
} satisfies FileFormat);

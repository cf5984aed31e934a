import { readReportCard } from '../../methods/calibration/stored-report-card.ts';
import { formatCount, formatPercent } from '../../contract/common/format.ts';
import { getDefaultBand, getDefaultBandRank } from '../../contract/data/report-card.ts';
import {
  createExpectedAccuracyTable,
  MEASUREMENT_METHOD_TEXT,
  createConfusedTaxaTable,
  MEASURE_DEFINITIONS_TEXT,
  createMislabelTable,
  createThresholdFigure,
  type CaptionedTable,
} from '../../figures/classifier/report-card.ts';
import type { Block, Section } from '../../figures/common/section.ts';

const MAX_ROWS = 15;

function toListingBlocks({ title, caption, table }: CaptionedTable): Block[] {
  const rowCount = table.length - 1;
  if (rowCount === 0) return [`${title}: ${caption}`];
  const overflowText =
    rowCount > MAX_ROWS
      ? ` The classifier’s page in the app lists ${formatCount(rowCount - MAX_ROWS)} more.`
      : '';
  return [{ title, table: table.slice(0, 1 + MAX_ROWS) }, caption + overflowText];
}

export default function buildReportCardSection(directory: string): Section | undefined {
  const card = readReportCard(directory);
  if (!card) return undefined;
  const { threshold } = card;
  const band = getDefaultBand(card);
  return {
    title: 'Report card',
    blocks: [
      MEASUREMENT_METHOD_TEXT,
      {
        title: `Reads of ${band.title}, at the classifier’s default threshold of ${formatPercent(threshold, 0)}`,
        table: createExpectedAccuracyTable(band, threshold),
      },
      MEASURE_DEFINITIONS_TEXT,
      (theme) => createThresholdFigure(band, getDefaultBandRank(band), threshold, theme),
      ...toListingBlocks(createConfusedTaxaTable(card)),
      ...toListingBlocks(createMislabelTable(card)),
    ],
    methods:
      'Confidence is the probability that an assignment is correct, from a logistic model for each rank that was fitted on ' +
      'reads cut from the reference and classified with their source, or its whole taxon, left out.',
  };
}

import { basename } from 'node:path';
import { formatCount, formatTruncatedList } from '../../contract/common/format.ts';
import { listConfusedPairs, METRIC_TITLES } from '../../contract/data/scores.ts';
import {
  findBestRun,
  formatConfigurationTitle,
  listRelevantMetrics,
} from '../../contract/data/validation.ts';
import { readBreakdown, readValidation } from '../../evaluation/store.ts';
import { createConfusionFigure } from '../../figures/validation/confusion.ts';
import type { Block, Section } from '../../figures/common/section.ts';
import {
  createScoreByKFigure,
  createPrecisionSensitivityFigure,
  hasSeveralKmerLengths,
  createVectorMemoryFigure,
  selectRunsWithVectors,
} from '../../figures/validation/curves.ts';
import { formatWithDeviation } from '../../figures/validation/tables.ts';

const MAX_LISTED_PAIRS = 10;
const MAX_LISTED_FILES = 3;

/**
 * Lists every configuration's scores. The figures show the lowest rank, and the confusion matrix its best
 * configuration.
 */
export default function buildValidationSection(directory: string): Section | undefined {
  const { protocol, params, files, notes, runs, ranks } = readValidation(directory);
  const lowestRankRuns = runs.filter(({ rank }) => rank === ranks.at(-1));
  const best = findBestRun(lowestRankRuns);
  if (!best) return undefined;
  const measures = listRelevantMetrics(runs);
  const cometaRuns = lowestRankRuns.filter(({ method }) => method === 'cometa');
  const breakdown = readBreakdown(directory, best.id);
  const pairs = listConfusedPairs(breakdown).slice(0, MAX_LISTED_PAIRS);
  const spreadText = protocol.folds > 1 ? ' ± is the standard deviation between folds.' : '';
  const fileNames = files.map(({ path }) => basename(path));
  const dataName = formatTruncatedList(fileNames, MAX_LISTED_FILES);
  const checksums = files.map(({ crc32 }, index) => `${fileNames[index]} (CRC-32 ${crc32})`);

  const blocks: Block[] = [
    `Data: ${formatTruncatedList(checksums, MAX_LISTED_FILES)}.`,
    protocol.summary + spreadText,
    ...notes,
    {
      table: [
        ['Method', ...measures.map((measure) => METRIC_TITLES[measure])],
        ...runs.map((run) => [
          formatConfigurationTitle(run),
          ...measures.map((measure) => formatWithDeviation(run, measure)),
        ]),
      ],
    },
  ];
  if (hasSeveralKmerLengths(lowestRankRuns))
    blocks.push(() => createScoreByKFigure(lowestRankRuns, 'accuracy'));
  if (cometaRuns.length > 1) blocks.push(() => createPrecisionSensitivityFigure(cometaRuns, 'k'));
  if (hasSeveralKmerLengths(selectRunsWithVectors(lowestRankRuns)))
    blocks.push(() => createVectorMemoryFigure(lowestRankRuns));
  blocks.push((theme) => {
    const figure = createConfusionFigure({ ...breakdown, rank: best.rank, show: 'shares' }, theme);
    return {
      ...figure,
      title: `${figure.title}: ${formatConfigurationTitle(best)}`,
      option: { ...figure.option, dataZoom: [] },
    };
  });
  if (pairs.length) {
    const rows = pairs.map(({ truth, called, reads }) => [truth.name, called!.name, formatCount(reads)]);
    blocks.push({ title: 'Most confused pairs', table: [['True', 'Called', 'Reads'], ...rows] });
  }
  return {
    title: `Validation on ${dataName}`,
    blocks,
    methods: `Accuracy was measured on ${dataName} as follows. ${protocol.summary} Precision, recall and F1 were weighted by class size.`,
    provenance: {
      command: 'validate',
      job: protocol.reads === 'result' ? 'score' : undefined,
      params,
      files,
    },
  };
}

import { describePreprocessing, summarizeReadQc } from '../../contract/data/read-qc.ts';
import type { FigureFactory } from '../../figures/common/figure.ts';
import type { Section } from '../../figures/common/section.ts';
import {
  createLengthFigure,
  createQcCells,
  createQualityFigure,
  listProfiledMates,
  listTrimColumns,
  STEP_COLUMNS,
} from '../../figures/study/read-qc.ts';
import type { Study } from '../../study/study.ts';

/** Returns no section if no sample was preprocessed. */
export function buildReadQcSections(study: Study): Section[] {
  const samples = summarizeReadQc(
    study.samples.map(({ name, result }) => ({ ...result.info, sample: name })),
  );
  if (samples.length === 0) return [];
  const outliers = samples.filter(({ flags }) => flags.length);
  const denoised = samples.filter(({ qc }) => qc.steps);
  const blocks: Section['blocks'] = [
    describePreprocessing(samples).join(' '),
    { notes: outliers.map(({ name, flags }) => `* ${name} stands out: ${flags.join(', ')}.`) },
    { title: 'What was cut', table: createQcCells(samples, listTrimColumns(samples), true) },
    ...(denoised.length
      ? [{ title: 'Reads left after each step', table: createQcCells(denoised, STEP_COLUMNS, true) }]
      : []),
    ...listProfiledMates(samples).map(
      (mate): FigureFactory =>
        (theme) =>
          createQualityFigure(samples, mate, theme),
    ),
    (theme) => createLengthFigure(samples, theme),
  ];
  return [{ title: 'Read quality control', blocks }];
}

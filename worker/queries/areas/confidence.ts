import { readReportCard } from '../../methods/calibration/stored-report-card.ts';
import { reportCardQuery } from '../../contract/data/report-card.ts';
import { tiedSpeciesQuery } from '../../contract/queries/tied-species.ts';
import { countTiedSpecies } from '../../study/tied-species.ts';
import { defineQueryHandler } from '../handler.ts';

export default [
  defineQueryHandler(reportCardQuery, ({ directory }) => ({ card: readReportCard(directory) })),
  defineQueryHandler(tiedSpeciesQuery, ({ directories }) => countTiedSpecies(directories)),
];

import { collectTaxonReads } from '../../methods/cometa/evidence/read-evidence.ts';
import { openIndex, readEvidence } from '../../methods/cometa/index/stored.ts';
import { evidenceQuery, groupsQuery, profileQuery, taxonReadsQuery } from '../../contract/queries/cometa.ts';
import { InputError } from '../../contract/common/failure.ts';
import { ROOT } from '../../contract/data/taxonomy.ts';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import { getStudyProfile } from '../../study/profiles.ts';
import { getSampleByName } from '../../study/study.ts';
import { defineQueryHandler } from '../handler.ts';
import { readRun } from '../run-cache.ts';

export default [
  defineQueryHandler(groupsQuery, ({ directory }) => {
    const { totalKmers, uniqueKmers } = openIndex(readClassifier(directory)).summary;
    return { totalKmers, uniqueKmers };
  }),
  defineQueryHandler(evidenceQuery, ({ directory, sample }) => {
    const { result, studyTaxonIndices } = getSampleByName(readRun(directory), sample);
    const rows = readEvidence(result).map((row) => ({ ...row, taxon: studyTaxonIndices[row.taxon] }));
    return rows.filter(({ taxon }) => taxon !== ROOT);
  }),
  defineQueryHandler(profileQuery, ({ directory, sample }) =>
    getStudyProfile(getSampleByName(readRun(directory), sample)),
  ),
  defineQueryHandler(taxonReadsQuery, (request) => {
    const { result, studyTaxonIndices } = getSampleByName(readRun(request.directory), request.sample);
    const clade = studyTaxonIndices.indexOf(request.taxon);
    if (clade < 0)
      throw new InputError(`Taxon ${request.taxon} is not in the classifier of sample "${request.sample}".`);
    return collectTaxonReads(result, clade, request);
  }),
];

/** Stores other programs' reports as results with counts but no calls. */
import { basename } from 'node:path';
import { ConfidenceHistogramBuilder } from '../classifier/histogram-builder.ts';
import { InputError } from '../contract/common/failure.ts';
import type { FileFingerprint } from '../contract/data/files.ts';
import { Reason } from '../contract/data/reason.ts';
import type { ImportedInfo } from '../contract/data/result.ts';
import { ROOT } from '../contract/data/taxonomy.ts';
import { readWholeText } from '../io/lines.ts';
import { VERSION } from '../package.ts';
import type { StoredResult } from '../classifier/stored-result.ts';
import { TreeBuilder } from '../taxonomy/tree.ts';
import { parseReports } from './reports/parse.ts';
import type { Report } from './reports/report.ts';

const SUFFIXES =
  /([._-](gz|txt|tsv|k2?report2?|report|kraken2?|bracken|metabuli|centrifuge|metaphlan\d?|mpa|profile))+$/i;

/** Selects the reports in a directory, which often also holds per-read output and logs. */
export const isReportFile = (file: string) =>
  /report|bracken|profile|metaphlan|\bmpa\b/i.test(basename(file)) && !/\.(log|html|biom|bz2)$/i.test(file);

export const deriveSampleName = (file: string) => basename(file).replace(SUFFIXES, '') || basename(file);

export async function readReports(file: string): Promise<Omit<StoredResult, 'directory'>[]> {
  let fingerprint: FileFingerprint | undefined;
  const text = await readWholeText(file, 'report', {
    onFile: (fileFingerprint) => (fingerprint = fileFingerprint),
  });
  const reports = parseReports(text.split('\n'), file);
  if (reports.length === 0)
    throw new InputError('this table has no column of counts or abundances.', { file });
  return reports.map((report) => convertReportToResult(report, fingerprint!));
}

function convertReportToResult(
  { program, sample, taxa, unclassified, notes }: Report,
  file: FileFingerprint,
): Omit<StoredResult, 'directory'> {
  const builder = new TreeBuilder();
  const provisionalIds = taxa.map(({ lineage, taxids }) => builder.add(lineage, taxids));
  const { taxonomy, taxonByInsertionIndex } = builder.finish();
  // Each taxon is counted as one record with confidence 100, weighted by its read count.
  const recordCount = taxa.length + 1;
  const histogram = new ConfidenceHistogramBuilder(taxonomy);
  histogram.addCalls(
    {
      taxa: Int32Array.from([
        ...provisionalIds.map((provisionalId) => taxonByInsertionIndex[provisionalId]),
        ROOT,
      ]),
      confidence: new Uint8Array(recordCount * taxonomy.height).fill(100),
      reasons: new Uint8Array(recordCount).fill(Reason.noMatch),
    },
    [...taxa.map(({ reads }) => reads), unclassified],
  );
  const info: ImportedInfo = {
    sample: sample?.replace(SUFFIXES, '') || deriveSampleName(file.path),
    reads: histogram.readCount,
    confidenceMetric: { measure: 'none', threshold: 0 },
    unclassifiedByReason: histogram.unclassifiedByReason,
    imported: { program, file },
    notes,
    version: VERSION,
    created: new Date().toISOString(),
  };
  return { info, taxonomy, histogram: histogram.finish() };
}

import { REPORT_CARD, reportCardSchema, type ReportCard } from '../../contract/data/report-card.ts';
import { readDocuments } from '../../storage/documents.ts';

/** Returns undefined for an uncalibrated classifier. */
export function readReportCard(directory: string): ReportCard | undefined {
  return readDocuments(directory, 'classifier', (documents) =>
    documents.readOptional(REPORT_CARD, reportCardSchema),
  );
}

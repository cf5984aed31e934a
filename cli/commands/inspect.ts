import { basename } from 'node:path';
import type { Command } from 'commander';
import { formatBases, formatCount, pluralize } from '../../worker/contract/common/format.ts';
import {
  inspectJob,
  type LengthSummary,
  type Preview,
  type ReferencePreview,
  type SamplePreview,
} from '../../worker/contract/jobs/inspect.ts';
import type { RankSource, ReferenceParams } from '../../worker/contract/data/reference.ts';
import { formatSampleSheet } from '../../worker/contract/data/discovery.ts';
import { formatTsv } from '../../worker/io/delimited.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { formatExclusions, formatLane } from '../samples.ts';
import { reportFailure, writeStdout, writeJson } from '../terminal.ts';

const RANK_SOURCES: Record<RankSource, string> = {
  files: 'from the files',
  user: 'from --ranks',
  position: 'assumed from their positions; --ranks names them',
  unnamed: 'not all named; --ranks names them',
};

function formatLengths(bases: number, { shortest, mean, longest }: LengthSummary): string {
  return `${formatBases(bases)}; lengths ${formatCount(shortest)} to ${formatCount(longest)}, mean ${formatCount(mean)}`;
}

function formatSampleLines(sample: SamplePreview): string[] {
  if (sample.failure) return [];
  const { name, lanes, format, layout, reads, records, bases, lengths, meanQuality, whole } = sample;
  const countText = `${whole ? '' : 'about '}${pluralize(reads, layout === 'single' ? 'read' : 'pair')}`;
  const dereplicated = reads === records ? '' : ` in ${pluralize(records, 'record')}`;
  const quality = meanQuality === undefined ? '' : `; mean quality ${meanQuality.toFixed(1)}`;
  return [
    `${name}: ${countText}${dereplicated} (${format}, ${layout})`,
    `  ${formatLengths(bases, lengths)}${quality}`,
    ...(whole ? [] : ['  Only the first reads were checked. Leave out --first to check them all.']),
    ...lanes.map((lane) => `  ${formatLane(lane)}`),
  ];
}

function formatReferenceLines(preview: ReferencePreview): string[] {
  const { sequences, kind, format, bases, lengths, dialects, ranks, rankSource, examples, unlabelled } =
    preview;
  const labelLines = [
    `Labels: ${dialects.join(', ')}`,
    `Ranks (${RANK_SOURCES[rankSource]}):`,
    ...ranks.map(({ rank, taxa }) => `  ${rank}: ${pluralize(taxa, 'taxon', 'taxa')}`),
    'Examples:',
    ...examples.map(({ id, lineage }) => `  ${id}: ${lineage.map(([, name]) => name).join('; ')}`),
  ];
  const truncationText =
    unlabelled.count > unlabelled.listed.length
      ? `, of which the first ${formatCount(unlabelled.listed.length)}`
      : '';
  const unlabelledLines = [
    `No usable label: ${pluralize(unlabelled.count, 'sequence')}${truncationText}`,
    ...unlabelled.listed.map(
      ({ file, record, id, cause }) => `  ${basename(file)}, record ${record} (${id}): ${cause}`,
    ),
  ];
  return [
    `Reference: ${pluralize(sequences, 'sequence')} (${format}, ${kind.replace('-', ' ')})`,
    `  ${formatLengths(bases, lengths)}`,
    ...(ranks.length ? labelLines : ['Labels: none. If these are reads, add --as reads.']),
    ...(ranks.length && unlabelled.count ? unlabelledLines : []),
  ];
}

function formatSummary(preview: Preview): string[] {
  const lines =
    preview.as === 'reads'
      ? [...preview.samples.flatMap(formatSampleLines), ...formatExclusions(preview)]
      : formatReferenceLines(preview);
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, '?')}\n`);
}

/** The job has already validated every file, so an invalid file yields no records at all. */
async function readRecords(preview: Preview, options: Partial<ReferenceParams>) {
  const { streamReferenceRecords, streamSampleRecords } = await import('../../worker/inspection/records.ts');
  if (preview.as === 'reads') return streamSampleRecords(preview.samples.filter((sample) => !sample.failure));
  return preview.refusal
    ? []
    : streamReferenceRecords({ ...options, reference: preview.reference, taxonomy: preview.taxonomy });
}

export default function configureInspectCommand(command: Command): void {
  addOptions(command, inspectJob.params, ['files'])
    .argument('<files...>', inspectJob.params.shape.files.description)
    .option('--records', 'Write each record as a line of JSON: id, sequence, mate and lineage.')
    .option('--json', 'Write the summary as JSON.')
    .option(
      '--print-sample-sheet',
      'Write the samples as a TSV sample sheet, to edit and pass to --sample-sheet.',
    )
    .action(async (files: string[], options) => {
      const first = options.records ? undefined : options.first;
      const { outcome } = await runInTerminal(inspectJob, { ...options, files, first });
      if (options.records) await writeStdout(await readRecords(outcome, options));
      else if (options.printSampleSheet && outcome.as === 'reads')
        await writeStdout([formatTsv(formatSampleSheet(outcome.samples))]);
      else if (options.json) await writeJson(outcome);
      else await writeStdout(formatSummary(outcome));
      if (outcome.as === 'reads') outcome.samples.forEach(({ failure }) => failure && reportFailure(failure));
      else if (outcome.refusal) reportFailure({ kind: 'input', message: outcome.refusal });
    });
}

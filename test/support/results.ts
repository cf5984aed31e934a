import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createEmptyCalls } from '../../worker/classifier/calls.ts';
import { ConfidenceHistogramBuilder } from '../../worker/classifier/histogram-builder.ts';
import type { ClassifierInfo } from '../../worker/contract/jobs/build.ts';
import { classifySettings } from '../../worker/contract/jobs/classify.ts';
import { exportSettings } from '../../worker/contract/jobs/export.ts';
import { Reason } from '../../worker/contract/data/reason.ts';
import type { ClassifiedInfo } from '../../worker/contract/data/result.ts';
import type { Lineage } from '../../worker/contract/data/taxonomy.ts';
import { prepareExport } from '../../worker/export/export.ts';
import { createBatch } from '../../worker/io/batch.ts';
import { sanitizeFileName } from '../../worker/storage/file-names.ts';
import { createCallsFile, writeResult } from '../../worker/classifier/stored-result.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { createTemporaryDirectory, createTestContext } from './helpers.ts';

const RANKS = ['domain', 'phylum', 'genus'];

/** `reads` reads whose prediction is `lineage`. A name may specify its rank, as in `family:X`. */
export type ReadGroup = [lineage: string, reads: number, confidence?: number[]];

const parseLineage = (text: string): Lineage =>
  text
    .split(';')
    .filter(Boolean)
    .map((name, level) =>
      /^\w+:/.test(name) ? (name.split(':') as [string, string]) : [RANKS[level], name],
    );

/**
 * Writes a run directory without a classifier. Read ids are r0, r1, ... and each match score is the
 * confidence plus 1.
 */
export function createRun(samples: Record<string, ReadGroup[]>, overrides: Partial<ClassifiedInfo> = {}) {
  const run = createTemporaryDirectory();
  const lineages = [...new Set(Object.values(samples).flatMap((groups) => groups.map(([text]) => text)))];
  const { taxonomy, taxa } = buildTree(lineages.map(parseLineage));
  const classifier = {
    id: run,
    method: 'cometa',
    k: 24,
    summary: 'CoMeta, k = 24',
    params: { reference: ['genomes.fasta'], taxonomy: [], out: 'classifier', seed: 1 },
    reference: { files: [], kind: 'genomes', sequences: 3, bases: 300 },
    notes: [],
    version: '0.1.0',
    created: '2026-01-01T00:00:00.000Z',
    bytes: 1,
  } as unknown as ClassifierInfo;
  for (const [sample, groups] of Object.entries(samples)) {
    const reads = groups.flatMap((group) => Array<ReadGroup>(group[1]).fill(group));
    const calls = createEmptyCalls(reads.length, taxonomy.height);
    reads.forEach(([text, , confidence], record) => {
      calls.taxa[record] = taxa[lineages.indexOf(text)];
      calls.confidence.set(confidence ?? parseLineage(text).map(() => 100), record * taxonomy.height);
      calls.reasons[record] = text ? Reason.none : Reason.noMatch;
    });
    const { ids, idStarts, starts } = createBatch(
      reads.map(() => Buffer.from('ACGTACGTAC')),
      reads.map((_, record) => `r${record}`),
    );
    const directory = join(run, sanitizeFileName(sample));
    mkdirSync(directory);
    const file = createCallsFile(directory);
    file.append({
      ...calls,
      scores: Uint16Array.from(calls.confidence, (cell) => cell + 1),
      ids,
      idStarts,
      starts,
    });
    file.finish();
    file.close();
    const histogram = new ConfidenceHistogramBuilder(taxonomy);
    histogram.addCalls(calls);
    const info: ClassifiedInfo = {
      sample,
      reads: reads.length,
      records: reads.length,
      paired: false,
      lengths: { sequences: reads.length, bases: 10 * reads.length, shortest: 10, longest: 10 },
      lanes: [[{ path: `/reads/${sample}.fasta`, bytes: 1, crc32: '0badcafe' }]],
      confidenceMetric: { measure: 'probability', threshold: 0.8 },
      unclassifiedByReason: histogram.unclassifiedByReason,
      classifier,
      settings: classifySettings.parse({ with: '/classifier', out: run }),
      notes: [],
      version: '0.1.0',
      created: classifier.created,
      ...overrides,
    };
    writeResult({ directory, info, taxonomy, histogram: histogram.finish() }, {});
  }
  return run;
}

/** Returns the output of an export, keyed by file name. A single-file format uses the key ''. */
export async function exportToBuffers(results: string | string[], format: string, options = {}) {
  const settings = exportSettings.parse({ results: [results].flat(), format, ...options });
  const output = await prepareExport(settings, createTestContext());
  const files: Record<string, Buffer> = {};
  const appendChunk = (file: string, chunk: string | Uint8Array) =>
    (files[file] = Buffer.concat([files[file] ?? Buffer.alloc(0), Buffer.from(chunk)]));
  if (output.directory) for await (const [file, chunk] of output.directory) appendChunk(file, chunk);
  else for await (const chunk of output.file) appendChunk('', chunk);
  return files;
}

export async function exportToString(...request: Parameters<typeof exportToBuffers>) {
  return String((await exportToBuffers(...request))[''] ?? '');
}

export const parseTsvRows = (text: string) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t'));

/** The queries of the Study screen and the read browser. */
import * as z from 'zod';
import { inputPath } from '../jobs/job.ts';
import type {
  Contrast,
  DifferentialAbundance,
  Ordination,
  StudyDiversity,
  TaxonAbundance,
} from '../data/statistics.ts';
import {
  metadataSchema,
  NO_METADATA,
  type IdColumnQuestion,
  type MatchedMetadata,
} from '../data/metadata.ts';
import { defineQuery } from './query.ts';
import {
  readSelectionSchema,
  studySettings,
  type Flow,
  type ReadPage,
  type RunComparison,
  type TaxonTable,
} from '../data/study.ts';

const studyRequest = studySettings.extend({
  /** The run directory. */
  directory: inputPath(),
  /** Changes when the run does, which invalidates the renderer's cached response. */
  version: z.string().optional(),
  rank: z.string(),
  sampleData: metadataSchema.default(NO_METADATA),
});
export type StudyRequest = z.output<typeof studyRequest>;

const sample = z.string();

const paging = { offset: z.int().min(0), limit: z.int().min(1).max(1000) };

const tableView = z.object({ search: z.string(), sortBy: sample.optional(), rising: z.boolean(), ...paging });
export type TableView = z.output<typeof tableView>;
/** `found` counts the rows of all pages. */
export type TablePage = TaxonTable & { found: number };

/** The table with its rare rows merged, for a figure. `only` selects a single sample. */
export const abridgedQuery = defineQuery<TaxonTable>()(
  'study.abridged',
  studyRequest.extend({ only: sample.optional() }),
);
export const tablePageQuery = defineQuery<TablePage>()(
  'study.page',
  studyRequest.extend({ view: tableView }),
);

/** What the selection keeps and omits. */
export const selectionQuery = defineQuery<{ samples: string[]; notes: string[] }>()(
  'study.selection',
  studyRequest,
);
export const flowQuery = defineQuery<Flow>()('study.flow', studyRequest.extend({ sample }));

export const metadataQuery = defineQuery<MatchedMetadata | IdColumnQuestion>()(
  'study.metadata',
  z.object({ file: inputPath(), samples: z.array(sample).min(1), idColumn: z.string().optional() }),
);

// Statistics may take seconds, so they have their own thread.

export const diversityQuery = defineQuery<StudyDiversity>()('statistics.diversity', studyRequest);
export const ordinationQuery = defineQuery<Ordination>()('statistics.ordination', studyRequest);

/** One contrast at a time: the first, unless `contrastName` names another. */
export const differentialQuery = defineQuery<
  Omit<DifferentialAbundance, 'contrasts'> & { contrast?: Contrast; contrastNames: string[] }
>()('statistics.differential', studyRequest.extend({ contrastName: z.string().optional() }));

export const taxonAbundanceQuery = defineQuery<TaxonAbundance>()(
  'statistics.taxon',
  studyRequest.extend({ lineage: z.string() }),
);

// These queries scan every read, so they run in a different thread from the figure queries.

/** The comparison, or why there is none. */
export const runsQuery = defineQuery<RunComparison | string>()(
  'reads.runs',
  studyRequest.extend({ other: inputPath(), sample: sample.optional() }),
);

export const readsQuery = defineQuery<ReadPage>()(
  'reads.page',
  studyRequest.extend({
    ...readSelectionSchema.shape,
    sample,
    ...paging,
  }),
);

/** The last known paths of a sample's missing read files. */
export const lostFilesQuery = defineQuery<string[]>()(
  'reads.lost',
  z.object({
    directory: inputPath(),
    sample,
    moves: z.array(z.object({ from: z.string(), to: inputPath() })),
  }),
);

/** A read's bases, and its mate's. */
export const basesQuery = defineQuery<string[]>()(
  'reads.bases',
  z.object({
    directory: inputPath(),
    sample,
    record: z.int().min(0),
    id: z.string(),
    moved: z.array(inputPath()),
  }),
);

/** References and samples: the items that only refer to the user's files by path. */
import { randomUUID } from 'node:crypto';
import type * as z from 'zod';
import type { newReferenceSchema, newSampleSchema } from '../contract/data/project.ts';
import type { Project } from './project.ts';
import { applyMoves, listSampleItems } from './runs.ts';
import { renameSamples } from './sample-names.ts';

/** Returns the id of the new item. */
export function addReference(project: Project, reference: z.output<typeof newReferenceSchema>): string {
  const id = randomUUID();
  project.saveItem({ id, kind: 'reference', uses: [], ...reference });
  return id;
}

/**
 * Adds the samples without an `id`, and replaces the name, files and summary of those with one. Returns all the
 * ids. Call `synchronizeRuns` afterwards if a name may have changed.
 */
export function addSamples(project: Project, samples: z.output<typeof newSampleSchema>[]): string[] {
  const existing = new Map(listSampleItems(project).map((item) => [item.id, item]));
  const ids = samples.map(({ id }) => (id && existing.has(id) ? id : randomUUID()));
  project.runTransaction(() => {
    renameSamples(
      project,
      new Map(samples.flatMap(({ id, name }) => (id && existing.has(id) ? [[id, name]] : []))),
    );
    samples.forEach(({ name, summary, ...sample }, index) => {
      const id = ids[index];
      project.saveItem({
        ...existing.get(id),
        id,
        kind: 'sample',
        name,
        uses: [],
        params: { ...sample, id: undefined },
        summary,
      });
    });
  });
  return ids;
}

/** Records the new paths of moved files, for items, restarted jobs and existing results. */
export function recordMoves(project: Project, moves: Map<string, string>): void {
  const previousMoves = project
    .getProperty('moves')
    .map(([from, to]) => [from, moves.get(to) ?? to] as const);
  project.runTransaction(() => {
    project.setProperty('moves', [...new Map([...previousMoves, ...moves])]);
    for (const item of project.listItems()) {
      if (!item.directory) project.saveItem({ ...item, params: applyMoves(item.params, moves) });
    }
  });
}

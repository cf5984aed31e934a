import { addReference, addSamples, recordMoves } from '../../worker/project/inputs.ts';
import type { Project } from '../../worker/project/project.ts';
import { removeRunSamples } from '../../worker/project/runs.ts';
import { renameItem, synchronizeRuns } from '../../worker/project/sample-names.ts';
import type { Workbench } from '../workbench.ts';
import type { Handlers } from './handlers.ts';

export function createItemHandlers(workbench: Workbench) {
  async function mutateProject<Result>(
    mutate: (project: Project) => Result | Promise<Result>,
  ): Promise<Result> {
    try {
      return await mutate(workbench.activeSession.project);
    } finally {
      workbench.publishState();
    }
  }

  return {
    addReference: (reference) => mutateProject((project) => addReference(project, reference)),
    addSamples: ({ samples }) =>
      mutateProject((project) => {
        addSamples(project, samples);
        return synchronizeRuns(project);
      }),
    renameItem: ({ id, name }) => mutateProject((project) => renameItem(project, id, name)),
    async updateRun({ id, addedSampleIds }) {
      await workbench.activeSession.jobs.restart(id, addedSampleIds);
    },
    removeRunSamples({ id, directories }) {
      workbench.activeSession.jobs.assertUnused([id]);
      return mutateProject((project) => removeRunSamples(project, id, directories));
    },
    deleteItems({ ids }) {
      workbench.activeSession.jobs.assertUnused(ids);
      return mutateProject((project) => project.deleteItems(ids));
    },
    itemReport: ({ id }) => workbench.activeSession.project.getReport(id),
    recordMoves: ({ moves }) =>
      mutateProject((project) => recordMoves(project, new Map(moves.map(({ from, to }) => [from, to])))),
    saveDocument: ({ name, value }) => mutateProject((project) => project.saveDocument(name, value)),
  } satisfies Partial<Handlers>;
}

import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app } from 'electron';
import { parseParams } from '../../worker/contract/jobs/job.ts';
import type { JobRequest } from '../../worker/contract/data/project.ts';
import { findJob } from '../../worker/contract/jobs/registry.ts';
import { populateExample, hasNextExampleStep } from '../../worker/project/example.ts';
import { findPathParameters } from '../../worker/contract/common/paths.ts';
import { removePath } from '../../worker/storage/file-retry.ts';
import { printPdf, REPORT_PRINT_OPTIONS } from '../pdf.ts';
import type { Workbench } from '../workbench.ts';
import { saveBytes } from './files.ts';
import type { Handlers } from './handlers.ts';

export function createJobHandlers(workbench: Workbench) {
  /** With `hasManagedOutput`, the main process assigns the job's `out` and ignores the renderer's value. */
  async function validateRequest({ kind, params }: JobRequest, hasManagedOutput: boolean): Promise<void> {
    const schema = (await findJob(kind)).params;
    parseParams(schema, hasManagedOutput ? { ...params, out: kind } : params);
    workbench.permissions.assertAllowed(
      findPathParameters(schema, hasManagedOutput ? { ...params, out: undefined } : params),
    );
  }

  return {
    async runJob(request) {
      await validateRequest(request, Boolean(request.outputItem));
      return workbench.activeSession.jobs.run(request);
    },
    async restartJob({ id }) {
      const { project, jobs } = workbench.activeSession;
      await (hasNextExampleStep(id) ? populateExample(project, jobs) : jobs.restart(id));
    },
    cancelJob: ({ id }) => workbench.session?.jobs.cancel(id),
    async dismissJob({ id }) {
      await workbench.activeSession.jobs.dismiss(id);
      workbench.publishState();
    },
    jobActivity: () => workbench.session?.jobs.getActivity() ?? {},
    query: ({ name, params }) => workbench.activeSession.queries.executeQuery(name, params),
    async savePdf({ path, job }) {
      await validateRequest(job, true);
      const directory = await mkdtemp(join(app.getPath('temp'), 'metamer-'));
      try {
        const out = join(directory, 'report.html');
        await workbench.activeSession.jobs.run({
          id: job.id,
          kind: job.kind,
          params: { ...job.params, out },
        });
        await saveBytes(path, await printPdf(await readFile(out), REPORT_PRINT_OPTIONS));
      } finally {
        await removePath(directory);
      }
    },
  } satisfies Partial<Handlers>;
}

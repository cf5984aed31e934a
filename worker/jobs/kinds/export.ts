import { appendFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExportOutcome, ExportSettings } from '../../contract/jobs/export.ts';
import { prepareExport } from '../../export/export.ts';
import { writeDirectoryAtomically, writeFileAtomically } from '../../storage/staging.ts';
import type { JobContext } from '../../runtime/context.ts';

export default async function runExportJob(
  settings: ExportSettings & { out: string },
  context: JobContext,
): Promise<ExportOutcome> {
  const { out, overwrite } = settings;
  const { failures, ...output } = await prepareExport(settings, context);
  if (!output.directory) {
    await writeFileAtomically(out, context, (path) => writeFile(path, output.file), { overwrite });
    return { path: out, files: 1, failures };
  }
  return writeDirectoryAtomically(out, context, async (directory) => {
    const files = new Set<string>();
    for await (const [file, chunk] of output.directory) {
      files.add(file);
      appendFileSync(join(directory, file), chunk);
    }
    return { path: out, files: files.size, failures };
  });
}

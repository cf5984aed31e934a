import type { Command } from 'commander';
import { buildJob } from '../../worker/contract/jobs/build.ts';
import { formatBytes, formatDuration, pluralize } from '../../worker/contract/common/format.ts';
import { addOptions } from '../options.ts';
import { runInTerminal } from '../run.ts';
import { writeStderr } from '../terminal.ts';

export default function configureBuildCommand(command: Command): void {
  addOptions(command, buildJob.params).action(async (options) => {
    const { outcome, seconds } = await runInTerminal(buildJob, options);
    const sequenceCountText = pluralize(outcome.reference.sequences, 'sequence');
    writeStderr(
      `Built ${outcome.summary}, from ${sequenceCountText} in ${formatDuration(seconds)} (${formatBytes(outcome.bytes)}).`,
    );
  });
}

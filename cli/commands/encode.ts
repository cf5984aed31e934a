import type { Command } from 'commander';
import { encodeSchema } from '../../worker/contract/jobs/encode.ts';
import { streamVectorTable } from '../../worker/encoding/vector-table.ts';
import { addOptions, parseOptions } from '../options.ts';
import { writeStdout, writeWarning } from '../terminal.ts';

export default function configureEncodeCommand(command: Command): void {
  addOptions(command, encodeSchema, ['file'])
    .argument('<file>', 'FASTA or FASTQ, plain or compressed.')
    .action((file: string, options: object) =>
      writeStdout(streamVectorTable(parseOptions(encodeSchema, { ...options, file }), writeWarning)),
    );
}

import type { Command } from 'commander';
import { toFailure } from '../worker/contract/common/failure.ts';
import { discardPrestartedThread, prestartJobThread } from '../worker/jobs/start-thread.ts';
import { VERSION } from '../worker/package.ts';
import { reportFailure } from './terminal.ts';

interface CommandDefinition {
  description: string;
  /** Imports the function that adds the options and the action. Only the invoked command is loaded. */
  load(): Promise<{ default(command: Command): void }>;
}

const COMMANDS: Record<string, CommandDefinition> = {
  build: {
    description: 'Build a classifier from labelled reference sequences',
    load: () => import('./commands/build.ts'),
  },
  classify: {
    description: 'Classify reads, with one result directory for each sample',
    load: () => import('./commands/classify.ts'),
  },
  denoise: {
    description: 'Find and count the sequence variants (ASVs) of amplicon reads',
    load: () => import('./commands/denoise.ts'),
  },
  export: {
    description: 'Write results as a table, a report, or another tool’s format',
    load: () => import('./commands/export.ts'),
  },

  import: {
    description: 'Convert reports of Kraken, Bracken, Centrifuge, Metabuli or MetaPhlAn to results',
    load: () => import('./commands/import.ts'),
  },

  remove: {
    description: 'Remove samples from a run, so that exports no longer expect them',
    load: () => import('./commands/remove.ts'),
  },
  validate: {
    description: 'Measure accuracy by cross-validation',
    load: () => import('./commands/validate.ts'),
  },
  compare: {
    description: 'Compare sequences by distance and by alignment',
    load: () => import('./commands/compare.ts'),
  },
  encode: { description: 'Write each sequence’s feature vector', load: () => import('./commands/encode.ts') },
  sizes: { description: 'Measure CoMeta’s index at several k', load: () => import('./commands/sizes.ts') },
  pack: { description: 'Save a classifier as a single file', load: () => import('./commands/pack.ts') },
  unpack: {
    description: 'Extract a classifier from a single file',
    load: () => import('./commands/unpack.ts'),
  },
  inspect: {
    description: 'Show what Metamer understands of some files',
    load: () => import('./commands/inspect.ts'),
  },
};

/** Commands that always run the job of their name. Its thread loads code while this one does. */
const JOB_COMMANDS = ['build', 'classify', 'compare', 'denoise', 'validate'];

const hasDefaultMemory = !process.argv.some((argument) => argument.startsWith('--memory'));
if (JOB_COMMANDS.includes(process.argv[2]) && hasDefaultMemory) prestartJobThread(process.argv[2]);

const { program, CommanderError } = await import('commander');
program
  .name('metamer')
  .description('Classify DNA reads with PC-mer and CoMeta.')
  .version(VERSION)
  .exitOverride();

try {
  for (const [name, { description, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (!process.argv.slice(2, 4).includes(name)) continue;
    (await load()).default(command);
    (await import('./options.ts')).ignoreCommonOptions(command);
    (await import('./run.ts')).limitMainThreadMemory(command);
  }
  await program.parseAsync(process.argv.slice(2), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else reportFailure(toFailure(error));
} finally {
  discardPrestartedThread();
}

/** The IPC contract between the renderer and the main process. */
import * as z from 'zod';
import type { Failure } from './failure.ts';
import { inputPath, outputPath, resourceParams, type JobProgress, type JobReport } from '../jobs/job.ts';
import {
  jobRequestSchema,
  nameSchema,
  newReferenceSchema,
  newSampleSchema,
  type JobActivity,
  type ProjectState,
} from '../data/project.ts';
import type { librarySchema } from '../queries/library.ts';

export const FIGURE_FORMATS = ['pdf', 'svg', 'png'] as const;
export type FigureFormat = (typeof FIGURE_FORMATS)[number];

export const settingsSchema = z.object({
  theme: z
    .enum(['system', 'light', 'dark'])
    .default('system')
    .describe('Light or dark, or as the rest of this computer is.'),
  ...resourceParams,
});
type Settings = z.output<typeof settingsSchema>;

interface RecentProject {
  directory: string;
  name: string;
  /** ISO 8601. */
  opened: string;
}

export interface AppState {
  project?: ProjectState;
  recent: (RecentProject & { missing: boolean })[];
  settings: Settings;
  /** The default parent directory of new projects. */
  projectsDirectory: string;
  library: z.output<typeof librarySchema>;
  starterFile: string;
  version: string;
  system: string;
}

const defineCommand =
  <Response = void>() =>
  <Shape extends z.ZodRawShape>(
    shape: Shape,
  ): { params: z.ZodObject<Shape>; types?: { answer: Response } } => ({
    params: z.object(shape),
  });

const id = z.string();
const filters = z.array(z.object({ name: z.string(), extensions: z.array(z.string()) })).optional();

/** A project is identified by its directory, which must be that of a recent project. */
const recentProjectPath = z.string();

export const COMMANDS = {
  state: defineCommand<AppState>()({}),
  saveSettings: defineCommand()(settingsSchema.shape),

  createProject: defineCommand()({ name: nameSchema, parent: inputPath().optional() }),
  /** Creates a project whose Overview proposes an analysis of `paths`. A project's directory is opened instead. */
  createProjectFromInputs: defineCommand()({ name: nameSchema, paths: z.array(inputPath()).min(1) }),
  /** Opens a dialog if `directory` is absent. */
  openProject: defineCommand()({ directory: recentProjectPath.optional() }),
  openExample: defineCommand()({}),
  closeProject: defineCommand()({}),
  renameProject: defineCommand()({ directory: recentProjectPath, name: nameSchema }),
  forgetProject: defineCommand()({ directory: recentProjectPath }),
  deleteProject: defineCommand()({ directory: recentProjectPath }),

  addReference: defineCommand<string>()(newReferenceSchema.shape),
  addSamples: defineCommand()({ samples: z.array(newSampleSchema) }),
  renameItem: defineCommand()({ id, name: nameSchema }),
  deleteItems: defineCommand()({ ids: z.array(id) }),
  /** Adds sample items to the run `id`, and classifies what has no result or has new reads. Resolves when done. */
  updateRun: defineCommand()({ id, addedSampleIds: z.array(id) }),
  /** `directories` are result directories of the run `id`. */
  removeRunSamples: defineCommand()({ id, directories: z.array(z.string()) }),
  itemReport: defineCommand<JobReport<unknown>>()({ id }),
  recordMoves: defineCommand()({ moves: z.array(z.object({ from: z.string(), to: inputPath() })) }),
  saveDocument: defineCommand()({ name: z.string(), value: z.unknown() }),

  addToLibrary: defineCommand()({ name: nameSchema, directory: inputPath() }),
  removeFromLibrary: defineCommand()({ directory: inputPath() }),

  /** These two resolve when the job ends. */
  runJob: defineCommand<JobReport<unknown>>()(jobRequestSchema.shape),
  restartJob: defineCommand()({ id }),
  cancelJob: defineCommand()({ id }),
  dismissJob: defineCommand()({ id }),
  jobActivity: defineCommand<Record<string, JobActivity>>()({}),
  query: defineCommand<unknown>()({ name: z.string().regex(/^[a-z-]+\.[\w-]+$/), params: z.unknown() }),

  chooseInput: defineCommand<string[]>()({
    title: z.string(),
    directory: z.boolean().default(false),
    many: z.boolean().default(false),
    filters,
  }),
  /** The system dialog asks for confirmation before a file is replaced. */
  chooseOutput: defineCommand<string | undefined>()({ title: z.string(), name: z.string(), filters }),
  /** `@font-face` rules that embed the figures' font for the characters of `text`. */
  createFontCss: defineCommand<string>()({ text: z.string() }),
  /** `content` is SVG markup, or base64 for a PNG. */
  saveFigure: defineCommand()({
    path: outputPath(),
    format: z.enum(FIGURE_FORMATS),
    content: z.string(),
    widthMm: z.number().positive(),
    heightMm: z.number().positive(),
  }),
  saveTable: defineCommand()({
    path: outputPath(),
    rows: z.array(z.array(z.union([z.string(), z.number()]))),
  }),
  /** Runs a job that writes one HTML file to its `out`, and prints that file. */
  savePdf: defineCommand()({ path: outputPath(), job: jobRequestSchema }),
  reveal: defineCommand()({ path: inputPath() }),
  copy: defineCommand()({ text: z.string() }),
  logError: defineCommand()({ text: z.string().max(20_000) }),
  showLog: defineCommand()({}),
};

export type CommandName = keyof typeof COMMANDS;
export type CommandInput<Name extends CommandName> = z.input<(typeof COMMANDS)[Name]['params']>;
export type CommandParams<Name extends CommandName> = z.output<(typeof COMMANDS)[Name]['params']>;
export type CommandResponse<Name extends CommandName> = NonNullable<
  (typeof COMMANDS)[Name]['types']
>['answer'];

/** Electron serializes only the message of a thrown error, so a failure is sent as data. */
export type Reply = { answer: unknown; failure?: undefined } | { failure: Failure };

export type MenuAction =
  'new-project' | 'open-project' | 'close-project' | 'settings' | 'about' | `/${string}`;

export type AppNotification =
  | { type: 'state'; state: AppState }
  | { type: 'progress'; id: string; progress: JobProgress }
  | { type: 'event'; id: string; event: unknown }
  | { type: 'menu'; action: MenuAction };

/** `window.metamer`: the only API exposed to the renderer. */
export interface Bridge {
  call(name: CommandName, params: unknown): Promise<Reply>;
  /** Returns the paths of dropped files and authorizes the renderer to use them. */
  accept(files: File[]): Promise<string[]>;
  listen(listener: (notification: AppNotification) => void): void;
}

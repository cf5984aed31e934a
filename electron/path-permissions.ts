import { InputError } from '../worker/contract/common/failure.ts';
import { resolvePackagePath } from '../worker/package.ts';
import type { PathParameter } from '../worker/contract/common/paths.ts';
import { getContainedPath } from '../worker/project/portable.ts';
import type { Project } from '../worker/project/project.ts';

/**
 * The paths that the renderer may access. It may read the project, the classifier library, Metamer's
 * resources, and paths that the user selected in a dialog or dropped. It
 * may write only paths selected in a save dialog.
 */
export class PathPermissions {
  private readonly project?: Project;
  private readonly libraryDirectory?: string;
  private readonly readablePaths: Set<string>;
  private readonly writablePaths = new Set<string>();

  constructor(project?: Project, libraryDirectory?: string) {
    this.project = project;
    this.libraryDirectory = libraryDirectory;
    this.readablePaths = new Set(project?.getProperty('chosen'));
  }

  /**
   * Grants read access to `paths` and persists the grant in the project, whose references and samples refer
   * to them.
   */
  allowReading(paths: string[]): void {
    for (const path of paths) this.readablePaths.add(path);
    this.project?.setProperty('chosen', [...this.readablePaths]);
  }

  allowWriting(path: string): void {
    this.writablePaths.add(path);
  }

  assertAllowed(paths: PathParameter[]): void {
    const readableRoots = [resolvePackagePath('resources'), ...this.writablePaths, ...this.readablePaths];
    if (this.libraryDirectory) readableRoots.unshift(this.libraryDirectory);
    if (this.project) readableRoots.unshift(this.project.directory);
    for (const { path, use } of paths) {
      const isAllowed =
        use === 'output'
          ? this.writablePaths.has(path)
          : this.readablePaths.has(path) ||
            readableRoots.some((root) => getContainedPath(root, path) !== undefined);
      if (!isAllowed) {
        throw new InputError(
          'access denied: this path was not selected in a dialog or dropped on the window.',
          {
            file: path,
          },
        );
      }
    }
  }
}

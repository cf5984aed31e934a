import { chmod, copyFile, link, mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ProgressCallback } from '../runtime/context.ts';

/**
 * Copies the top-level files of each `from` directory. Metamer stores nothing in subdirectories. With
 * `preferLinks`, a file is hard-linked instead where the file system allows it.
 */
export async function copyDirectories(
  copies: { from: string; to: string }[],
  progress: ProgressCallback,
  { preferLinks = false } = {},
): Promise<void> {
  for (const [index, { from, to }] of copies.entries()) {
    await mkdir(to, { recursive: true });
    const files = (await readdir(from, { withFileTypes: true })).filter((entry) => !entry.isDirectory());
    for (const [fileIndex, { name }] of files.entries()) {
      progress((index + fileIndex / files.length) / copies.length, `Copying ${basename(from)}`);
      const [source, target] = [join(from, name), join(to, name)];
      if (preferLinks) await link(source, target).catch(() => copyFile(source, target));
      else await copyFile(source, target);
      // A copy inherits the mode of a read-only source, and could then be neither flushed nor deleted.
      await chmod(target, 0o644);
    }
  }
}

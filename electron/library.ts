import { join } from 'node:path';
import { addToLibrary, assertInLibrary } from '../worker/classifier/library.ts';
import type { LibraryEntry } from '../worker/contract/queries/library.ts';
import { discardDirectory, NO_CLEANUP } from '../worker/storage/staging.ts';
import { getProjectsDirectory } from './preferences.ts';

export const getLibraryDirectory = () => join(getProjectsDirectory(), 'Classifier library');

/** Serializes changes to the classifier library, and counts them so that the renderer lists it again. */
export class ClassifierLibrary {
  revision = 0;
  private lastChange: Promise<unknown> = Promise.resolve();
  private readonly onChange: () => void;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  add(classifier: Pick<LibraryEntry, 'name' | 'directory'>): Promise<void> {
    return this.enqueue(() => addToLibrary(getLibraryDirectory(), classifier, NO_CLEANUP));
  }

  remove(directory: string): Promise<void> {
    return this.enqueue(() => {
      assertInLibrary(getLibraryDirectory(), directory);
      return discardDirectory(directory);
    });
  }

  private async enqueue(change: () => Promise<void>): Promise<void> {
    const result = this.lastChange.then(change);
    this.lastChange = result.catch(() => {});
    await result;
    this.revision++;
    this.onChange();
  }
}

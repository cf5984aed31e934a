import type { Workbench } from '../workbench.ts';
import type { Handlers } from './handlers.ts';

export const createLibraryHandlers = ({ library }: Workbench) =>
  ({
    addToLibrary: (classifier) => library.add(classifier),
    removeFromLibrary: ({ directory }) => library.remove(directory),
  }) satisfies Partial<Handlers>;

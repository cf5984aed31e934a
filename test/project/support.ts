import { randomUUID } from 'node:crypto';
import type { Project } from '../../worker/project/project.ts';
import { JobQueue } from '../../worker/project/queue.ts';

export function createQueue(project: Project, onChange = () => {}) {
  const ignore = () => {};
  return new JobQueue(project, {
    getResources: () => ({ threads: 1 }),
    onChange,
    onProgress: ignore,
    onEvent: ignore,
  });
}

export function createJobRequest(
  kind: string,
  params: object,
  itemKind: string,
  name: string,
  uses: string[] = [],
) {
  return { id: randomUUID(), kind, params, title: name, outputItem: { kind: itemKind, name, uses } };
}

import { isAbsolute, join, relative, sep } from 'node:path';
import { resolvePackagePath } from '../package.ts';

/** Returns `path` relative to `directory`, with `/` separators, or undefined if it is outside `directory`. */
export function getContainedPath(directory: string, path: string): string | undefined {
  if (!isAbsolute(path)) return undefined;
  const relativePath = relative(directory, path);
  const segments = relativePath.split(sep);
  return segments[0] === '..' || isAbsolute(relativePath) ? undefined : segments.join('/');
}

/**
 * A JSON codec that survives moving the project or the application. A path inside either is stored as
 * `{"$root": "project" or "resources", "path": ...}` and is resolved against the current root on parsing.
 */
export function createPortableJson(project: string) {
  const roots: Record<string, string> = { project, resources: resolvePackagePath('resources') };
  return {
    stringify: (value: unknown): string =>
      JSON.stringify(value, (_, node: unknown) => {
        if (typeof node !== 'string') return node;
        const $root = Object.keys(roots).find((root) => getContainedPath(roots[root], node) !== undefined);
        return $root ? { $root, path: getContainedPath(roots[$root], node) } : node;
      }),
    parse: <Value>(json: string): Value =>
      JSON.parse(json, (_, node) => (node?.$root in roots ? join(roots[node.$root], node.path) : node)),
  };
}

import * as z from 'zod';

export interface PathParameter {
  path: string;
  use: 'input' | 'output';
}

type JsonSchemaNode = z.core.JSONSchema._JSONSchema | z.core.JSONSchema._JSONSchema[] | undefined;

const jsonSchemaCache = new WeakMap<z.ZodType, JsonSchemaNode>();

/** Returns every part of `value`, at any depth, that `schema` marks with `inputPath()` or `outputPath()`. */
export function findPathParameters(schema: z.ZodType, value: unknown): PathParameter[] {
  if (!jsonSchemaCache.has(schema)) {
    jsonSchemaCache.set(schema, z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
  }
  return collectPaths(jsonSchemaCache.get(schema), value);
}

function collectPaths(field: JsonSchemaNode, value: unknown): PathParameter[] {
  if (typeof field !== 'object') return [];
  if (Array.isArray(field)) return field.flatMap((alternative) => collectPaths(alternative, value));
  const alternativePaths = collectPaths(
    [field.anyOf ?? [], field.oneOf ?? [], field.allOf ?? []].flat(),
    value,
  );
  if (typeof value === 'string' && field.path)
    return [{ path: value, use: field.path as PathParameter['use'] }];
  if (typeof value !== 'object' || !value) return alternativePaths;
  const getChildSchema = (key: string) =>
    Array.isArray(value)
      ? (field.prefixItems?.[Number(key)] ?? field.items)
      : (field.properties?.[key] ?? field.additionalProperties);
  return [
    ...alternativePaths,
    ...Object.entries(value).flatMap(([key, child]) => collectPaths(getChildSchema(key), child)),
  ];
}

import type { MethodName } from '../contract/jobs/build.ts';
import type { Method } from '../classifier/method.ts';

const METHOD_MODULES: Record<MethodName, () => Promise<{ default: Method }>> = {
  pcmer: () => import('./pcmer/method.ts'),
  cometa: () => import('./cometa/method.ts'),
};

/** Imports the method lazily, so that a job loads only the code it needs. */
export async function loadMethod(name: MethodName): Promise<Method> {
  return (await METHOD_MODULES[name]()).default;
}

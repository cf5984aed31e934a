import type * as z from 'zod';
import type { Bridge, CommandResponse, CommandInput, CommandName } from '../worker/contract/common/app.ts';
import { FailureError } from '../worker/contract/common/failure.ts';
import type { Query } from '../worker/contract/queries/query.ts';

export const bridge = (window as unknown as { metamer: Bridge }).metamer;

/** Invokes a command in the main process. An uncaught failure is shown to the user. */
export async function invokeCommand<Name extends CommandName>(
  name: Name,
  params: CommandInput<Name>,
): Promise<CommandResponse<Name>> {
  // Vue proxies cannot be structured-cloned, so `params` is round-tripped through JSON.
  const reply = await bridge.call(name, JSON.parse(JSON.stringify(params)));
  if (reply.failure) throw new FailureError(reply.failure);
  return reply.answer as CommandResponse<Name>;
}

export function executeQuery<Schema extends z.ZodType, Result>(
  { name }: Query<Schema, Result>,
  params: z.input<Schema>,
): Promise<Result> {
  return invokeCommand('query', { name, params }) as Promise<Result>;
}

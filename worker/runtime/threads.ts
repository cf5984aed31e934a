import { extname } from 'node:path';
import { parentPort, Worker, type MessagePort, type Transferable } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { FailureError, toFailure, type Failure } from '../contract/common/failure.ts';
import { getHeapLimits, limitGarbage } from './memory.ts';

const transferLists = new WeakMap<object, Transferable[]>();

/** Marks an RPC argument or result, so that the buffers of `arrays` are transferred instead of copied. Shared buffers need neither. */
export function markForTransfer<Value extends object>(value: Value, ...arrays: ArrayBufferView[]): Value {
  transferLists.set(
    value,
    [...new Set(arrays.map((array) => array.buffer))].filter((buffer) => buffer instanceof ArrayBuffer),
  );
  return value;
}

/** birpc's message: `a` holds the arguments, `r` the result and `e` the error. */
interface Message {
  a?: object[];
  r?: object;
  e?: unknown;
}

function connectRpc<Remote extends object>(port: Worker | MessagePort, functions: object) {
  return createBirpc<Remote, object>(functions, {
    timeout: -1,
    on: (listener) => port.on('message', listener),
    post(message: Message) {
      port.postMessage(
        message,
        [...(message.a ?? []), message.r!].flatMap((value) => transferLists.get(value) ?? []),
      );
      limitGarbage();
    },
    serialize: (message: Message) => (message.e ? { ...message, e: toFailure(message.e) } : message),
    deserialize: (message: Message) =>
      message.e ? { ...message, e: new FailureError(message.e as Failure) } : message,
  });
}

/**
 * Called by a `*.thread.ts` module: exposes `functions` to the parent thread, and returns a proxy of the
 * parent's API.
 */
export function serveApi<Parent extends object = object>(functions: object): BirpcReturn<Parent, object> {
  return connectRpc<Parent>(parentPort!, functions);
}

/**
 * Resolves `<name>.thread.ts` relative to `moduleUrl`. The build emits all entries and bundles into one
 * directory.
 */
export function resolveThreadEntry(name: string, moduleUrl: string): URL {
  return new URL(`./${name}.thread${extname(moduleUrl)}`, moduleUrl);
}

export type Remote<Api extends object> = BirpcReturn<Api, object>;

export interface Thread<Api extends object> {
  call: Remote<Api>;
  /** Terminates the thread and its child threads immediately. Pending calls reject with `reason`. */
  stop(reason?: Error): Promise<void>;
}

export function startThread<Api extends object>(
  entry: URL,
  parentApi: object = {},
  resourceLimits = getHeapLimits(false),
): Thread<Api> {
  const worker = new Worker(entry, { resourceLimits });
  const call = connectRpc<Api>(worker, parentApi);
  let exitError: Error | undefined;
  worker.on('error', (error: Error) => (exitError ??= error));
  worker.on('exit', () => call.$close(exitError ?? new Error('A worker thread stopped unexpectedly.')));
  return {
    call,
    async stop(reason) {
      exitError ??= reason;
      await worker.terminate();
    },
  };
}

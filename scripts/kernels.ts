/** Compiles the AssemblyScript kernels into dist/kernels. */
import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const KERNEL_SOURCES = 'worker/kernels';

// The two warnings are about 64-bit memories and about vectors passed to JavaScript; we have neither.
const KERNEL_OPTIONS =
  `-O3 --noAssert --runtime stub --use abort= --enable simd,threads --disableWarning 112,201
  --importMemory --sharedMemory --initialMemory 1 --maximumMemory 65536`.split(/\s+/);

export const getModificationTime = (path: string) => (existsSync(path) ? statSync(path).mtimeMs : 0);

/** The latest modification time of `source` and of everything that it imports. */
function getLatestChangeTime(source: string, visited = new Set<string>()): number {
  if (visited.has(source)) return 0;
  visited.add(source);
  const imports = readFileSync(source, 'utf8').match(/(?<=from ')\.[^']+/g) ?? [];
  return Math.max(
    getModificationTime(source),
    ...imports.map((path) => getLatestChangeTime(join(source, '..', `${path}.ts`), visited)),
  );
}

/**
 * V8 rebuilds a vector constant from immediates at each use, in up to five instructions, even inside a loop. A mutable
 * global is one load. Zero is left alone, because it is one instruction.
 */
async function moveConstantsToGlobals(binary: Uint8Array): Promise<Uint8Array> {
  const { default: binaryen } = await import('assemblyscript/binaryen');
  const constants = new Map<string, number>();
  const source = binaryen.readBinary(binary).emitText();
  const firstFunction = source.indexOf('\n (func ');
  const functions = source
    .slice(firstFunction)
    .replace(
      /\((\w+x(\d+))\.splat\s+\(\w+\.const (\S+)\)\s*\)/g,
      (_, shape: string, laneCount: string, value: string) =>
        `(v128.const ${shape}${` ${value}`.repeat(+laneCount)})`,
    )
    .replace(/\(v128\.const \w+ ([^)]*)\)/g, (constant, lanes: string) =>
      /^[0x ]+$/.test(lanes)
        ? constant
        : `(global.get $vector${constants.getOrInsert(constant, constants.size)})`,
    );
  const globals = Array.from(
    constants,
    ([constant, index]) => `(global $vector${index} (mut v128) ${constant})`,
  );
  return binaryen.parseText(source.slice(0, firstFunction) + globals.join('') + functions).emitBinary();
}

/** Each file at the top of the directory is a module. Its subdirectories hold the code that modules import. */
export async function buildKernels(): Promise<void> {
  mkdirSync('dist/kernels', { recursive: true });
  for (const source of globSync(`${KERNEL_SOURCES}/*.ts`)) {
    const output = `dist/kernels/${basename(source, '.ts')}.wasm`;
    if (
      getModificationTime(output) >
      Math.max(getLatestChangeTime(source), getModificationTime(import.meta.filename))
    )
      continue;
    const asc = await import('assemblyscript/asc');
    const { error } = await asc.main([source, '--outFile', output, ...KERNEL_OPTIONS], {
      stderr: process.stderr,
    });
    if (error) throw error;
    writeFileSync(output, await moveConstantsToGlobals(readFileSync(output)));
  }
}

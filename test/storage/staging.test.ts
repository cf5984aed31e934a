import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { createFileNameAllocator } from '../../worker/storage/file-names.ts';
import {
  removeStaleTemporaryFiles,
  createTemporaryPath,
  writeDirectoryAtomically,
  writeFileAtomically,
} from '../../worker/storage/staging.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

test('a failed directory write leaves no files', async () => {
  const directory = createTemporaryDirectory();
  const writePromise = writeDirectoryAtomically(
    join(directory, 'new'),
    createTestContext(),
    async (partial) => {
      writeFileSync(join(partial, 'half'), 'half');
      throw new Error('stop');
    },
  );
  await expect(writePromise).rejects.toThrow('stop');
  expect(readdirSync(directory)).toEqual([]);
});

test('existing files are not replaced without the overwrite option', async () => {
  const directory = createTemporaryDirectory({ 'mine/notes.txt': 'mine' });
  const file = join(directory, 'mine/notes.txt');
  const write = async (path) => writeFileSync(path, 'new');
  await expect(
    writeDirectoryAtomically(join(directory, 'mine'), createTestContext(), async () => {}),
  ).rejects.toThrow(/exists/);
  await expect(writeFileAtomically(file, createTestContext(), write)).rejects.toThrow(/exists/);
  expect(readFileSync(file, 'utf8')).toBe('mine');
  await expect(
    writeFileAtomically(directory, createTestContext(), write, { overwrite: true }),
  ).rejects.toThrow(/exists/);
  await writeFileAtomically(file, createTestContext(), write, { overwrite: true });
  expect(readFileSync(file, 'utf8')).toBe('new');
});

test('temporary files of a terminated process are removed, and those of a running process are kept', async () => {
  const directory = createTemporaryDirectory();
  const running = basename(await createTemporaryPath(join(directory, 'x'), createTestContext()));
  const dead = running.replace(`-${process.pid}-`, `-${spawnSync(process.execPath, ['-v']).pid}-`);
  for (const name of [running, dead]) mkdirSync(join(directory, name));
  await removeStaleTemporaryFiles(directory);
  expect(readdirSync(directory)).toEqual([running]);
});

test('any name is sanitized to a portable file name', () => {
  const names = ['a/b', 'A\\B', '..', 'CON', 'nul.txt', '', 'é'.repeat(300), 'end. ', 'com² .x'].map(
    createFileNameAllocator(),
  );
  expect(names).toEqual(['a_b', 'A_B-2', '__', '_CON', '_nul.txt', '_', 'é'.repeat(50), 'end._', '_com² .x']);
  expect(createFileNameAllocator(['Étude'.normalize('NFD')])('étude')).toBe('étude-2');
});

import { readdirSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { toFailure } from '../../worker/contract/common/failure.ts';
import { writeDirectoryAtomically, writeFileAtomically } from '../../worker/storage/staging.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

vi.mock('node:fs/promises', async (original) => {
  const actual = await original();
  return { ...actual, rename: vi.fn(actual.rename) };
});
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

/** Rejects with the error that Windows gives for a file locked by another process. */
const rejectAsLocked = (path) => Promise.reject(Object.assign(new Error('held'), { code: 'EPERM', path }));

beforeEach(() => void vi.spyOn(process, 'platform', 'get').mockReturnValue('win32'));
afterEach(() => void vi.resetAllMocks().restoreAllMocks());

test('renaming a finished directory is retried while a virus scanner locks it', async () => {
  const directory = createTemporaryDirectory();
  rename.mockImplementationOnce(rejectAsLocked).mockImplementationOnce(rejectAsLocked);
  await writeDirectoryAtomically(join(directory, 'new'), createTestContext(), async () => {});
  expect(readdirSync(directory)).toEqual(['new']);
});

test('the error names a file that another program has open, and no temporary file remains', async () => {
  const directory = createTemporaryDirectory({ 'table.xlsx': 'old' });
  const file = join(directory, 'table.xlsx');
  rename.mockImplementation(rejectAsLocked);
  const write = async (path) => writeFileSync(path, 'new');
  const failure = await writeFileAtomically(file, createTestContext(), write, { overwrite: true }).catch(
    toFailure,
  );
  expect(failure.message).toContain(`${file}: another program has this open`);
  expect(readdirSync(directory)).toEqual(['table.xlsx']);
});

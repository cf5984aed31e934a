import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolvePackagePath } from '../../worker/package.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

function runLauncher({ hasNamespaces, aborts }) {
  const scripts = {
    metamer: readFileSync(resolvePackagePath('resources/linux/launcher.sh'), 'utf8'),
    'metamer-bin': `#!/bin/sh\nprintf '[%s]' "$@"\nexit ${aborts ? 133 : 0}\n`,
    unshare: `#!/bin/sh\nexit ${hasNamespaces ? 0 : 1}\n`,
    zenity: '#!/bin/sh\necho dialog\n',
  };
  const directory = createTemporaryDirectory(scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(directory, name), 0o755);
  const env = { PATH: `${directory}:${process.env.PATH}` };
  return spawnSync(join(directory, 'metamer'), ['my project'], { env, encoding: 'utf8' });
}

const linuxTest = test.runIf(process.platform === 'linux');

linuxTest.each([true, false])(
  'the launcher passes on its arguments and adds none (namespaces: %s)',
  (hasNamespaces) => {
    expect(runLauncher({ hasNamespaces, aborts: false })).toMatchObject({
      status: 0,
      stdout: '[my project]',
      stderr: '',
    });
  },
);

linuxTest('an abort gets advice only where user namespaces are restricted', () => {
  expect(runLauncher({ hasNamespaces: false, aborts: true })).toMatchObject({
    status: 133,
    stdout: '[my project]dialog\n',
    stderr: expect.stringMatching(/restricts user namespaces[^]*chmod 4755 ".*chrome-sandbox"/),
  });
  expect(runLauncher({ hasNamespaces: true, aborts: true })).toMatchObject({ status: 133, stderr: '' });
});

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { PathPermissions } from '../../electron/path-permissions.ts';
import { classifySchema } from '../../worker/contract/jobs/classify.ts';
import { inputPath, outputPath } from '../../worker/contract/jobs/job.ts';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { findJob, JOB_KINDS } from '../../worker/contract/jobs/registry.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { addReference, addSamples, recordMoves } from '../../worker/project/inputs.ts';
import { findPathParameters } from '../../worker/contract/common/paths.ts';
import { Project } from '../../worker/project/project.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

function executeSql(directory: string, sql: string) {
  new Database(join(directory, 'project.sqlite')).exec(sql).close();
}

describe('a project', () => {
  test('updates its internal paths when moved, and keeps external paths', async () => {
    const home = createTemporaryDirectory();
    const project = await Project.create(home, 'Gut: day 1?');
    const [outside, starter] = [`${project.directory}-reads.fq`, resolvePackagePath(STARTER.file)];
    addReference(project, { name: 'Genes', params: { reference: [starter], taxonomy: [] } });
    addSamples(project, [{ name: 'a', lanes: [[join(project.directory, 'raw', 'a.fq')], [outside]] }]);
    project.close();
    const moved = join(home, 'Étude 研究');
    renameSync(project.directory, moved);
    expect(readFileSync(join(moved, 'project.sqlite'), 'latin1')).not.toContain(starter);

    const reopened = new Project(moved);
    const { name, items } = reopened.getState();
    reopened.close();
    expect(name).toBe('Gut: day 1?');
    expect(items.map(({ params }) => params)).toEqual([
      { reference: [starter], taxonomy: [] },
      { lanes: [[join(moved, 'raw', 'a.fq')], [outside]] },
    ]);
  });

  test('with a newer format version is rejected and not modified', async () => {
    const project = await Project.create(createTemporaryDirectory(), 'New');
    project.close();
    executeSql(project.directory, 'PRAGMA user_version = 99');
    const before = readFileSync(join(project.directory, 'project.sqlite'));
    expect(() => new Project(project.directory)).toThrow('newer version of Metamer');
    expect(readdirSync(project.directory)).toEqual(['project.sqlite']);
    expect(readFileSync(join(project.directory, 'project.sqlite')).equals(before)).toBe(true);
  });

  test('that is missing, corrupt or locked is rejected with the cause', async () => {
    expect(() => new Project(createTemporaryDirectory())).toThrow('there is no Metamer project here');
    expect(() => new Project(createTemporaryDirectory({ 'project.sqlite': 'text'.repeat(500) }))).toThrow(
      'damaged',
    );
    const project = await Project.create(createTemporaryDirectory(), 'Shared');
    expect(() => new Project(project.directory)).toThrow('open in another Metamer');
    project.close();
    new Project(project.directory).close();
  });

  test('keeps the names of each kind distinct', async () => {
    const project = await Project.create(createTemporaryDirectory(), 'Names');
    const [first] = addSamples(
      project,
      ['a', 'a', "'); DROP TABLE items; --"].map((name) => ({ name, lanes: [['/x']] })),
    );
    expect(project.listItems().map(({ name }) => name)).toEqual(['a', 'a (2)', "'); DROP TABLE items; --"]);
    expect(() => project.renameItems(new Map([[first, 'a (2)']]))).toThrow('already a sample');
    project.close();
  });

  test.each(['../mine', 'results/..', 'results/../../mine', 'results', 'raw/reads'])(
    'never accepts %s as an item directory',
    async (stored) => {
      const home = createTemporaryDirectory({ 'mine/thesis.txt': 'years of work' });
      const created = await Project.create(home, 'Edited');
      created.close();
      executeSql(created.directory, `INSERT INTO items VALUES ('x', 'run', 'x', '${stored}', '{}', NULL)`);
      const project = new Project(created.directory);
      await expect(project.deleteItems(['x'])).rejects.toThrow('damaged');
      project.close();
      expect(existsSync(join(home, 'mine/thesis.txt'))).toBe(true);
    },
  );

  test('is deleted without the user’s own files in its directory', async () => {
    const home = createTemporaryDirectory();
    const [emptyProject, usedProject] = [await Project.create(home, 'P'), await Project.create(home, 'P')];
    mkdirSync(join(usedProject.directory, 'results'));
    writeFileSync(join(usedProject.directory, 'results', 'figure.png'), '');
    await emptyProject.destroy();
    await usedProject.destroy();
    expect(readdirSync(home, { recursive: true })).toEqual([
      'P-2',
      join('P-2', 'results'),
      join('P-2', 'results', 'figure.png'),
    ]);
  });

  test('tracks a file through several moves', async () => {
    const project = await Project.create(createTemporaryDirectory(), 'Moves');
    addSamples(project, [{ name: 'a', lanes: [['/one/a.fq']] }]);
    recordMoves(project, new Map([['/one/a.fq', '/two/a.fq']]));
    recordMoves(project, new Map([['/two/a.fq', '/three/a.fq']]));
    const { items, moves } = project.getState();
    project.close();
    expect(items[0].params).toEqual({ lanes: [['/three/a.fq']] });
    expect(moves).toEqual({ '/one/a.fq': '/three/a.fq', '/two/a.fq': '/three/a.fq' });
  });
});

describe('path parameters from the renderer', () => {
  test('are found at any depth of a schema', () => {
    const params = { with: '/c', out: '/o', counts: '/t', samples: [{ name: '/n', lanes: [['/1', '/2']] }] };
    expect(findPathParameters(classifySchema, params).map(({ path, use }) => `${use} ${path}`)).toEqual([
      'input /c',
      'output /o',
      'input /t',
      'input /1',
      'input /2',
    ]);
    const nestedSchema = z.object({
      either: z.union([z.number(), z.object({ file: inputPath().describe('A file.').nullable() })]),
      pair: z.tuple([z.string(), outputPath()]),
      map: z.record(z.string(), inputPath()).default({}),
    });
    const found = findPathParameters(nestedSchema, {
      either: { file: '/a' },
      pair: ['/no', '/b'],
      map: { x: '/c' },
    });
    expect(found.map(({ path }) => path)).toEqual(['/a', '/b', '/c']);
  });

  test('are restricted to user-selected paths, which the project persists for reading only', async () => {
    const home = createTemporaryDirectory();
    const project = await Project.create(home, 'Access');
    const previousAccess = new PathPermissions(project);
    previousAccess.allowReading([join(home, 'reads')]);
    previousAccess.allowWriting(join(home, 'table.tsv'));
    const access = new PathPermissions(project);
    project.close();
    const createCheck = (use, path) => () => access.assertAllowed([{ use, path }]);
    expect(createCheck('input', join(home, 'reads', 'a.fq'))).not.toThrow();
    expect(createCheck('input', join(project.directory, 'results'))).not.toThrow();
    for (const path of [join(home, 'reads2', 'a.fq'), `${home}/reads/../a.fq`, 'reads/a.fq', home]) {
      expect(createCheck('input', path)).toThrow('was not selected in a dialog');
    }
    for (const path of [join(home, 'table.tsv'), join(home, 'reads', 'a.fq'), join(project.directory, 'x')]) {
      expect(createCheck('output', path)).toThrow('was not selected in a dialog');
    }
  });

  test('are marked in the schema of every job', async () => {
    for (const kind of JOB_KINDS) {
      const { params, kind: definedKind } = await findJob(kind);
      expect(definedKind).toBe(kind);
      expect(JSON.stringify(z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' })), kind).toContain(
        '"path":',
      );
    }
  });
});

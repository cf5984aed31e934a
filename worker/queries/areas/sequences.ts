import { listClades } from '../../comparison/clades.ts';
import { readPairAlignment } from '../../comparison/store.ts';
import { cladesQuery, pairQuery } from '../../contract/queries/comparison.ts';
import { defineQueryHandler } from '../handler.ts';

export default [
  defineQueryHandler(cladesQuery, listClades),
  defineQueryHandler(pairQuery, ({ directory, a, b }) => readPairAlignment(directory, a, b)),
];

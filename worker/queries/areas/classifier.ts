import { classifierQuery } from '../../contract/queries/results.ts';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import { defineQueryHandler } from '../handler.ts';
import { listLibrary } from '../../classifier/library.ts';
import { libraryQuery } from '../../contract/queries/library.ts';

export default [
  defineQueryHandler(classifierQuery, ({ directory }) => readClassifier(directory)),
  defineQueryHandler(libraryQuery, ({ directory }) => listLibrary(directory)),
];

import { missingQuery } from '../../contract/jobs/locate.ts';
import { inputExists } from '../../io/inputs.ts';
import { defineQueryHandler } from '../handler.ts';

export default [defineQueryHandler(missingQuery, ({ paths }) => paths.filter((path) => !inputExists(path)))];

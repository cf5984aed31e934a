import { serveApi } from '../../runtime/threads.ts';
import { createBuilderApi } from './build/builder.ts';

serveApi(createBuilderApi());
